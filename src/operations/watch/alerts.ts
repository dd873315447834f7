import * as z from 'zod';
import { isoDate } from '../../contract/calendar.ts';
import { type Alert, alertOf } from '../../engine/watch/alert.ts';
import { type AlertEntry, selectAlerts } from '../../store/ledger/alerts.ts';
import { type Notice, selectNotices } from '../../store/ledger/notices.ts';
import { zonedTime } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import { fileId } from '../arguments.ts';
import { conditionOf, newestFirst, pageOf, paging } from '../ledger/paging.ts';
import { operation } from '../operation.ts';
import { readLedger } from '../premises/store.ts';

export type { Alert };

export interface ListedAlert extends Alert {
  /** What each channel was told, or is still to be. */
  readonly notices: readonly Pick<Notice, 'channel' | 'event' | 'status' | 'attempts' | 'tried_at' | 'error'>[];
}

export interface Alerts {
  readonly alerts: readonly ListedAlert[];
  /** Whether `last` left older ones out. Give the first one's id as `before` to get them. */
  readonly more: boolean;
}

export const alertId = z
  .string()
  .regex(/^A[1-9]\d{0,14}$/i, "expected an alert's id, such as A12")
  .transform((id) => Number(id.slice(1)));

const states = { open: 'closed_at is null', closed: 'closed_at is not null', all: 'true' };
const tests = {
  interface: 'interface = ?',
  kind: 'kind = ?',
  date: 'business_date = ?',
  file: 'file_id = ?',
  before: 'id < ?',
};

async function withNotices(transaction: Transaction, entries: readonly AlertEntry[]): Promise<ListedAlert[]> {
  if (entries.length === 0) return [];
  const notices = new Map(entries.map(({ id }) => [id, [] as ListedAlert['notices'][number][]]));
  for (const notice of await selectNotices(transaction, `alert_id in (${[...notices.keys()].join(', ')})`)) {
    const { channel, event, status, attempts, tried_at, error } = notice;
    notices
      .get(notice.alert_id)!
      .push({ channel, event, status, attempts, tried_at: tried_at && zonedTime(tried_at), error });
  }
  return entries.map((entry) => ({ ...alertOf(entry), notices: notices.get(entry.id)! }));
}

export const alerts = operation({
  summary: 'List the open alerts, oldest first.',
  role: 'viewer',
  input: z.strictObject({
    interface: z.string().optional().describe("only this interface's alerts"),
    state: z.enum(['open', 'closed', 'all']).default('open').describe('which alerts to list'),
    kind: z.string().optional().describe('only alerts of this kind, such as missing'),
    date: isoDate.optional().describe('only alerts for this business date'),
    file: fileId.optional().describe('only alerts about this file').meta({ placeholder: 'id' }),
    last: paging.last,
    before: alertId.optional().describe('only those older than this one').meta({ placeholder: 'id' }),
  }),

  run: ({ state, last, ...filters }, context) =>
    readLedger(context, async (transaction): Promise<Alerts> => {
      const [condition, parameters] = conditionOf(tests, filters);
      const newest = await selectAlerts(
        transaction,
        `${states[state]} and ${condition}`,
        parameters,
        newestFirst('id', last),
      );
      const [page, next] = pageOf(newest, last);
      return { alerts: await withNotices(transaction, page), more: next !== null };
    }),
});
