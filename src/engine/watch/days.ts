// An interface's business days, each against its deadline. It reads the ledger and writes nothing.
import type { Interface } from '../../contract/interface/model.ts';
import { selectAlerts } from '../../store/ledger/alerts.ts';
import { startOf } from '../../store/ledger/starts.ts';
import type { Transaction } from '../../store/store.ts';
import { addDays, datesFrom } from '../calendar/dates.ts';
import { DEADLINES, latenessOf } from './deadlines.ts';
import { FILES } from './file-alerts.ts';
import { type Count, type Progress, progressOf, totalOf } from './progress.ts';
import type { Schedule } from './schedule.ts';
import { unusualSize, usualRecords, WEEKS_COMPARED } from './usual.ts';

/** The most pressing first. A `settled` day is short of files, and its alert was dismissed. */
export const dayStates = [
  'rejected',
  'held',
  'missing',
  'at-risk',
  'paused',
  'due',
  'settled',
  'done',
  'nothing-expected',
] as const;
export type DayState = (typeof dayStates)[number];

/** A file whose alert is open. */
interface TroubledFile {
  readonly id: number;
  readonly name: string;
  readonly status: string;
}

/** Times are in UTC. */
export interface Day {
  readonly business_date: string;
  readonly state: DayState;
  readonly holiday: boolean;
  /** Null where nothing is due. */
  readonly deadline: string | null;
  /** Those that were accepted or delivered. */
  readonly files: number;
  /** How many of the `expected` have come. Both are 0 where nothing is due. */
  readonly arrived: number;
  readonly expected: number;
  readonly counts: readonly Count[];
  readonly records: number;
  readonly last_arrival: string | null;
  /** Whether it is complete, and its last file came after the deadline. */
  readonly late: boolean;
  readonly usual_records: number | null;
  /** Under half or over twice the usual. */
  readonly unusual: 'small' | 'large' | null;
  /** The first few. */
  readonly troubled: readonly TroubledFile[];
}

export interface Outlook {
  readonly contract: Interface;
  readonly schedule: Schedule;
  readonly now: Date;
  readonly paused: boolean;
}

const TROUBLED_SHOWN = 10;

async function troubledFiles(transaction: Transaction, { contract, schedule }: Outlook) {
  const files = await transaction.query<TroubledFile & { business_date: string | null; received_at: string }>(
    `select f.id, f.name, f.status, f.business_date, f.received_at
     from waybill.alert a join waybill.file f on f.id = a.file_id
     where a.interface = $1 and a.source = $2 and a.closed_at is null order by f.id`,
    [contract.name, FILES],
  );
  const byDate = new Map<string, TroubledFile[]>();
  for (const { id, name, status, ...times } of files) {
    const date = schedule.dateOf(times);
    byDate.set(date, [...(byDate.get(date) ?? []), { id, name, status }].slice(0, TROUBLED_SHOWN));
  }
  return byDate;
}

async function settledDates(transaction: Transaction, name: string, from: string, to: string): Promise<Set<unknown>> {
  const dismissed = await selectAlerts(
    transaction,
    `interface = $1 and source = $2 and kind = 'missing' and closed_at is not null and ended_at is null
     and business_date between $3 and $4`,
    [name, DEADLINES, from, to],
  );
  return new Set(dismissed.map(({ business_date }) => business_date));
}

function stateOf(
  { schedule, now, paused }: Outlook,
  date: string,
  day: Progress & { due: boolean; settled: boolean; troubled: readonly TroubledFile[] },
): DayState {
  if (day.troubled.length > 0)
    return day.troubled.every(({ status }) => status === 'held' || status === 'unknown') ? 'held' : 'rejected';
  if (day.due ? day.complete : day.files > 0) return 'done';
  if (!day.due) return 'nothing-expected';
  if (day.settled) return 'settled';
  return latenessOf(schedule, date, now) ?? (paused ? 'paused' : 'due');
}

/** Every date from `from` to `to`, in a few queries. */
export async function daysOf(transaction: Transaction, outlook: Outlook, from: string, to: string): Promise<Day[]> {
  const { contract, schedule, now } = outlook;
  const yesterday = addDays(schedule.calendar.dateAt(now), -1);
  const first = contract.first?.date ?? (await startOf(transaction, contract.name)) ?? yesterday;
  const history = await progressOf(transaction, contract, schedule, datesFrom(addDays(from, -7 * WEEKS_COMPARED), to));
  const troubles = await troubledFiles(transaction, outlook);
  const settled = await settledDates(transaction, contract.name, from, to);
  return datesFrom(from, to).map((date) => {
    const progress = history.get(date)!;
    const { files, records, last_arrival, complete } = progress;
    const troubled = troubles.get(date) ?? [];
    const due = schedule.isDue(date) && (date >= first || files > 0);
    const deadline = due ? schedule.deadline(date) : null;
    const counts = due ? progress.counts : [];
    const usual = usualRecords(date, history);
    // With no number to reach, a day may grow until it ends.
    const whole = complete && (due || schedule.spanOf(date).closes <= now);
    return {
      business_date: date,
      state: stateOf(outlook, date, { ...progress, due, troubled, settled: settled.has(date) }),
      holiday: schedule.calendar.isHoliday(date),
      deadline: deadline?.toISOString() ?? null,
      files,
      ...totalOf(counts),
      counts,
      records,
      last_arrival,
      late: complete && deadline !== null && new Date(last_arrival!) > deadline,
      usual_records: usual,
      unusual: whole ? unusualSize(records, usual) : null,
      troubled,
    };
  });
}
