// Which business dates are owed, and when.
import type { Interface } from '../../contract/interface/model.ts';
import { formulaSql } from '../../extract/sql.ts';
import { Failure } from '../../finding/failure.ts';
import { extractedDays, wholeDays } from '../../store/ledger/sends.ts';
import { Calendar } from '../calendar/calendar.ts';
import { addDays, datesFrom, daysBetween } from '../calendar/dates.ts';
import { firstOwed } from '../calendar/first.ts';
import type { Engine } from '../engine.ts';
import type { Bound } from '../tables/bind.ts';
import { watchChanges } from './changes.ts';
import { type Day, extractDay } from './extract.ts';
import { paced } from './pace.ts';
import { readingOf, rebind, withLastBound } from './snapshot.ts';

/** How far ahead a day can be owed, where it is sent some working days before it comes. */
const DAYS_AHEAD = 150;

const calendarOf = (engine: Engine, contract: Interface): Calendar =>
  new Calendar(engine, contract, contract.send!.daily);

/** The days whose time has come and that have no extract. A file that was made before its day ended is none. */
export async function owedDates(engine: Engine, contract: Interface): Promise<string[]> {
  const calendar = calendarOf(engine, contract);
  const { at } = contract.send!.daily!;
  const first = (await firstOwed(engine, contract)).date;
  const early = Object.values(at).some(({ daysLater }) => daysLater < 0);
  const last = addDays(calendar.dateAt(engine.now()), early ? DAYS_AHEAD : 0);
  const open = await engine.transact(async (transaction) => {
    const done = await wholeDays(transaction, contract.name, first);
    if (done.last && done.count > daysBetween(first, done.last)) return datesFrom(addDays(done.last, 1), last);
    const days = await extractedDays(transaction, contract.name, 'whole and business_date >= $2', first);
    const made = new Set(days.map(({ business_date }) => business_date));
    return datesFrom(first, last).filter((date) => !made.has(date));
  });
  // With no date to find its rows by, a day that is not a working day has none.
  const isDated = contract.send!.messages.some(({ date }) => date !== undefined);
  return open.filter((date) => (isDated || calendar.isWorking(date)) && calendar.instant(date, at) <= engine.now());
}

function dayOf(engine: Engine, contract: Interface, date: string): Day {
  const calendar = calendarOf(engine, contract);
  const moments = [calendar.startOf(addDays(date, 1)), calendar.instant(date, contract.send!.daily!.at)];
  return { date, working: calendar.isWorking(date), whole: moments.some((moment) => moment <= engine.now()) };
}

function isReady(engine: Engine, bound: Bound, date: string): Promise<boolean> | boolean {
  const { ready } = bound.contract.send!.daily!;
  if (!ready) return true;
  return engine.transact(
    async (transaction) => {
      const frame = { ...readingOf(engine, bound, transaction, { date }), column: () => 'null' };
      const sql = 'sql' in ready ? ready.sql : `select ${formulaSql(frame, ready)}`;
      const [row = {}] = await transaction.query(sql, 'sql' in ready && sql.includes('$1') ? [date] : []);
      const [answer = null] = Object.values(row);
      return answer !== null && answer !== false && answer !== 0;
    },
    { mode: 'read-only' },
  );
}

/** Makes that day's files, whether or not it has had some. */
export async function sendDate(engine: Engine, contract: Interface, date: string): Promise<void> {
  const day = dayOf(engine, contract, date);
  if (!day.whole && date > calendarOf(engine, contract).dateAt(engine.now()))
    throw new Failure('usage', `${date} has not begun`);
  const bound = await rebind(engine, contract);
  if (!(await isReady(engine, bound, date))) throw new Failure('refused', `the source is not ready for ${date}`);
  if ((await extractDay(engine, bound, day)) === 0) engine.notice(`${date} has no rows, and needs no file.`);
  else if (!day.whole) engine.notice(`${date} has not ended, so it will be sent again when it has.`);
}

/** `made`, `waiting` for its source, or why it cannot be written. */
async function attempt(engine: Engine, contract: Interface, date: string): Promise<'made' | 'waiting' | Failure> {
  if (!(await withLastBound(engine, contract, async (bound) => isReady(engine, bound, date)))) return 'waiting';
  try {
    await extractDay(engine, await rebind(engine, contract), dayOf(engine, contract, date));
    return 'made';
  } catch (error) {
    if (error instanceof Failure && error.kind === 'refused') return error;
    throw error;
  }
}

/** Oldest first. A day that cannot be written, or is not ready, does not hold up the others. Gives those that wait. */
export async function sendOwedDays(engine: Engine, contract: Interface): Promise<string[]> {
  const owed = await owedDates(engine, contract);
  const again = await paced(
    engine,
    contract,
    'changes',
    () => withLastBound(engine, contract, (bound) => watchChanges(engine, bound)),
    { rest: 100, lasts: (dates) => dates.length === 0 },
  );
  const [waiting, failures]: [string[], string[]] = [[], []];
  for (const date of [...again, ...owed].sort()) {
    if (engine.signal.aborted) break;
    const result = await paced(engine, contract, date, () => attempt(engine, contract, date), {
      rest: 50,
      lasts: (what) => what !== 'made',
    });
    if (result === 'waiting') waiting.push(date);
    if (result instanceof Failure) failures.push(result.message);
  }
  if (failures.length > 0) throw new Failure('refused', failures.join('\n'));
  return waiting;
}
