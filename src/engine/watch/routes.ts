// Decides which channels are to hear of each alert that was raised or closed.
import type { Route } from '../../contract/channel.ts';
import { type AlertEntry, selectAlerts } from '../../store/ledger/alerts.ts';
import { addNotices, type Notice, selectNotices, takeAlertEvents } from '../../store/ledger/notices.ts';
import { storedTime } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';

type Telling = Pick<Notice, 'alert_id' | 'channel' | 'event'>;

export const CHANNELS = 'channels';

const fits = (route: Route, alert: AlertEntry): boolean =>
  (route.interfaces?.includes(alert.interface) ?? true) && (route.kinds?.some((kind) => kind === alert.kind) ?? true);

/** Each channel once, however many routes lead to it. One that is down is not told so. */
function tellings(alert: AlertEntry, event: Notice['event'], routes: readonly Route[]): Telling[] {
  const channels = new Set(routes.filter((route) => fits(route, alert)).flatMap(({ to }) => to));
  if (alert.source === CHANNELS) channels.delete(alert.key);
  return [...channels].map((channel) => ({ alert_id: alert.id, channel, event }));
}

/** An alert that closed before anyone was told of it is not announced, and nor is its closing. */
export async function routeAlerts(transaction: Transaction, now: Date, routes: readonly Route[]): Promise<void> {
  const events = await takeAlertEvents(transaction);
  if (events.length === 0 || routes.length === 0) return;
  const ids = events.map(({ alert_id }) => alert_id).join(', ');
  const alerts = new Map((await selectAlerts(transaction, `id in (${ids})`)).map((alert) => [alert.id, alert]));
  const keyOf = ({ alert_id, channel }: Telling): string => `${alert_id} ${channel}`;
  const told = new Set((await selectNotices(transaction, `event = 'raised' and alert_id in (${ids})`)).map(keyOf));
  const reporting = routes.filter(({ report }) => report);
  const alerting = routes.filter(({ report }) => !report);
  const closing = alerting.filter((route) => route.closing);
  const due = events.flatMap(({ alert_id, event }) => {
    const alert = alerts.get(alert_id)!;
    if (event === 'closed') return tellings(alert, event, closing).filter((telling) => told.has(keyOf(telling)));
    if (alert.closed_at !== null) return [];
    const rejection = alert.kind === 'rejected' && alert.file_id !== null;
    return [...tellings(alert, event, alerting), ...(rejection ? tellings(alert, 'report', reporting) : [])];
  });
  const untried = { status: 'pending', attempts: 0, tried_at: null, error: null, reached: null } as const;
  await addNotices(
    transaction,
    due.map((telling) => ({ ...telling, ...untried, queued_at: storedTime(now) })),
  );
}
