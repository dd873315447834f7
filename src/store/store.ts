// The seam between the engine and a database. `openStore` in open.ts gives one; duckdb/ and postgres/ stand behind it.
import type { Batch, ColumnPage } from '../codec/batch.ts';
import type { Field, FieldType } from '../contract/model.ts';
import type { SqlDialect } from '../expression/operator.ts';
import type { Value, ValueType } from '../expression/value.ts';
import type { TableDescription } from './description.ts';
import type { TableName } from './names.ts';

export type StoreSettings = DuckdbSettings | PostgresSettings;

export interface DuckdbSettings {
  readonly kind: 'duckdb';
  /** The database file. It and its folder are made if they are missing. */
  readonly path: string;
  /** DuckDB spills to disk past this. */
  readonly memoryMegabytes?: number;
  /** How long to wait for another process to let go of the file. By default, without end. */
  readonly waitSeconds?: number;
  /** Waybill's own. A service that holds the file lends it only to commands of the same version. */
  readonly version?: string;
  /** Called once, if there is a wait. */
  readonly onWait?: (holder: { readonly pid: number | null }) => void;
}

export interface PostgresSettings {
  readonly kind: 'postgres';
  readonly url: string;
}

/**
 * A value in its plain form, as results hold it and parameters take it. Decimals are strings at full scale,
 * dates and times are ISO strings (a timestamp with a zone is in UTC and ends in `Z`), and whole numbers are
 * numbers up to 2^53 and strings past it. JSON is its text, and bytes are hexadecimal after `\x`.
 */
export type Plain = string | number | boolean | null;
export type Row = Record<string, Plain>;
/** `$1`, `$2`, … in the SQL. A string takes the type that its place calls for; cast it where that is unclear. */
export type Parameters = readonly (Plain | bigint)[];

export interface Store {
  readonly dialect: Dialect;
  /** Where the store is, fit to be shown: it holds no password. */
  readonly place: string;
  /** Whether it is reached through a service that holds it. */
  readonly borrowed?: boolean;
  /** The name under which a server lists this process's connections. */
  readonly session?: string;
  /** Runs `work` on a connection of its own. It commits if `work` resolves, and rolls back if it throws. */
  transaction<T>(work: (transaction: Transaction) => Promise<T>, options?: TransactionOptions): Promise<T>;
  /** A user's own query: one statement, which can change nothing and write no file. */
  inspect(sql: string, parameters?: Parameters): AsyncIterable<Page>;
  close(): Promise<void>;
}

export interface TransactionOptions {
  /** `roll-back` does the work and keeps none of it, for dry runs. The default is `commit`. */
  readonly mode?: 'commit' | 'roll-back' | 'read-only';
  /** Whether every statement must see one state of the store. It always does in `read-only` mode and on DuckDB. */
  readonly snapshot?: boolean;
  /** It only holds locks, perhaps for hours, and so does not count as a use of the store. */
  readonly onlyLocks?: boolean;
  /** How many more times to run `work` after a `ConflictFailure`. None by default. */
  readonly retries?: number;
}

/** Part of a result. A result with no rows has one empty page. */
export interface Page {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Plain[])[];
}

/**
 * Errors are those of failures.ts. After one, the transaction can only roll back, unless `savepoint` caught it.
 * Calls run one after another, in the order made.
 */
