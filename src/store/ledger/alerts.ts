import { quoteText } from '../names.ts';
import type { Plain, Transaction } from '../store.ts';
import { queueNotices } from './notices.ts';
import type { LedgerPart } from './part.ts';
import { insertRows, storable, storedTime } from './rows.ts';

/** An alert closes when its cause ends, or sooner if it is dismissed. Until `ended_at`, that cause raises no other. */
export const alertTables: LedgerPart = {
  tables: `
create sequence waybill.alert_number;
create table waybill.alert (
  id bigint not null,
  interface text not null,
  source text not null,
  key text not null,
  kind text not null,
  business_date date,
  file_id bigint,
  message text not null,
  raised_at timestamp not null,
  closed_at timestamp,
  ended_at timestamp,
  dismissed_by text,
  dismissed_for text
);`,
  indexes: `
create unique index on waybill.alert (id);
create index on waybill.alert (interface, source) where ended_at is null;
create index on waybill.alert (interface, source) where closed_at is null;
create index on waybill.alert (interface, business_date);
create index on waybill.alert (file_id);`,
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
  /** Empty for the workspace's own. */
  readonly interface: string;
  readonly source: string;
}

/** What a lookout has looked at, where that is not everything. */
export type Scope = { readonly files: readonly number[] } | { readonly dates: readonly string[] };

export interface AlertEntry extends Lookout, Required<Cause> {
  readonly id: number;
  readonly raised_at: string;
  readonly closed_at: string | null;
  readonly ended_at: string | null;
  readonly dismissed_by: string | null;
  readonly dismissed_for: string | null;
}

/** Those that meet an SQL condition, oldest first unless `tail` orders them. */
export const selectAlerts = (
  transaction: Transaction,
  condition: string,
  parameters: readonly Plain[] = [],
  tail = 'order by id',
): Promise<AlertEntry[]> =>
  transaction.query<AlertEntry>(`select * from waybill.alert where ${condition} ${tail}`, parameters);

export const lockAlerts = (transaction: Transaction, lookout: Lookout): Promise<void> =>
  transaction.lock(`alerts ${lookout.source} of ${lookout.interface}`);

function within(scope: Scope | undefined): string {
  if (!scope) return 'true';
  const [column, values] = 'files' in scope ? ['file_id', scope.files] : ['business_date', scope.dates.map(quoteText)];
  return values.length > 0 ? `${column} in (${values.join(', ')})` : 'false';
}

async function differences(transaction: Transaction, lookout: Lookout, causes: readonly Cause[], scope?: Scope) {
  const lasting = await selectAlerts(
    transaction,
    `interface = $1 and source = $2 and ended_at is null and ${within(scope)}`,
    [lookout.interface, lookout.source],
  );
  const seen = new Map(
    causes.map((cause) => [cause.key, { ...cause, message: storable(cause.message).toWellFormed() }]),
  );
  const known = new Set(lasting.map(({ key }) => key));
  return {
    fresh: [...seen.values()].filter(({ key }) => !known.has(key)),
    gone: lasting.filter(({ key }) => !seen.has(key)),
    reworded: lasting.flatMap(({ id, key, message, closed_at }) => {
      const now = seen.get(key)?.message ?? message;
      return now === message || closed_at !== null ? [] : { id, message: now };
    }),
  };
}

async function raise(transaction: Transaction, now: Date, lookout: Lookout, causes: readonly Cause[]): Promise<void> {
  const drawn = await transaction.query<{ id: number }>(
    `select nextval('waybill.alert_number') as id from generate_series(1, ${causes.length})`,
  );
  const rows = causes.map(({ key, kind, message, business_date = null, file_id = null }, at) => ({
    id: drawn[at]!.id,
    interface: lookout.interface,
    source: lookout.source,
    ...{ key, kind, message, business_date, file_id },
    raised_at: storedTime(now),
  }));
  await insertRows(transaction, 'alert', rows);
  await queueNotices(transaction, 'raised', rows);
}

async function end(transaction: Transaction, now: Date, alerts: readonly AlertEntry[]): Promise<void> {
  await transaction.run(
    `update waybill.alert set ended_at = $1, closed_at = coalesce(closed_at, $1)
     where id in (${alerts.map(({ id }) => id).join(', ')})`,
    [storedTime(now)],
  );
  await queueNotices(
    transaction,
    'closed',
    alerts.filter(({ closed_at }) => closed_at === null),
  );
}

/**
 * Given every cause that a lookout sees now, raises an alert for each new one, keeps the others' words current and
 * closes those that have gone. Where nothing differs it takes no lock and writes nothing.
 */
export async function reconcileAlerts(
  transaction: Transaction,
  now: Date,
  lookout: Lookout,
  causes: readonly Cause[],
  scope?: Scope,
): Promise<void> {
  if (Object.values(await differences(transaction, lookout, causes, scope)).flat().length === 0) return;
  await lockAlerts(transaction, lookout);
  const { fresh, gone, reworded } = await differences(transaction, lookout, causes, scope);
  if (gone.length > 0) await end(transaction, now, gone);
  if (fresh.length > 0) await raise(transaction, now, lookout, fresh);
  for (const { id, message } of reworded)
    await transaction.run('update waybill.alert set message = $2 where id = $1', [id, message]);
}

/** Gives a dismissed alert's cause a new one, unless that cause has ended since. */
export async function raiseAgain(transaction: Transaction, now: Date, { id }: AlertEntry): Promise<void> {
  const [alert] = await selectAlerts(transaction, 'id = $1 and ended_at is null', [id]);
  if (!alert) return;
  await end(transaction, now, [alert]);
  await raise(transaction, now, alert, [alert]);
}

/** False if it was closed already. */
export async function markDismissed(
  transaction: Transaction,
  id: number,
  now: Date,
  by: { readonly actor: string; readonly reason: string | null },
): Promise<boolean> {
  const changed = await transaction.run(
    'update waybill.alert set closed_at = $2, dismissed_by = $3, dismissed_for = $4 where id = $1 and closed_at is null',
    [id, storedTime(now), by.actor, by.reason],
  );
  if (changed > 0) await queueNotices(transaction, 'closed', [{ id }]);
  return changed > 0;
}
