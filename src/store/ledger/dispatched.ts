// What went out after the backup from which this store was restored, and has yet to be made again.
import type { Transaction } from '../store.ts';
import type { LedgerPart } from './part.ts';

export const dispatchedTables: LedgerPart = {
  tables: `
create table waybill.sent_since_backup (interface text not null, trait text not null, value text not null, times bigint not null);`,
};

/** Something by which a file would be known again: its bytes, its name, its day, or the key of a row that it held. */
export type Trait = 'content' | 'name' | `day of ${string}` | `row of ${string}`;

export async function anySentSince(transaction: Transaction, owner: string, trait?: Trait): Promise<boolean> {
  const query = 'select 1 from waybill.sent_since_backup where interface = $1 and trait = coalesce($2, trait) limit 1';
  return (await transaction.query(query, [owner, trait ?? null])).length > 0;
}

/** Counts one sending of each of `values`, which is a query, as made again. Gives how many of them had gone. */
export async function strikeOff(transaction: Transaction, owner: string, trait: Trait, values: string) {
  const struck = await transaction.run(
    `update waybill.sent_since_backup set times = times - 1 where interface = $1 and trait = $2 and value in (${values})`,
    [owner, trait],
  );
  await transaction.run('delete from waybill.sent_since_backup where interface = $1 and times = 0', [owner]);
  return struck;
}
