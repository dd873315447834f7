import type { Message } from '../../notify/message.ts';
import type { AlertEntry } from '../../store/ledger/alerts.ts';
import { zonedTime } from '../../store/ledger/rows.ts';

/** An alert as commands, webhooks and programs are given it. Times are in UTC. */
export interface Alert {
  /** Such as `A12`. */
  readonly id: string;
  readonly kind: string;
  /** Null for one about the workspace, such as a channel that cannot be reached. */
  readonly interface: string | null;
  readonly business_date: string | null;
  readonly message: string;
  readonly file_id: number | null;
  readonly raised_at: string;
  readonly closed_at: string | null;
  /** Set where a person closed it. */
  readonly dismissed: { readonly by: string; readonly reason: string | null } | null;
}

export function alertOf(entry: AlertEntry): Alert {
  const { kind, business_date, message, file_id, closed_at, dismissed_by } = entry;
  return {
    id: `A${entry.id}`,
    kind,
    interface: entry.interface || null,
    business_date,
    message,
    file_id,
    raised_at: zonedTime(entry.raised_at),
    closed_at: closed_at && zonedTime(closed_at),
    dismissed: dismissed_by === null ? null : { by: dismissed_by, reason: entry.dismissed_for },
  };
}

export function alertMessage(alert: Alert, event: 'raised' | 'closed'): Message {
  const { id, kind, business_date, message, dismissed } = alert;
  const title = [alert.interface ?? 'Waybill', kind, business_date].filter(Boolean).join(' ');
  const data = { event, ...alert };
  if (event === 'raised') return { subject: `[${id}] ${title}`, text: message, data };
  const why = dismissed
    ? `Dismissed by ${dismissed.by}${dismissed.reason ? `: ${dismissed.reason}` : '.'}`
    : 'This alert has closed.';
  return { subject: `[${id}] Closed: ${title}`, text: `${why}\nIt said: ${message}`, data };
}
