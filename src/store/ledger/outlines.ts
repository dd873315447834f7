import type { Transaction } from '../store.ts';
import type { LedgerPart } from './part.ts';
import { insertRows } from './rows.ts';

/** What a reading of some bytes under some layout noted. Any row may be deleted, and is made again when needed. */
export const outlineTables: LedgerPart = {
  tables: `
create table waybill.outline (content text not null, layout text not null, outline text not null);`,
  indexes: `
create index on waybill.outline (content);`,
};

export type StoredOutline = Readonly<Record<'content' | 'layout' | 'outline', string>>;

export const saveOutlines = (transaction: Transaction, rows: readonly StoredOutline[]): Promise<void> =>
  insertRows(transaction, 'outline', rows);

export function outlinesOfFiles(transaction: Transaction, ids: readonly number[]): Promise<StoredOutline[]> {
  return transaction.query<StoredOutline>(
    `select content, layout, outline from waybill.outline
     where content in (select content from waybill.file where id in (${[0, ...ids].join(', ')}))`,
  );
}
