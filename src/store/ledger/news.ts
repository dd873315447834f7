// What the watch has yet to see. A change of status is news from its own commit, so no crash can lose it.
import type { Transaction } from '../store.ts';
import type { LedgerPart } from './part.ts';
import { insertRows } from './rows.ts';

export const newsTables: LedgerPart = {
  tables: `
alter table waybill.transition add column unseen boolean default true;
create table waybill.watch (interface text not null, first_date date not null, looked_on date not null);`,
  indexes: `
create index on waybill.transition (file_id) where unseen;
create index on waybill.file (name);
create index on waybill.file (part_of) where part_of is not null;`,
};

export interface News {
  readonly file_id: number;
  readonly act_id: number;
  readonly status: string;
  readonly kind: string | null;
  readonly business_date: string | null;
  readonly received_at: string;
}

const UNSEEN = 'from waybill.transition t join waybill.file f on f.id = t.file_id where t.unseen';

export async function interfacesWithNews(transaction: Transaction, acts: readonly number[]): Promise<string[]> {
  const rows = await transaction.query<{ interface: string }>(
    `select distinct f.interface ${UNSEEN} and t.act_id in (${acts.join(', ')})`,
  );
  return rows.map((row) => row.interface);
}

/** Oldest first. Each change is given once, if the transaction commits. */
export async function takeNews(transaction: Transaction, interfaceName: string): Promise<News[]> {
  const files = await transaction.query<Omit<News, 'act_id' | 'status'>>(
    `select distinct t.file_id, f.kind, f.business_date, f.received_at ${UNSEEN} and f.interface = $1`,
    [interfaceName],
  );
  if (files.length === 0) return [];
  const byId = new Map(files.map((file) => [file.file_id, file]));
  const changes = await transaction.query<Pick<News, 'file_id' | 'act_id' | 'status'>>(
    `update waybill.transition set unseen = false where unseen and file_id in (${[...byId.keys()].join(', ')})
     returning file_id, act_id, status`,
  );
  return changes
    .map((change) => ({ ...byId.get(change.file_id)!, ...change }))
    .sort((a, b) => a.act_id - b.act_id || a.file_id - b.file_id);
}

/** Every deadline from `first_date` that fell before the day `looked_on` has been looked at. */
export interface Look {
  readonly first_date: string;
  readonly looked_on: string;
}

export async function lastLook(transaction: Transaction, interfaceName: string): Promise<Look | undefined> {
  const sql = 'select first_date, looked_on from waybill.watch where interface = $1';
  return (await transaction.query<Look>(sql, [interfaceName]))[0];
}

export async function saveLook(transaction: Transaction, interfaceName: string, look: Look): Promise<void> {
  await transaction.run('delete from waybill.watch where interface = $1', [interfaceName]);
  await insertRows(transaction, 'watch', [{ interface: interfaceName, ...look }]);
}
