// Runs rules and steps with no file, in the caller's transaction.
import type { CatalogueColumn } from '../contract/interface/model.ts';
import { ACT, actColumns, type Procedure } from '../contract/procedure.ts';
import { parseValue, typeOf, type Value } from '../expression/value.ts';
import { Failure } from '../finding/failure.ts';
import type { TableDescription } from '../store/description.ts';
import { type Effect, saveEffects } from '../store/ledger/effects.ts';
import { quoteTable, type TableName } from '../store/names.ts';
import type { ColumnDefinition, Transaction } from '../store/store.ts';
import { type Arguments, bindSql } from './bound-sql.ts';
import { Faults } from './faults.ts';
import { fileVerdicts, findingsFromFaults } from './findings.ts';
import { noteReliance, tablesFromFiles } from './reliance.ts';
import { Stage } from './stage.ts';
import { applyFileRules, isDue, runSteps } from './steps.ts';
import { analyse, fileRows, type Tables, type Work } from './work.ts';

export interface Occasion {
  readonly act: number;
  /** The local time, in ISO form. */
  readonly time: string;
  readonly actor: string;
  readonly reason: string | null;
  /** The store's tables that the procedure was compiled against. */
  readonly tables: Tables;
  /** Where the tables that it was offered are. */
  readonly offered: ReadonlyMap<string, TableName>;
  /** For its SQL. */
  readonly given?: Arguments;
}

export interface Outcome {
  readonly effects: readonly Effect[];
  /** The rows that its SQL wrote. */
  readonly sqlRows: number;
  readonly warnings: readonly string[];
}

const definitions = (columns: readonly CatalogueColumn[]): ColumnDefinition[] =>
  columns.map(({ name, type }) => ({ name, type: type ?? typeOf('text') }));

/** Makes a table to offer. Its values travel as data, and never as SQL. */
export async function offerRows(
  transaction: Transaction,
  columns: readonly CatalogueColumn[],
  rows: readonly (readonly Value[])[],
): Promise<TableName> {
  const table = await transaction.temporary('offered', definitions(columns));
  await transaction.appendRows(table, definitions(columns), rows);
  await analyse(transaction, quoteTable(table));
  return table;
}

function described({ dialect }: Transaction, table: TableName, columns: readonly CatalogueColumn[]): TableDescription {
  const plain = { size: null, precision: null, bits: null, nullable: true, default: null, identity: false };
  return {
    table: table as Required<TableName>,
    view: false,
    comment: null,
    columns: columns.map((column) => ({
      ...plain,
      ...column,
      nativeType: dialect.typeName(column.type ?? typeOf('text')),
    })),
    primaryKey: null,
    uniqueKeys: [],
    foreignKeys: [],
    checks: [],
    triggers: [],
  };
}

async function openWork(transaction: Transaction, procedure: Procedure, occasion: Occasion): Promise<Work> {
  const { time, actor, reason } = occasion;
  const when = [parseValue(time, typeOf('timestamp'))!, parseValue(time.slice(0, 10), typeOf('date'))!];
  const places = new Map([
    ...occasion.offered,
    [ACT, await offerRows(transaction, actColumns, [[...when, actor, reason]])],
  ]);
  const offered = [...procedure.offered].map(
    ([name, columns]) => [name, described(transaction, places.get(name)!, columns)] as const,
  );
  return {
    transaction,
    // Its own rules are judged once, and not with each step.
    kind: { ...procedure.kind, rules: [] },
    tables: new Map([...occasion.tables, ...offered]),
    act: occasion.act,
    files: new Map([[0, new Map()]]),
    resumed: false,
    stage: await Stage.open(transaction, procedure.kind, []),
    faults: new Faults(transaction),
    locked: new Set(procedure.tables.filter((name) => !occasion.tables.get(name)!.view)),
  };
}

async function messagesOf(work: Work, severity: 'error' | 'warning'): Promise<string[]> {
  const findings = await findingsFromFaults(work, true);
  return [...new Set(findings.filter((finding) => finding.severity === severity).map(({ message }) => message))];
}

/** Throws if a rule has refused it, and says whether one has found that there is nothing to do. */
async function isStopped(work: Work): Promise<boolean> {
  const { reject, ignore } = await fileVerdicts(work);
  if (reject !== null) throw new Failure('refused', (await messagesOf(work, 'error')).join('\n'));
  return ignore !== null;
}

/** The rows that it found stand behind what it wrote, so the files that brought them cannot now be backed out. */
async function noteFound(work: Work, { kind, lookups }: Procedure): Promise<Effect[]> {
  const tests = [...kind.rules, ...[...lookups.values()].map((lookup) => ({ test: { of: 'in' as const, ...lookup } }))];
  if (!tests.some(({ test }) => test.of === 'in')) return [];
  const fromFiles = await tablesFromFiles(work);
  const effects: Effect[] = [];
  for (const test of tests) effects.push(...(await noteReliance({ work }, test, fileRows(work), fromFiles)));
  return effects;
}

/** Saves its effects in the ledger. A refusal is a `Failure` with each reason on a line, and must be rolled back. */
export async function runProcedure(
  transaction: Transaction,
  procedure: Procedure,
  occasion: Occasion,
): Promise<Outcome> {
  const work = await openWork(transaction, procedure, occasion);
  await applyFileRules({ work }, procedure.kind.rules);
  let stopped = await isStopped(work);
  const effects = stopped ? [] : await noteFound(work, procedure);
  const changes = new Map<number, string>();
  let sqlRows = 0;
  for (const step of procedure.steps) {
    if (stopped) break;
    if (!('sql' in step)) effects.push(...(await runSteps(work, [step], changes)).effects);
    else if (await isDue(work, step))
      sqlRows += await transaction.run(...bindSql(transaction.dialect, step.sql, occasion.given ?? new Map()));
    stopped = await isStopped(work);
  }
  await saveEffects(
    transaction,
    effects.map((effect) => ({ ...effect, file_id: null })),
  );
  return { effects, sqlRows, warnings: await messagesOf(work, 'warning') };
}
