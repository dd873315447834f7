import type pg from 'pg';
import type { ColumnPage } from '../../codec/batch.ts';
import type { Channel } from '../bulk.ts';
import type { TableDescription } from '../description.ts';
import { postgres } from '../dialect.ts';
import { LEDGER_SCHEMA, quoteName, type TableName } from '../names.ts';
import type { BulkTarget, Page, Parameters, Plain, TransactionOptions } from '../store.ts';
import { type Result, SerialTransaction } from '../transaction.ts';
import { CopyChannel } from './channel.ts';
import { copyColumns } from './columns.ts';
import { planCopy } from './copy-plan.ts';
import { describeTable } from './describe.ts';
import { classify } from './errors.ts';

const PAGE_ROWS = 8192;
const PAGE_BYTES = 128 << 10;

// Set for each transaction and not for the session, which a pooler in front of the server may share out.
// For a role named like the ledger's schema, the default search path would put the user's tables in that schema.
// A load's statements are long and run once, so compiling them would cost more than it saves.
// A delivery follows its commit, so a commit that a crash of the server could undo would send a file twice.
// If this machine dies, the server would by default keep its locks for two hours.
const SETTINGS = `
  set local timezone = 'UTC'; set local datestyle = 'ISO, YMD'; set local standard_conforming_strings = on;
  set local cursor_tuple_fraction = 1; set local jit = off;
  set local tcp_keepalives_idle = 60; set local tcp_keepalives_interval = 10; set local tcp_keepalives_count = 6;
  select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off';
  select set_config('search_path', replace(current_setting('search_path'), '"$user"', 'public'), true)
  where current_user = '${LEDGER_SCHEMA}'`;

/** A transaction that only holds locks is idle for as long as its job takes. */
const HOLDING = 'set local idle_in_transaction_session_timeout = 0';

export class PostgresTransaction extends SerialTransaction {
  readonly dialect = postgres;
  protected readonly temporarySchema = 'pg_temp';
  protected readonly temporaryClause = 'on commit drop';
  /** Whether the connection may serve another transaction. */
  reusable = true;
  private readonly client: pg.PoolClient;

  constructor(client: pg.PoolClient, { mode, snapshot, onlyLocks }: TransactionOptions) {
    super();
    this.client = client;
    const level = snapshot || mode === 'read-only' ? 'repeatable read' : 'read committed';
    const begin = `begin isolation level ${level} ${mode === 'read-only' ? 'read only' : ''}`;
    // If this fails, so does every later call.
    this.script(`${begin}; ${SETTINGS}; ${onlyLocks ? HOLDING : ''}`).catch(() => {});
  }

  async lock(name: string, mode?: 'shared'): Promise<void> {
    await this.run(`select pg_advisory_xact_lock${mode ? '_shared' : ''}(hashtextextended($1, 0))`, [
      `${LEDGER_SCHEMA}:${name}`,
    ]);
  }

  describe(table: TableName): Promise<TableDescription | null> {
    return describeTable(this, table);
  }

  async *stream(sql: string, parameters: Parameters = []): AsyncGenerator<Page> {
    const cursor = quoteName(this.uniqueName('stream'));
    await this.run(`declare ${cursor} no scroll cursor for ${sql}`, parameters);
    try {
      for (let first = true; ; first = false) {
        const { columns, rows } = await this.page(`fetch ${PAGE_ROWS} from ${cursor}`);
        if (first || rows.length > 0) yield { columns, rows };
        if (rows.length < PAGE_ROWS) return;
      }
    } finally {
      if (this.usable) await this.run(`close ${cursor}`);
    }
  }

  protected async execute(text: string, parameters: Parameters): Promise<Result> {
    // The extended protocol takes one statement and no more.
    const query = { text, values: [...parameters], rowMode: 'array' as const, queryMode: 'extended' };
    const result = await this.client.query<Plain[]>(query).catch((error: unknown) => {
      throw classify(error);
    });
    return { columns: result.fields.map((field) => field.name), rows: result.rows, changed: result.rowCount ?? 0 };
  }

  protected async executeScript(sql: string): Promise<void> {
    await this.client.query(sql).catch((error: unknown) => {
      throw classify(error);
    });
  }

  columns(values: readonly string[], from: string): Promise<ColumnPage> {
    return this.turn(async () => {
      let whole!: ColumnPage;
      for await (const page of this.columnPages(values, from, Number.POSITIVE_INFINITY)) whole = page;
      return whole;
    });
  }

  protected async *columnPages(
    values: readonly string[],
    from: string,
    bytes = PAGE_BYTES,
  ): AsyncGenerator<ColumnPage> {
    try {
      yield* copyColumns(this.client, values, from, bytes);
    } catch (error) {
      throw classify(error);
    }
  }

  protected async channel(target: BulkTarget): Promise<Channel> {
    return new CopyChannel(this.client, target.record, await planCopy(this, target));
  }

  protected async release(): Promise<void> {
    if (!this.closed)
      await this.client.query('rollback').catch(() => {
        this.reusable = false;
      });
    this.client.release(!this.reusable);
  }
}
