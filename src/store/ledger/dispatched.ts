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

/** Counts a sending as made again for each row of the query `values`. Gives how many distinct values had gone. */
export async function strikeOff(transaction: Transaction, owner: string, trait: Trait, values: string) {
  const struck = await transaction.run(
    `update waybill.sent_since_backup s set times = times - made.again
     from (select value, count(*) as again from (${values}) v (value) group by value) made
     where s.interface = $1 and s.trait = $2 and s.value = made.value`,
    [owner, trait],
  );
  await transaction.run('delete from waybill.sent_since_backup where interface = $1 and times <= 0', [owner]);
  return struck;
}
