// What senders remember: their counters, the days that they have extracted, and the rows that each file took or left.
import type { Transaction } from '../store.ts';
import type { Fingerprint } from './effects.ts';
import type { LedgerPart } from './part.ts';
import { insertRows } from './rows.ts';

export const sendTables: LedgerPart = {
  tables: `
create table waybill.send_counter (interface text not null, name text not null, value bigint not null);

create table waybill.extracted_day (
  interface text not null,
  business_date date not null,
  made_at timestamp not null,
  whole boolean not null,
  file_id bigint,
  fingerprints text not null
);

create table waybill.covered (file_id bigint not null, source text not null, key text not null);

create table waybill.drawn (
  id bigint not null default nextval('waybill.serial'),
  target text not null,
  source text not null,
  first_file bigint not null,
  last_file bigint not null,
  columns text not null,
  marked boolean not null,
  business_date date
);

create table waybill.left_out (
  file_id bigint not null,
  label text not null,
  withheld boolean not null,
  key text,
  message text not null
);`,
  indexes: `
create unique index on waybill.send_counter (interface, name);
create unique index on waybill.extracted_day (interface, business_date);
create index on waybill.extracted_day (interface, made_at);
create index on waybill.covered (file_id);
create index on waybill.covered using hash (key);
create index on waybill.drawn (target, id);
create index on waybill.left_out (file_id);`,
};

export async function counterOf(transaction: Transaction, owner: string, name: string): Promise<number | undefined> {
  const [row] = await transaction.query<{ value: number }>(
    'select value from waybill.send_counter where interface = $1 and name = $2',
    [owner, name],
  );
  return row?.value;
}

export async function setCounter(transaction: Transaction, owner: string, name: string, value: number): Promise<void> {
  const update = 'update waybill.send_counter set value = $3 where interface = $1 and name = $2';
  if ((await transaction.run(update, [owner, name, value])) === 0)
    await insertRows(transaction, 'send_counter', [{ interface: owner, name, value }]);
}

/** A business date's latest extract. */
export interface ExtractedDay {
  readonly interface: string;
  readonly business_date: string;
  readonly made_at: string;
  /** False where it was made too early to count as the day's extract. */
  readonly whole: boolean;
  /** Its first file. Null where the day needed none. */
  readonly file_id: number | null;
  /** Its source rows as they were read, by message type. */
  readonly fingerprints: Readonly<Record<string, Fingerprint>>;
}

export async function saveExtractedDay(transaction: Transaction, day: ExtractedDay): Promise<void> {
  await transaction.run('delete from waybill.extracted_day where interface = $1 and business_date = $2', [
    day.interface,
    day.business_date,
  ]);
  await insertRows(transaction, 'extracted_day', [{ ...day, fingerprints: JSON.stringify(day.fingerprints) }]);
}

/** Those that meet an SQL condition, in which `$2` is `value`. */
export async function extractedDays(
  transaction: Transaction,
  owner: string,
  condition: string,
  value: string,
): Promise<ExtractedDay[]> {
  const rows = await transaction.query<ExtractedDay & { fingerprints: string }>(
    `select * from waybill.extracted_day where interface = $1 and ${condition} order by business_date`,
    [owner, value],
  );
  return rows.map((row) => ({ ...row, fingerprints: JSON.parse(row.fingerprints) }));
}

/** How many days from `first` on have their extract, and the last of them. */
export async function wholeDays(transaction: Transaction, owner: string, first: string) {
  const [row] = await transaction.query<{ count: number; last: string | null }>(
    `select count(*) as count, max(business_date) as last from waybill.extracted_day
     where interface = $1 and business_date >= $2 and whole`,
    [owner, first],
  );
  return row!;
}
