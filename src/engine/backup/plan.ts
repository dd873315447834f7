// Finds, by trying them and rolling back, an order in which the statements make a snapshot's schema.
import { Failure } from '../../finding/failure.ts';
import { type Definition, readCatalogue } from '../../store/catalogue/catalogue.ts';
import { exactSettings } from '../../store/catalogue/values.ts';
import { SqlFailure } from '../../store/failures.ts';
import { parseTableName } from '../../store/names.ts';
import { placed } from '../../store/schema/applied.ts';
import type { Migration } from '../../store/schema/migrations.ts';
import type { Store, Transaction } from '../../store/store.ts';
import type { Transact } from '../engine.ts';
import { rehearse } from '../rehearsal.ts';
import { type Move, nameOf } from './move.ts';

interface Unfit {
  readonly definition: Definition;
  readonly reason: string;
}

export interface Plan {
  readonly statements: readonly string[];
  /** They are made once the rows are in, which is quicker. */
  readonly indexes: readonly string[];
  readonly unfit: readonly Unfit[];
}

const CODE = ['function', 'trigger', 'materialized view', 'inheritance', 'rule', 'policy', 'row security'];

/** These are not tried on the other kind of store, where DuckDB must start again after each failure. */
const isCode = ({ kind, sql }: Definition): boolean => CODE.includes(kind) || sql.startsWith('create domain');
const OF_OTHER_STORE = { message: "it is in the other store's own language" };

class Planner {
  readonly statements: string[] = [];
  readonly indexes: string[] = [];
  readonly #transact: Transact;
  readonly #definitions: readonly Definition[];
  readonly #crosses: boolean;

  constructor(transact: Transact, definitions: readonly Definition[], crosses: boolean) {
    this.#crosses = crosses;
    this.#transact = transact;
    this.#definitions = definitions;
  }

  /** Gives the store's refusal, if there is one. */
  async attempt(sql: string, list = this.statements): Promise<Failure | undefined> {
    try {
      await this.#transact((transaction) => transaction.script(sql));
      list.push(sql);
      return undefined;
    } catch (error) {
      if (error instanceof Failure && error.kind !== 'outside') return error;
      throw error;
    }
  }

  /** Makes those that are wanted and not there. One that fails is tried again for as long as others succeed. */
  async make(isWanted: (definition: Definition) => boolean): Promise<Unfit[]> {
    const made = new Set((await this.#transact(readCatalogue)).definitions.map(nameOf));
    let waiting = this.#definitions.filter(
      (one) => isWanted(one) && (one.kind === 'comment' || !made.has(nameOf(one))),
    );
    for (;;) {
      const unfit: Unfit[] = [];
      for (const definition of waiting) {
        const isLate = definition.kind === 'index' && !/^create unique/i.test(definition.sql);
        const failure =
          this.#crosses && isCode(definition)
            ? OF_OTHER_STORE
            : await this.attempt(definition.sql, isLate ? this.indexes : this.statements);
        if (failure) unfit.push({ definition, reason: failure.message });
      }
      if (unfit.length === 0 || unfit.length === waiting.length) return unfit;
      waiting = unfit.map(({ definition }) => definition);
    }
  }

  /** A migration may name a table that a layout, a reference file or an application made. */
  async migrate({ name, text }: Migration): Promise<void> {
    const supplied = new Set<string>();
    for (let failure = await this.attempt(text); failure; failure = await this.attempt(text)) {
      const missing = failure instanceof SqlFailure && failure.missingTable;
      if (!missing || supplied.has(missing)) throw placed(name, failure);
      supplied.add(missing);
      const needed = this.#withNeeds(this.#definitions.filter((one) => one.name === parseTableName(missing).name));
      await this.make((definition) => needed.has(definition));
    }
  }

  #withNeeds(definitions: readonly Definition[]): Set<Definition> {
    const needed = new Set(definitions.filter(({ kind }) => kind === 'table' || kind === 'view'));
    const supports = this.#definitions.filter(({ kind }) => ['schema', 'sequence', 'table'].includes(kind));
    for (const { sql } of needed) {
      const names = [...sql.matchAll(/(?:create table|references|nextval\(') ?((?:"(?:[^"]|"")+"\.?)+)/g)].map(
        ([, name]) => parseTableName(name!),
      );
      for (const one of supports)
        if (names.some(({ schema, name }) => (one.kind === 'schema' ? schema === one.schema : name === one.name)))
          needed.add(one);
    }
    return needed;
  }
}

/** `makeLedger` comes before the plan's statements, here and when they are run. */
export function planSchema(
  store: Store,
  move: Move,
  migrations: readonly Migration[],
  makeLedger: (transaction: Transaction) => Promise<void>,
): Promise<Plan> {
  const definitions = move.definitions();
  return rehearse(store, async (transact) => {
    const planner = new Planner(transact, definitions, move.crosses);
    await planner.attempt(exactSettings(store.dialect));
    await transact(makeLedger);
    for (const migration of migrations) await planner.migrate(migration);
    const unfit = await planner.make(() => true);
    return { statements: planner.statements, indexes: planner.indexes, unfit };
  });
}
