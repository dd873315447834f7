// Tells channels of alerts, at least once each.

import type { Route } from '../../contract/channel.ts';
import { PartlySent } from '../../notify/email.ts';
import type { Message } from '../../notify/message.ts';
import { rejectionReport } from '../../notify/report.ts';
import { reconcileAlerts, selectAlerts } from '../../store/ledger/alerts.ts';
import { countOf, groupOf } from '../../store/ledger/files.ts';
import { findingsOf } from '../../store/ledger/findings.ts';
import { isAnythingUntold, type Notice, saveNotice, selectNotices } from '../../store/ledger/notices.ts';
import { instantOf, storable, storedTime } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import { DAY } from '../calendar/dates.ts';
import type { Engine } from '../engine.ts';
import { requireFile } from '../repair/repair.ts';
import { alertMessage, alertOf } from './alert.ts';
import { isDueAgain } from './backoff.ts';
import { CHANNELS, routeAlerts } from './routes.ts';

const GIVE_UP_AFTER = 3 * DAY;
/** One message that a channel refuses must not stop the rest, and a channel that is down must not take all night. */
const FAILURES_IN_A_ROW = 3;
const PENDING = `status = 'pending'`;

/** Undefined for the report of a rejection that has been mended since. */
async function messageOf(transaction: Transaction, { alert_id, event }: Notice): Promise<Message | undefined> {
  const alert = (await selectAlerts(transaction, 'id = $1', [alert_id]))[0]!;
  if (event !== 'report') return alertMessage(alertOf(alert), event);
  if (alert.ended_at !== null) return undefined;
  const file = await requireFile(transaction, alert.file_id!);
  // The parts of a file are rejected together, and the errors may be in any of them.
  const parts = await groupOf(transaction, file);
  const found = await findingsOf(
    transaction,
    parts.map(({ id }) => id),
  );
  const faulty = parts.find(({ id }) =>
    found.get(id)?.some(({ code, severity }) => severity === 'error' && code !== 'parts'),
  );
  const { content, tally, id, ...rest } = faulty ?? file;
  const counts = { read: countOf(tally), rejected: countOf(tally, 'rejected') };
  return rejectionReport({ ...rest, ...counts, id, sha256: content, findings: found.get(id) ?? [] });
}

async function attempt(engine: Engine, notice: Notice): Promise<Notice> {
  const message = await engine.transact((transaction) => messageOf(transaction, notice));
  if (!message) return { ...notice, status: 'abandoned', error: 'the file has been mended' };
  const now = engine.now();
  const tried = { ...notice, attempts: notice.attempts + 1, tried_at: storedTime(now) };
  try {
    await engine.channel(notice.channel).send(message, JSON.parse(notice.reached ?? '[]'));
    return { ...tried, status: 'sent', error: null };
  } catch (error) {
    const stale = now.getTime() - instantOf(notice.queued_at).getTime() > GIVE_UP_AFTER;
    return {
      ...tried,
      status: stale ? 'abandoned' : 'pending',
      error: storable((error as Error).message).toWellFormed(),
      reached: error instanceof PartlySent ? JSON.stringify(error.reached) : notice.reached,
    };
  }
}

/** Sends one channel's notices, the least tried first, and gives the last error. A closing waits for its raising. */
async function tell(engine: Engine, notices: readonly Notice[]): Promise<string | undefined> {
  const unraised = new Set(notices.filter(({ event }) => event === 'raised').map(({ alert_id }) => alert_id));
  const tries = new Map(notices.toReversed().map(({ alert_id, attempts }) => [alert_id, attempts]));
  let [failures, error]: [number, string?] = [0];
  for (const notice of notices.toSorted((a, b) => tries.get(a.alert_id)! - tries.get(b.alert_id)!)) {
    if (engine.signal.aborted || failures === FAILURES_IN_A_ROW) break;
    if (!isDueAgain(notice, engine.now()) || (notice.event === 'closed' && unraised.has(notice.alert_id))) continue;
    const result = await attempt(engine, notice);
    await engine.transact((transaction) => saveNotice(transaction, result));
    if (result.status !== 'pending' && notice.event === 'raised') unraised.delete(notice.alert_id);
    const failed = result.status !== 'sent' && result.attempts > notice.attempts;
    failures = failed ? failures + 1 : 0;
    if (failed) error = result.error!;
  }
  return error;
}

async function reportChannels(transaction: Transaction, now: Date): Promise<void> {
  const failing = await selectNotices(transaction, `${PENDING} and attempts > 0`);
  const causes = failing.map(({ channel, error }) => ({
    key: channel,
    kind: 'unreachable',
    message: `Alerts are waiting for the channel ${channel}: ${error}`,
  }));
  await reconcileAlerts(transaction, now, { interface: '', source: CHANNELS }, causes);
}

/** Gives what went wrong with each channel that was tried and failed. The channels are tried side by side. */
export async function announceAlerts(engine: Engine, routes: readonly Route[]): Promise<Map<string, string>> {
  const errors = new Map<string, string>();
  if (engine.dryRun || !(await engine.transact(isAnythingUntold, { mode: 'read-only' }))) return errors;
  return engine.exclusive('announce', async () => {
    const pending = await engine.transact(async (transaction) => {
      await routeAlerts(transaction, engine.now(), routes);
      return selectNotices(transaction, PENDING);
    });
    const rounds = [...new Set(pending.map(({ channel }) => channel))].map(async (name) => {
      const error = await tell(
        engine,
        pending.filter(({ channel }) => channel === name),
      );
      if (error) errors.set(name, error);
    });
    // The lock is kept until every channel is done, even if the store fails under one of them.
    await Promise.allSettled(rounds);
    await Promise.all(rounds);
    await engine.transact((transaction) => reportChannels(transaction, engine.now()), { retries: 3 });
    return errors;
  });
}
