import { setTimeout as sleep } from 'node:timers/promises';
import type { ColumnPage } from '../codec/batch.ts';
import type { Value } from '../expression/value.ts';
import { backoff } from '../finding/backoff.ts';
import { BulkAppend, type Channel } from './bulk.ts';
import type { TableDescription } from './description.ts';
import { columnsSql } from './dialect.ts';
import { ConflictFailure } from './failures.ts';
import { quoteName, type TableName } from './names.ts';
import { appendAsBatches } from './row-batches.ts';
import type {
  Bulk,
  BulkTarget,
  ColumnDefinition,
  Dialect,
  Page,
  Parameters,
  Row,
  Transaction,
  TransactionOptions,
} from './store.ts';

export interface Result extends Page {
  readonly changed: number;
}

/** What both stores' transactions share: calls take turns, and none succeeds after one has failed. */
export abstract class SerialTransaction implements Transaction {
  abstract readonly dialect: Dialect;
  protected abstract readonly temporarySchema: string;
  /** Follows the columns in `create temporary table`. */
  protected abstract readonly temporaryClause: string;
  private last: Promise<unknown> = Promise.resolve();
  /** Both stores answer `commit` after an error by rolling back in silence, so the error has to be kept. */
  private failure: { readonly error: unknown } | null = null;
  /** Whether it ran to its end, so that there is nothing to roll back. */
  protected closed = false;
  private ended = false;
  private names = 0;
  private bulks: BulkAppend[] = [];

  protected abstract execute(sql: string, parameters: Parameters): Promise<Result>;
  protected abstract executeScript(sql: string): Promise<void>;
  protected abstract channel(target: BulkTarget): Promise<Channel>;
  /** Gives up the connection and the locks, and rolls back whatever was not committed. Never throws. */
  protected abstract release(): Promise<void>;
  protected abstract columnPages(values: readonly string[], from: string): AsyncIterable<ColumnPage>;
  abstract stream(sql: string, parameters?: Parameters): AsyncIterable<Page>;
  abstract columns(values: readonly string[], from: string): Promise<ColumnPage>;
  abstract lock(name: string, mode?: 'shared'): Promise<void>;
  abstract describe(table: TableName): Promise<TableDescription | null>;

  /** Gives `use` the connection, once every earlier call is done with it. */
  turn<T>(use: () => Promise<T>): Promise<T> {
    if (this.ended) return Promise.reject(new Error('The transaction has ended'));
    const result = this.last.then(() => {
      if (this.failure) throw this.failure.error;
      return use();
    });
    this.last = result.catch((error: unknown) => {
      this.failure ??= { error };
    });
    return result;
  }

  page(sql: string, parameters: Parameters = []): Promise<Result> {
    return this.turn(() => this.execute(sql, parameters));
  }

  async query<R = Row>(sql: string, parameters?: Parameters): Promise<R[]> {
    return rowsOf(await this.page(sql, parameters)) as R[];
  }

  async run(sql: string, parameters?: Parameters): Promise<number> {
    return (await this.page(sql, parameters)).changed;
  }

  script(sql: string): Promise<void> {
    return this.turn(() => this.executeScript(sql));
  }

  async *streamColumns(values: readonly string[], from: string): AsyncGenerator<ColumnPage> {
    const release = await new Promise<() => void>((begun, failed) => {
      this.turn(() => new Promise<void>((ended) => begun(ended))).catch(failed);
    });
    try {
      for await (const page of this.columnPages(values, from)) if (page.count > 0) yield page;
    } catch (error) {
      this.failure ??= { error };
      throw error;
    } finally {
      release();
    }
  }

  async temporary(stem: string, shape: readonly ColumnDefinition[] | { readonly as: string }): Promise<TableName> {
    const name = this.uniqueName(stem);
    const body =
      'as' in shape
        ? `${this.temporaryClause} as ${shape.as}`
        : `(${columnsSql(this.dialect, shape)}) ${this.temporaryClause}`;
    await this.run(`create temporary table ${quoteName(name)} ${body}`);
    return { schema: this.temporarySchema, name };
  }

  async savepoint<T>(work: () => Promise<T>): Promise<T> {
    if (!this.dialect.savepoints) throw new Error(`${this.dialect.name} has no savepoints`);
    this.assertBulksFinished('a savepoint');
    const name = quoteName(this.uniqueName('savepoint'));
    await this.run(`savepoint ${name}`);
    try {
      const result = await work();
      this.assertBulksFinished('the end of its savepoint');
      await this.run(`release ${name}`);
      return result;
    } catch (error) {
      await this.settle();
      this.failure = null;
      await this.script(`rollback to ${name}; release ${name}`);
      throw error;
    }
  }

  async bulk(targets: readonly BulkTarget[]): Promise<Bulk> {
    const channels: Channel[] = [];
    for (const target of targets) channels.push(await this.channel(target));
    const bulk = new BulkAppend(channels, (use) => this.turn(use));
    this.bulks = [...this.bulks.filter((earlier) => !earlier.finished), bulk];
    return bulk;
  }

  appendRows(
    table: TableName,
    columns: readonly ColumnDefinition[],
    rows: Iterable<readonly Value[]> | AsyncIterable<readonly Value[]>,
  ): Promise<number> {
    return appendAsBatches(this, table, columns, rows);
  }

  /** The transaction's whole life. */
  async perform<T>(work: (transaction: Transaction) => Promise<T>, options: TransactionOptions): Promise<T> {
    try {
      const result = await work(this);
      this.assertBulksFinished('the end of its transaction');
      await this.run((options.mode ?? 'commit') === 'commit' ? 'commit' : 'rollback');
      this.closed = true;
      return result;
    } finally {
      await this.end();
    }
  }

  async end(): Promise<void> {
    this.ended = true;
    await this.settle();
    await this.release();
  }

  protected get usable(): boolean {
    return !this.ended && !this.failure;
  }

  protected uniqueName(stem: string): string {
    return `_${stem.replace(/\W/g, '_').slice(0, 40)}_${++this.names}`;
  }

  private async settle(): Promise<void> {
    for (const bulk of this.bulks.splice(0)) bulk.abandon();
    await this.last;
  }

  private assertBulksFinished(moment: string): void {
    if (this.bulks.some((bulk) => !bulk.finished)) throw new Error(`A bulk append must finish before ${moment}`);
  }
}

function rowsOf(page: Page): Row[] {
  return page.rows.map((row) => Object.fromEntries(page.columns.map((name, place) => [name, row[place] ?? null])));
}

export function transact<T>(
  begin: () => Promise<SerialTransaction>,
  work: (transaction: Transaction) => Promise<T>,
  options: TransactionOptions,
): Promise<T> {
  return retrying(async () => (await begin()).perform(work, options), options);
}

export async function retrying<T>(perform: () => Promise<T>, options: TransactionOptions): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await perform();
    } catch (error) {
      if (!(error instanceof ConflictFailure) || attempt >= (options.retries ?? 0)) throw error;
      // At random, so that two transactions that met do not meet again.
      await sleep(Math.random() * backoff(attempt + 1, 20, 2000));
    }
  }
}
