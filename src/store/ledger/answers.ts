// Acknowledgements: which files are owed one, and what those that came to us said.
import type { Plain, Transaction } from '../store.ts';
import type { LedgerPart } from './part.ts';

export const answerTables: LedgerPart = {
  tables: `
alter table waybill.file add column answered_act bigint;
create table waybill.reckoning (file_id bigint not null, basis text not null, figures text not null);
create table waybill.unanswerable (file_id bigint not null, interface text not null, contract text not null, problem text not null);

create table waybill.heard (
  interface text not null,
  name text not null,
  stamp text not null,
  contract text not null,
  content text not null,
  problem text,
  heard_at timestamp not null
);

create table waybill.verdict (
  id bigint not null default nextval('waybill.serial'),
  interface text not null,
  key text not null,
  hash text,
  status text not null,
  reasons text not null,
  name text not null,
  content text not null,
  heard_at timestamp not null
);

create table waybill.awaited (file_id bigint not null, contract text not null, key text, verdict_id bigint);`,
  indexes: `
create index on waybill.file (interface) where direction = 'inbound' and answered_act is distinct from act_id;
create index on waybill.reckoning (file_id);
create index on waybill.heard (interface, name);
create unique index on waybill.verdict (id);
create index on waybill.verdict (key);
create unique index on waybill.awaited (file_id);
create index on waybill.awaited (verdict_id);`,
};

/** What an answer says of one file. */
export interface Said {
  readonly key: string;
  /** Of the file that it answers. Null where the contract reads none. */
  readonly hash: string | null;
  readonly status: 'acknowledged' | 'refused';
  readonly reasons: readonly string[];
}

export interface Verdict extends Said {
  readonly id: number;
  /** The answer's own name and hash. */
  readonly name: string;
  readonly content: string;
  readonly heard_at: string;
}

/** The verdicts that meet an SQL condition on `v`, newest first. */
export async function selectVerdicts(
  transaction: Transaction,
  condition: string,
  parameters: readonly Plain[],
): Promise<Verdict[]> {
  const rows = await transaction.query<Omit<Verdict, 'reasons'> & { reasons: string }>(
    `select v.id, v.key, v.hash, v.status, v.reasons, v.name, v.content, v.heard_at
     from waybill.verdict v where ${condition} order by v.id desc`,
    parameters,
  );
  return rows.map((row) => ({ ...row, reasons: JSON.parse(row.reasons) }));
}

export async function answerTo(transaction: Transaction, fileId: number): Promise<Verdict | undefined> {
  const condition = 'v.id in (select verdict_id from waybill.awaited where file_id = $1)';
  return (await selectVerdicts(transaction, condition, [fileId]))[0];
}
