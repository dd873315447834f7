import { typeOf } from '../../expression/value.ts';
import { quoteName, quoteTable } from '../names.ts';
import type { ColumnDefinition, Plain, Transaction } from '../store.ts';

/** Both stores take some 65,000 parameters in a statement, and DuckDB binds long lists slowly. */
const ROWS_AT_ONCE = 200;

/** Inserts rows that share their columns into one of the ledger's tables. */
export async function insertRows(
  transaction: Transaction,
  table: string,
  rows: readonly Readonly<Record<string, Plain>>[],
  onConflict = '',
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    const some = rows.slice(start, start + ROWS_AT_ONCE);
    const tuples = some.map((_, row) => `(${columns.map((_, at) => `$${row * columns.length + at + 1}`).join(', ')})`);
    await transaction.run(
      `insert into waybill.${table} (${columns.map(quoteName).join(', ')}) values ${tuples.join(', ')} ${onConflict}`,
      some.flatMap((row) => columns.map((column) => row[column] ?? null)),
    );
  }
}

type Fields = Readonly<Record<string, string | number | null>>;

/** Fewer rows than this are quicker as parameters than by the bulk path. */
const FEW_ROWS = 20;

function columnsOf(rows: readonly Fields[]): ColumnDefinition[] {
  return Object.keys(rows[0]!).map((name) => ({
    name,
    type: typeOf(rows.some((row) => typeof row[name] === 'number') ? 'integer' : 'text'),
  }));
}

const valuesOf = (rows: readonly Fields[], columns: readonly ColumnDefinition[]) =>
  rows.map((row) => columns.map(({ name }) => row[name] ?? null));

/** As `insertRows`, for any number of rows of text and whole numbers. */
export async function appendRecords(transaction: Transaction, table: string, rows: readonly Fields[]): Promise<void> {
  if (rows.length < FEW_ROWS) return insertRows(transaction, table, rows);
  const columns = columnsOf(rows);
  await transaction.appendRows({ schema: 'waybill', name: table }, columns, valuesOf(rows, columns));
}

/** Puts some rows, at least one, in a temporary table, and gives its name as SQL. */
export async function tableOf(transaction: Transaction, rows: readonly Fields[]): Promise<string> {
  const columns = columnsOf(rows);
  const table = await transaction.temporary('rows', columns);
  await transaction.appendRows(table, columns, valuesOf(rows, columns));
  return quoteTable(table);
}

/** A number higher than any before it. One that is drawn under a table's lock orders the writes to that table. */
export async function nextSerial(transaction: Transaction): Promise<number> {
  const [row] = await transaction.query<{ id: number }>(`select nextval('waybill.serial') as id`);
  return row!.id;
}

/** The ledger's times are in UTC, in columns with no zone. */
export const storedTime = (time: Date): string => time.toISOString().slice(0, -1);

/** A stored time as results give it, with its zone. */
export const zonedTime = (stored: string): string => `${stored}Z`;

export const instantOf = (stored: string): Date => new Date(zonedTime(stored));

/** Text from a file or a user, less the one character that PostgreSQL cannot hold. */
export const storable = (text: string): string => text.replaceAll('\0', '\ufffd');
