// What channels have been told of alerts, and what they have yet to be told.
import type { Plain, Transaction } from '../store.ts';
import type { LedgerPart } from './part.ts';
import { insertRows } from './rows.ts';

/** `alert_event` is a queue: an event leaves it when it has been given a notice for each of its channels. */
export const noticeTables: LedgerPart = {
  tables: `
create table waybill.alert_event (alert_id bigint not null, event text not null);
create table waybill.notice (
  alert_id bigint not null,
  channel text not null,
  event text not null,
  status text not null,
  attempts integer not null,
  queued_at timestamp not null,
  tried_at timestamp,
  error text,
  reached text
);`,
  indexes: `
create index on waybill.notice (alert_id);
create index on waybill.notice (channel) where status = 'pending';`,
};

export interface AlertEvent {
  readonly alert_id: number;
  readonly event: 'raised' | 'closed';
}

export interface Notice {
  readonly alert_id: number;
  readonly channel: string;
  /** A `report` is a rejected file's findings, for its sender. */
  readonly event: AlertEvent['event'] | 'report';
  readonly status: 'pending' | 'sent' | 'abandoned';
  readonly attempts: number;
  readonly queued_at: string;
  readonly tried_at: string | null;
  readonly error: string | null;
  /** A JSON list of the recipients that have it, where others refused it. */
  readonly reached: string | null;
}

export function queueNotices(
  transaction: Transaction,
  event: AlertEvent['event'],
  alerts: readonly { readonly id: number }[],
): Promise<void> {
  return insertRows(
    transaction,
    'alert_event',
    alerts.map(({ id }) => ({ alert_id: id, event })),
  );
}

export const takeAlertEvents = (transaction: Transaction): Promise<AlertEvent[]> =>
  transaction.query<AlertEvent>('delete from waybill.alert_event returning alert_id, event');

export const addNotices = (transaction: Transaction, notices: readonly Notice[]): Promise<void> =>
  insertRows(
    transaction,
    'notice',
    notices.map((notice) => ({ ...notice })),
  );

/** An alert's closing comes after its raising. */
export const selectNotices = (
  transaction: Transaction,
  condition: string,
  parameters: readonly Plain[] = [],
): Promise<Notice[]> =>
  transaction.query<Notice>(
    `select * from waybill.notice where ${condition} order by alert_id, event desc, channel`,
    parameters,
  );

export async function saveNotice(transaction: Transaction, notice: Notice): Promise<void> {
  const { alert_id, channel, event, status, attempts, tried_at, error, reached } = notice;
  await transaction.run(
    `update waybill.notice set status = $4, attempts = $5, tried_at = $6, error = $7, reached = $8
     where alert_id = $1 and channel = $2 and event = $3 and status = 'pending'`,
    [alert_id, channel, event, status, attempts, tried_at, error, reached],
  );
}

export async function isAnythingUntold(transaction: Transaction): Promise<boolean> {
  const [row] = await transaction.query<{ found: boolean }>(
    `select exists (select 1 from waybill.alert_event)
       or exists (select 1 from waybill.notice where status = 'pending') as found`,
  );
  return row!.found;
}
