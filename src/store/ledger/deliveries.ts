// The queue of everything that Waybill puts on an endpoint, and the record of each attempt.
import type { Plain, Transaction } from '../store.ts';
import type { LedgerPart } from './part.ts';

export const deliveryTables: LedgerPart = {
  tables: `
alter table waybill.file add column balances text;
insert into waybill.counter values ('delivery', 0);

create table waybill.delivery (
  id bigint not null,
  interface text not null,
  purpose text not null,
  file_id bigint not null,
  name text not null,
  content text not null,
  size bigint not null,
  act_id bigint not null,
  state text not null,
  attempt integer not null,
  place text,
  way text,
  temporary_name text,
  plain_name text,
  handle text,
  failures integer not null default 0,
  fault text,
  error text,
  retry_at timestamp
);

create table waybill.attempt (
  id bigint not null default nextval('waybill.serial'),
  delivery_id bigint not null,
  interface text not null,
  purpose text not null,
  file_id bigint not null,
  name text not null,
  endpoint text not null,
  made_at timestamp not null,
  result text not null,
  error text
);`,
  indexes: `
create unique index on waybill.delivery (id);
create index on waybill.delivery (interface, purpose, state, id);
create index on waybill.delivery (file_id);
create index on waybill.delivery (name);
create index on waybill.delivery (plain_name);
create index on waybill.attempt (file_id);`,
};

/** An outbound `file`, or the `answer` to an inbound one. Each has its own queue in each interface. */
export type Purpose = 'file' | 'answer';

/**
 * `queued`, `uploading` and `publishing` come in turn, and only in the last can the receiver have seen anything.
 * One that is `cancelling` still has a temporary file to be cleared.
 */
type DeliveryState = 'queued' | 'uploading' | 'publishing' | 'delivered' | 'unknown' | 'cancelling' | 'cancelled';

/** The states, as SQL, of a delivery that has yet to end. */
export const OPEN = `('queued', 'uploading', 'publishing', 'unknown')`;

/** One sending of some bytes. To send them again is another delivery. */
export interface Delivery {
  readonly id: number;
  readonly interface: string;
  readonly purpose: Purpose;
  /** The file that is sent, or that is answered. */
  readonly file_id: number;
  readonly name: string;
  readonly content: string;
  readonly size: number;
  readonly state: DeliveryState;
  /** Raised by whoever takes it up, which shuts out whoever had it before. */
  readonly attempt: number;
  /** Where its latest attempt was made, and how that was to be published. */
  readonly place: string | null;
  readonly way: 'rename' | 'direct' | 'marker' | null;
  /** What its latest attempt wrote to, and may have left behind. */
  readonly temporary_name: string | null;
  /** The temporary name with no tag, if it was this delivery that had it. */
  readonly plain_name: string | null;
  /** The draft that is being published. */
  readonly handle: string | null;
  /** How many attempts in a row have failed; then how the last did, and when a service tries a blocked one next. */
  readonly failures: number;
  readonly fault: 'failed' | 'blocked' | null;
  readonly error: string | null;
  readonly retry_at: string | null;
}

/** The deliveries that meet an SQL condition on `d`, in the order made unless `tail` orders them. */
export function selectDeliveries(
  transaction: Transaction,
  condition: string,
  parameters: readonly Plain[],
  tail = 'order by d.id',
): Promise<Delivery[]> {
  return transaction.query<Delivery>(
    `select d.id, d.interface, d.purpose, d.file_id, d.name, d.content, d.size, d.state, d.attempt, d.place, d.way,
       d.temporary_name, d.plain_name, d.handle, d.failures, d.fault, d.error, d.retry_at
     from waybill.delivery d where ${condition} ${tail}`,
    parameters,
  );
}

export async function latestDelivery(transaction: Transaction, fileId: number): Promise<Delivery | undefined> {
  return (await selectDeliveries(transaction, 'd.file_id = $1', [fileId], 'order by d.id desc limit 1'))[0];
}

export interface Attempt {
  readonly at: string;
  readonly name: string;
  readonly endpoint: string;
  readonly result: 'delivered' | 'failed' | 'blocked' | 'unknown';
  readonly error: string | null;
}

/** The newest so many, oldest first. */
export async function attemptsOf(transaction: Transaction, fileId: number, limit: number): Promise<Attempt[]> {
  const attempts = await transaction.query<Attempt>(
    `select made_at as "at", name, endpoint, result, error from waybill.attempt where file_id = $1
     order by id desc limit ${limit}`,
    [fileId],
  );
  return attempts.reverse();
}
