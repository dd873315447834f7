// `at-risk` before a deadline, and `missing` after it.

import type { Interface } from '../../contract/interface/model.ts';
import { type AlertEntry, type Cause, reconcileAlerts, selectAlerts } from '../../store/ledger/alerts.ts';
import { type Look, lastLook, saveLook } from '../../store/ledger/news.ts';
import { pausesOf } from '../../store/ledger/pauses.ts';
import { quoteText } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { type Count, progressOf, sends, totalOf } from './progress.ts';
import type { Schedule } from './schedule.ts';

export const DEADLINES = 'deadlines';

export type Lateness = 'at-risk' | 'missing';

export function latenessOf(schedule: Schedule, date: string, now: Date): Lateness | undefined {
  if (now >= schedule.deadline(date)) return 'missing';
  return now >= schedule.riskFrom(date) ? 'at-risk' : undefined;
}

function shortfall(date: string, counts: readonly Count[], verb: string): string {
  const { arrived, expected } = totalOf(counts);
  if (expected === 1 && counts[0]!.type === null) return `No file has been ${verb} for ${date}`;
  const types = counts
    .filter((count) => count.type !== null && count.arrived < count.expected)
    .map((count) => `${count.expected - count.arrived} of ${count.expected} ${count.type}`);
  const lacking = types.length > 0 ? types.join(', ') : `${expected - arrived}`;
  return `${arrived} of ${expected} files have been ${verb} for ${date}; missing: ${lacking}`;
}

function timing(schedule: Schedule, date: string, kind: Lateness): string {
  const [deadline, week] = [date, schedule.weekOf(date)?.at(-1)].map(
    (day) => day && schedule.calendar.describe(schedule.deadline(day)),
  );
  const own = `The deadline ${kind === 'missing' ? 'was' : 'is'} ${deadline}, ${schedule.calendar.timeZone} time`;
  if (!week) return own;
  return week === deadline ? `${own}, for the whole week` : `${own}, and the whole week must be in by ${week}`;
}

/** The dates whose deadlines have drawn near or gone by since the last pass. The note of it is written once a day. */
async function newlyPressing(
  transaction: Transaction,
  name: string,
  schedule: Schedule,
  { first, now, last }: { first: string; now: Date; last: Look | undefined },
): Promise<string[]> {
  const today = schedule.calendar.dateAt(now);
  const resumed = last?.first_date === first;
  if (!resumed || last.looked_on !== today) await saveLook(transaction, name, { first_date: first, looked_on: today });
  return schedule.pressing(first, resumed ? [last.looked_on, today].sort()[0] : undefined, now);
}

/** The open ones of these interfaces. */
export function deadlineAlerts(transaction: Transaction, names: readonly string[]): Promise<AlertEntry[]> {
  const these = names.map(quoteText).join(', ') || 'null';
  return selectAlerts(transaction, `interface in (${these}) and source = $1 and closed_at is null`, [DEADLINES]);
}

export interface Round {
  readonly now: Date;
  /** The dates whose files have changed. */
  readonly changed: readonly string[];
  /** The first date owed, which only a pass gives. Any other command looks at no new deadline. */
  readonly first?: string;
}

export async function watchDeadlines(
  transaction: Transaction,
  contract: Interface,
  schedule: Schedule,
  { now, changed, first }: Round,
): Promise<void> {
  const lookout = { interface: contract.name, source: DEADLINES };
  if (!contract.expect) return reconcileAlerts(transaction, now, lookout, []);
  const last = await lastLook(transaction, contract.name);
  const start = first ?? last?.first_date;
  if (start === undefined) return;
  const open = await deadlineAlerts(transaction, [contract.name]);
  const raised = new Map(open.map(({ business_date, kind }) => [business_date!, kind as Lateness]));
  const pressing = first ? await newlyPressing(transaction, contract.name, schedule, { first, now, last }) : [];
  const dates = [...new Set([...pressing, ...raised.keys(), ...changed])];
  if (dates.length === 0) return;

  const owed = dates.filter((date) => date >= start && schedule.isDue(date));
  const short = [...(await progressOf(transaction, contract, schedule, owed))].filter(([, day]) => !day.complete);
  const paused = short.length > 0 && (await pausesOf(transaction)).has(contract.name);
  const causes = short.flatMap(([date, { counts }]): Cause[] => {
    // A clock that is set back, or another machine's that is slow, takes no alert back.
    const kind = raised.get(date) === 'missing' ? 'missing' : (latenessOf(schedule, date, now) ?? raised.get(date));
    if (!kind) return [];
    const sentences = [
      shortfall(date, counts, sends(contract) ? 'delivered' : 'accepted'),
      timing(schedule, date, kind),
    ];
    const message = [...sentences, ...(paused ? ['The interface is paused'] : [])].join('. ');
    return [{ key: `${kind} ${date}`, kind, message, business_date: date }];
  });
  await reconcileAlerts(transaction, now, lookout, causes, { dates });
}
