import { quoteName } from '../names.ts';
import type { Plain, Transaction } from '../store.ts';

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

/** A number higher than any before it. One that is drawn under a table's lock orders the writes to that table. */
export async function nextSerial(transaction: Transaction): Promise<number> {
  const [row] = await transaction.query<{ id: number }>(`select nextval('waybill.serial') as id`);
  return row!.id;
}

/** The ledger's times are in UTC, in columns with no zone. */
export const storedTime = (time: Date): string => time.toISOString().slice(0, -1);

/** Text from a file or a user, less the one character that PostgreSQL cannot hold. */
export const storable = (text: string): string => text.replaceAll('\0', '\ufffd');
