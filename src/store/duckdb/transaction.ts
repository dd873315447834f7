import {
  type DuckDBConnection,
  type DuckDBPreparedStatement,
  type DuckDBResult,
  ResultReturnType,
} from '@duckdb/node-api';
import type { ColumnPage } from '../../codec/batch.ts';
import type { Channel } from '../bulk.ts';
import type { TableDescription } from '../description.ts';
import { duckdb } from '../dialect.ts';
import { quoteName, quoteTable, type TableName } from '../names.ts';
import type { BulkTarget, Page, Parameters, TransactionOptions } from '../store.ts';
import { type Result, SerialTransaction } from '../transaction.ts';
import { VectorChannel } from './channel.ts';
import { columnsOf, pagesOf } from './columns.ts';
import type { Connections } from './connections.ts';
import { describeTable, scaleOf } from './describe.ts';
import { type Descriptions, type Known, mayReshape } from './descriptions.ts';
import { classify } from './errors.ts';
import type { Feeds } from './feeds.ts';
import type { Locks } from './locks.ts';
import { bind, plainRows } from './values.ts';

const PAGE_ROWS = 8192;
/** How DuckDB's bindings refuse SQL that holds only blanks and comments. */
const NO_STATEMENTS = /^(?:Failed to extract statements: |Error in native callback)$/;
/** Statements that leave nothing on their connection, such as a setting or a temporary table. */
const LEAVES_NOTHING = /^[\s(]*(?:select|with|insert|update|delete|describe|commit|rollback)\b/i;

interface Shared {
  readonly connections: Connections;
  readonly feeds: Feeds;
  readonly locks: Locks;
  readonly descriptions: Descriptions;
}

export class DuckdbTransaction extends SerialTransaction {
  readonly dialect = duckdb;
  protected readonly temporarySchema = 'temp';
  /** None is needed: a connection that has one ends with its transaction. */
  protected readonly temporaryClause = '';
  private readonly connection: DuckDBConnection;
  private readonly shared: Shared;
  /** Put off until the first statement, so that the snapshot is no older than the locks. */
  private begin: string | null;
  /** The descriptions that held when its snapshot was taken. */
  private known?: Known;
  private reusable = true;

  constructor(connection: DuckDBConnection, shared: Shared, options: TransactionOptions) {
    super();
    this.connection = connection;
    this.shared = shared;
    this.begin = options.mode === 'read-only' ? 'begin transaction read only' : 'begin';
  }

  lock(name: string): Promise<void> {
    return this.turn(() => this.shared.locks.take(this, name));
  }

  async describe(table: TableName): Promise<TableDescription | null> {
    await this.turn(() => this.begun(async () => {}));
    const lasting = table.schema !== 'temp' && !table.name.startsWith('_');
    const known = (): Known | undefined =>
      lasting && this.known === this.shared.descriptions.known ? this.known : undefined;
    const key = quoteTable(table);
    if (known()?.has(key)) return known()!.get(key)!;
    const description = await describeTable(this, table);
    known()?.set(key, description);
    return description;
  }

  /** The next statement would close a result that DuckDB streams, so the rows wait in a table, which can spill. */
  async *stream(sql: string, parameters: Parameters = []): AsyncGenerator<Page> {
    const table = quoteName(this.uniqueName('stream'));
    const query = `(${sql.replace(/;\s*$/, '')}\n)`;
    const columns = await this.turn(() => this.begun(() => this.columnNames(sql, parameters)));
    const total = await this.run(
      `create temporary table ${table} as select row_number() over () as ${table}, * from ${query}`,
      parameters,
    );
    try {
      for (let done = 0; done === 0 || done < total; done += PAGE_ROWS) {
        const range = `${table} > ${done} and ${table} <= ${done + PAGE_ROWS}`;
        const { rows } = await this.page(`select * exclude (${table}) from ${table} where ${range}`);
        yield { columns, rows };
      }
    } finally {
      if (this.usable) await this.run(`drop table ${table}`);
    }
  }

  protected execute(sql: string, parameters: Parameters): Promise<Result> {
    this.reusable &&= LEAVES_NOTHING.test(sql);
    if (mayReshape(sql)) this.shared.descriptions.reshaping(this);
    // A prepared statement is planned again when it runs, which doubles the cost of a long one on few rows.
    // Preparing is still what refuses a second statement.
    if (parameters.length === 0 && !sql.includes(';'))
      return this.begun(async () => resultOf(await this.connection.run(sql)));
    return this.begun(async () => runOnce(await this.connection.prepare(sql), parameters));
  }

  protected executeScript(sql: string): Promise<void> {
    this.reusable = false;
    this.shared.descriptions.reshaping(this);
    return this.begun(async () => {
      const statements = await this.connection.extractStatements(sql).catch((error: Error) => {
        if (!NO_STATEMENTS.test(error.message)) throw error;
      });
      for (let place = 0; statements && place < statements.count; place++)
        await runOnce(await statements.prepare(place), []);
    });
  }

  columns(values: readonly string[], from: string): Promise<ColumnPage> {
    const sql = `select ${values.join(', ')} from ${from}`;
    return this.turn(() => this.begun(async () => columnsOf(await this.connection.run(sql))));
  }

  protected async *columnPages(values: readonly string[], from: string): AsyncGenerator<ColumnPage> {
    const statement = await this.begun(() => this.connection.prepare(`select ${values.join(', ')} from ${from}`));
    try {
      yield* pagesOf(await statement.stream());
    } catch (error) {
      throw classify(error);
    } finally {
      statement.destroySync();
    }
  }

  protected async channel(target: BulkTarget): Promise<Channel> {
    const names = target.columns.map(({ name }) => quoteName(name)).join(', ');
    const types = await this.query<{ column_type: string }>(
      `describe select ${names} from ${quoteTable(target.table)}`,
    );
    const scales = types.map((row) => scaleOf(row.column_type));
    return new VectorChannel(target, scales, this.shared.feeds, (sql) => this.execute(sql, []));
  }

  protected async release(): Promise<void> {
    // This fails where the transaction has already ended, which is as good.
    if (!this.closed) await this.connection.run('rollback').catch(() => {});
    if (this.closed && this.reusable) this.shared.connections.giveBack(this.connection);
    else this.connection.closeSync();
    this.shared.descriptions.ended(this);
    this.shared.locks.release(this);
  }

  /** A table would rename two columns that share a name. */
  private async columnNames(sql: string, parameters: Parameters): Promise<string[]> {
    const described = await runOnce(await this.connection.prepare(`describe ${sql}`), parameters);
    return described.rows.map(([name]) => String(name));
  }

  private async begun<T>(use: () => Promise<T>): Promise<T> {
    try {
      if (this.begin !== null) {
        this.shared.locks.snapshotTaken(this);
        this.known = this.shared.descriptions.known;
        await this.connection.run(this.begin);
        this.begin = null;
      }
      return await use();
    } catch (error) {
      throw classify(error);
    }
  }
}

async function resultOf(result: DuckDBResult): Promise<Result> {
  const rows = plainRows(await result.getRows(), result.columnTypes());
  if (result.returnType === ResultReturnType.QUERY_RESULT)
    return { columns: result.columnNames(), rows, changed: rows.length };
  return { columns: [], rows: [], changed: Number(rows[0]?.[0] ?? 0) };
}

async function runOnce(statement: DuckDBPreparedStatement, parameters: Parameters): Promise<Result> {
  try {
    bind(statement, parameters);
    return await resultOf(await statement.run());
  } finally {
    statement.destroySync();
  }
}
