import type { Transaction } from '../store.ts';
import type { LedgerPart } from './part.ts';
import { insertRows, storable, storedTime } from './rows.ts';

export const alertTables: LedgerPart = {
  tables: `
create sequence waybill.alert_number;
create table waybill.alert (
  id bigint not null default nextval('waybill.alert_number'),
  interface text not null,
  source text not null,
  key text not null,
  kind text not null,
  business_date date,
  file_id bigint,
  message text not null,
  raised_at timestamp not null,
  closed_at timestamp
);`,
  indexes: `
create unique index on waybill.alert (id);
create index on waybill.alert (interface, source) where closed_at is null;`,
};

/** Something that needs a person, for as long as it lasts. */
export interface Cause {
  /** Tells it from the other causes of its source. */
  readonly key: string;
  readonly kind: string;
  readonly message: string;
  readonly business_date?: string | null;
  readonly file_id?: number | null;
}

/** Who looks for some of an interface's causes. */
export interface Lookout {
  readonly interface: string;
  readonly source: string;
}

/** Given every cause that a lookout sees now, raises an alert for each new one and closes those that have gone. */
export async function reconcileAlerts(
  transaction: Transaction,
  now: Date,
  lookout: Lookout,
  causes: readonly Cause[],
): Promise<void> {
  const open = await transaction.query<{ id: number; key: string }>(
    'select id, key from waybill.alert where interface = $1 and source = $2 and closed_at is null',
    [lookout.interface, lookout.source],
  );
  const [raised, present] = [new Set(open.map(({ key }) => key)), new Set(causes.map(({ key }) => key))];
  const gone = open.filter(({ key }) => !present.has(key)).map(({ id }) => id);
  if (gone.length > 0)
    await transaction.run(`update waybill.alert set closed_at = $1 where id in (${gone.join(', ')})`, [
      storedTime(now),
    ]);
  const rows = causes
    .filter(({ key }) => !raised.has(key))
    .map(({ key, kind, message, business_date = null, file_id = null }) => ({
      ...lookout,
      key,
      kind,
      business_date,
      file_id,
      message: storable(message),
      raised_at: storedTime(now),
    }));
  await insertRows(transaction, 'alert', rows);
}