export interface Transaction {
  readonly dialect: Dialect;
  query<R = Row>(sql: string, parameters?: Parameters): Promise<R[]>;
  /** Runs one statement, and gives the number of rows that it inserted, updated or deleted. */
  run(sql: string, parameters?: Parameters): Promise<number>;
  /** Runs any number of statements. */
  script(sql: string): Promise<void>;
  /** A large result, in flat memory. Other statements, and other streams, may run between its pages. */
  stream(sql: string, parameters?: Parameters): AsyncIterable<Page>;
  /** The whole of `select VALUES from FROM`, for a writer. No value becomes a string, and the caller bounds the rows. */
  columns(values: readonly string[], from: string): Promise<ColumnPage>;
  /**
   * The same for any number of rows, in their order. No page is empty, and each is valid until the next is asked for.
   * Other calls wait until it has ended or been closed.
   */
  streamColumns(values: readonly string[], from: string): AsyncIterable<ColumnPage>;
  /** Makes a table that lasts until the transaction ends, from columns or from a query. Not in `read-only` mode. */
  temporary(stem: string, shape: readonly ColumnDefinition[] | { readonly as: string }): Promise<TableName>;
  /**
   * Waits for the lock of this name, and holds it until the transaction ends. Take locks before any statement:
   * a transaction that works on a snapshot older than the last holder's commit may get a `ConflictFailure`.
   * Where `dialect.sharedLocks`, several may hold a `shared` one at once.
   */
  lock(name: string, mode?: 'shared'): Promise<void>;
  /** Undoes `work` alone if it throws, and throws the same. Only where `dialect.savepoints`. */
  savepoint<T>(work: () => Promise<T>): Promise<T>;
  /** Null if there is no such table or view. */
  describe(table: TableName): Promise<TableDescription | null>;
  /**
   * Starts a bulk append of one or more record types. Statements may run while it is open, but see its rows for
   * certain only after `finish`. To abandon it, throw out of the transaction or savepoint.
   */
  bulk(targets: readonly BulkTarget[]): Promise<Bulk>;
  /** Appends rows of values, each in the order of `columns`. */
  appendRows(
    table: TableName,
    columns: readonly ColumnDefinition[],
    rows: Iterable<readonly Value[]> | AsyncIterable<readonly Value[]>,
  ): Promise<number>;
}

/** A `FieldType`, whose limits may be left out: an integer then has 18 digits, and a decimal 38. */
export type ColumnType = ValueType & Partial<Pick<FieldType, 'precision' | 'size'>>;

export interface ColumnDefinition {
  readonly name: string;
  readonly type: ColumnType;
}

/**
 * Any table will do: its other columns take their defaults, and a column whose type differs from its source's is
 * converted by the store's own cast, unless that could round it. Targets are written in no fixed order, so two that
 * a foreign key joins need a bulk append each.
 */
export interface BulkTarget {
  /** Whether many rows may be stored in any order, which lets several threads write them. */
  readonly unordered?: boolean;
  readonly table: TableName;
  /** The record type's index. */
  readonly record: number;
  readonly columns: readonly { readonly name: string; readonly source: ColumnSource }[];
}

/** `sourceType` in sources.ts gives the type of each. */
export type ColumnSource =
  /** Null where the cell is empty, absent or invalid. */
  | { readonly of: 'value'; readonly field: { readonly cell: number; readonly type: ColumnType } }
  /** `VALUE` (for `HEAP` too), `EMPTY`, `ABSENT` or `INVALID`. */
  | { readonly of: 'state'; readonly field: Pick<Field, 'cell'> }
  /** An invalid cell's text as sent, and otherwise null. */
  | { readonly of: 'sent'; readonly field: Pick<Field, 'cell'> }
  | { readonly of: 'constant'; readonly type: ColumnType; readonly value: Value }
  /** `parent` is the parent's ordinal, or null. */
  | { readonly of: 'line' | 'ordinal' | 'parent' };

export interface Bulk {
  /** The batch's memory may be used again once this resolves. */
  append(batch: Batch): Promise<void>;
  /** Gives the number of rows appended to each target. */
  finish(): Promise<number[]>;
}

/** What differs between the stores' SQL. Quoting is the same on both, and is in names.ts. */
export interface Dialect {
  /** For messages, and for choosing a migration's variant. Code asks the flags instead. */
  readonly name: 'duckdb' | 'postgres';
  readonly savepoints: boolean;
  /** Whether `select … for update` exists. */
  readonly rowLocks: boolean;
  /** Whether a lock can be shared, and one that is taken late still shows what its last holder committed. */
  readonly sharedLocks: boolean;
  /** Whether the planner needs `analyze` on a table that was just filled. */
  readonly needsAnalyze: boolean;
  /** Whether finding a few rows of a large table needs an index. Where it does not, an index only slows loading. */
  readonly needsIndexes: boolean;
  /** The hidden column that tells a table's rows apart, until they are next written. */
  readonly rowId: string;
  /** For `toSql`. */
  readonly expressions: SqlDialect;
  typeName(type: ColumnType): string;
  /** SQL for a whole number that changes if any of these values does. */
  rowHash(values: readonly string[]): string;
  /** SQL for the SHA-256 of a text, in hexadecimal. */
  sha256(text: string): string;
}
