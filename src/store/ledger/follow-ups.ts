// The follow-ups that are owed, and the record of those that are done.
import type { Plain, Transaction } from '../store.ts';
import type { LedgerPart } from './part.ts';
import { insertRows, storedTime } from './rows.ts';

export const followUpTables: LedgerPart = {
  tables: `
create table waybill.follow_up (
  id bigint not null default nextval('waybill.serial'),
  interface text not null,
  name text not null,
  event text not null,
  file_id bigint not null,
  act_id bigint not null,
  business_date date,
  status text not null default 'pending',
  attempts integer not null default 0,
  queued_at timestamp not null,
  tried_at timestamp,
  error text
);`,
  indexes: `
create unique index on waybill.follow_up (id);
create index on waybill.follow_up (interface) where status = 'pending';
create index on waybill.follow_up (interface, business_date);
create index on waybill.follow_up (file_id);`,
};

export interface Occasion {
  readonly interface: string;
  /** The follow-up's, in the contract. */
  readonly name: string;
  readonly event: string;
  /** For a day or a week, the file that completed it. */
  readonly file_id: number;
  readonly act_id: number;
  readonly business_date: string | null;
}

export interface FollowUpEntry extends Occasion {
  readonly id: number;
  readonly status: 'pending' | 'done' | 'skipped';
  readonly attempts: number;
  readonly tried_at: string | null;
  /** Why its last try failed, or why it was skipped. */
  readonly error: string | null;
}

export const addFollowUps = (transaction: Transaction, now: Date, occasions: readonly Occasion[]): Promise<void> =>
  insertRows(
    transaction,
    'follow_up',
    occasions.map((occasion) => ({ ...occasion, queued_at: storedTime(now) })),
  );

/** In the order of the acts that caused them. */
export const selectFollowUps = (
  transaction: Transaction,
  condition: string,
  parameters: readonly Plain[],
  limit?: number,
): Promise<FollowUpEntry[]> =>
  transaction.query<FollowUpEntry>(
    `select * from waybill.follow_up where ${condition} order by act_id, id ${limit ? `limit ${limit}` : ''}`,
    parameters,
  );

/** False if it is no longer pending, because another process has settled it. */
export async function saveFollowUp(transaction: Transaction, entry: FollowUpEntry): Promise<boolean> {
  const changed = await transaction.run(
    `update waybill.follow_up set status = $2, attempts = $3, tried_at = $4, error = $5 where id = $1 and status = 'pending'`,
    [entry.id, entry.status, entry.attempts, entry.tried_at, entry.error],
  );
  return changed > 0;
}

/** Those that a file started, as its page shows them. */
export async function followUpsOf(transaction: Transaction, fileId: number) {
  const entries = await selectFollowUps(transaction, 'file_id = $1', [fileId]);
  return entries.map(({ name, event, status, attempts, tried_at, error }) => ({
    ...{ name, event, status, attempts, error },
    tried_at: tried_at && `${tried_at}Z`,
  }));
}
