// Each target has a shadow table of the same shape in the ledger's schema, which holds what an undo needs.
import { createHash } from 'node:crypto';
import type { TableDescription } from '../store/description.ts';
import type { Fingerprint } from '../store/ledger/effects.ts';
import { quoteName, quoteTable } from '../store/names.ts';
import type { Transaction } from '../store/store.ts';
import { rowText, sameOn } from './conditions.ts';

/**
 * `changed` and `removed` rows are whole, as they were. The others hold only the columns by which rows are matched:
 * an `added` row, a `set` that was replaced, a row that was sent again and `kept`, and one that was only `used`.
 */
export type Role = 'added' | 'changed' | 'removed' | 'set' | 'kept' | 'used';

/** A target that has changed its shape gets a new shadow, so that the old one's rows keep their types. */
export async function openShadow(transaction: Transaction, table: TableDescription): Promise<string> {
  const shape = JSON.stringify([table.table, table.columns.map(({ name, nativeType }) => [name, nativeType])]);
  const name = `shadow_${createHash('sha256').update(shape).digest('hex').slice(0, 16)}`;
  if (await transaction.describe({ schema: 'waybill', name })) return `waybill.${name}`;
  // Making an index locks its table against writers, even where the index is already there.
  const isMade = `select 1 from pg_tables where schemaname = 'waybill' and tablename = '${name}'`;
  if (transaction.dialect.needsIndexes && (await transaction.query(isMade)).length > 0) return `waybill.${name}`;
  await transaction.script(
    `create table if not exists waybill.${name} as
       select cast(null as bigint) as _effect, cast(null as text) as _role, t.* from ${quoteTable(table.table)} t where false;
     ${transaction.dialect.needsIndexes ? `create index if not exists ${name}_effect on waybill.${name} (_effect)` : ''}`,
  );
  return `waybill.${name}`;
}

/** A subquery of the rows that an effect, or several, have in these roles. */
export function shadowRows(shadow: string, effects: number | readonly number[], roles: readonly Role[]): string {
  return `(select * from ${shadow} where _effect in (${[effects].flat().join(', ')}) and _role in (${roles.map((role) => `'${role}'`).join(', ')}))`;
}

/** That the row `t` matches one of `rows` on these columns. */
export function matchedBy(rows: string, columns: readonly string[]): string {
  return `exists (select 1 from ${rows} u where ${sameOn(columns.map(quoteName), 't', 'u')})`;
}

/** The same where a column may be null. No index serves it. */
export function identicalTo(rows: string, columns: readonly string[]): string {
  const text = (row: string): string => rowText(columns.map((column) => `${row}.${quoteName(column)}`));
  return `${text('t')} in (select ${text('u')} from ${rows} u)`;
}

/** Of the rows `t` in `from`, which may end in a `where`. `prelude` is a `with` clause. */
export async function fingerprint(
  transaction: Transaction,
  columns: readonly string[],
  from: string,
  prelude = '',
): Promise<Fingerprint> {
  const { rowHash } = transaction.dialect;
  const hash = rowHash(columns.map((column) => `t.${quoteName(column)}`));
  const sample = rowHash([`'a text of some length'`, `date '2000-01-31'`, '12.50']);
  const [row] = await transaction.query<Omit<Fingerprint, 'columns'>>(
    `${prelude} select count(*) as "rows", cast(coalesce(sum(${hash}), 0) as text) as "sum",
       cast(${sample} as text) as method from ${from}`,
  );
  return { ...row!, columns };
}
