import type { Expectation } from '../../contract/interface/expect.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { DaySpan } from '../../store/ledger/arrivals.ts';
import { instantOf } from '../../store/ledger/rows.ts';
import { Calendar, type Locale } from '../calendar/calendar.ts';
import { addDays, DAY, datesFrom, weekdayOf } from '../calendar/dates.ts';

/** No search for a due date goes further, in case holidays leave none. */
const FURTHEST = 400;

function monthOf(date: string): string[] {
  const first = `${date.slice(0, 8)}01`;
  return datesFrom(first, addDays(first, 30)).filter((day) => day.startsWith(date.slice(0, 8)));
}

/** The business dates that an interface owes files for, and their times. With no `expect` there are none. */
export class Schedule {
  readonly calendar: Calendar;
  readonly expect: Expectation | undefined;

  constructor(locale: Locale, contract: Interface) {
    this.expect = contract.expect;
    this.calendar = new Calendar(locale, contract, contract.expect);
  }

  isDue(date: string): boolean {
    const monthly = this.expect?.monthly;
    if (!monthly) return this.expect !== undefined && this.calendar.isWorking(date);
    const month = monthOf(date);
    const working = month.filter((day) => this.calendar.isWorking(day));
    const named: Record<string, string | undefined> = {
      'first working day': working[0],
      'last working day': working.at(-1),
    };
    return monthly.some((day) => date === (day in named ? named[day] : (month[Number(day) - 1] ?? month.at(-1))));
  }

  /** The nearest due date after this one, or with a step of -1 before it. */
  nextDue(date: string, step: 1 | -1 = 1): string | undefined {
    for (let days = 1; this.expect && days <= FURTHEST; days++) {
      if (this.isDue(addDays(date, days * step))) return addDays(date, days * step);
    }
    return undefined;
  }

  /** The seven dates of the week that this one is in, if the contract has weeks. */
  weekOf(date: string): string[] | undefined {
    const last = datesFrom(date, addDays(date, 6)).find((day) => weekdayOf(day) === this.expect?.weekEnds);
    return last === undefined ? undefined : datesFrom(addDays(last, -6), last);
  }

  /** Its own, or its week's if that comes sooner. */
  deadline(date: string): Date {
    const own = [date, this.weekOf(date)?.at(-1) ?? date].map((day) => this.calendar.instant(day, this.expect!.by));
    return new Date(Math.min(...own.map(Number)));
  }

  riskFrom(date: string): Date {
    return new Date(this.deadline(date).getTime() - this.expect!.riskMilliseconds);
  }

  /** The due dates from `first` that are at risk by `now`, less those whose deadline fell before the day `since`. */
  pressing(first: string, since: string | undefined, now: Date): string[] {
    // Deadlines are in order only within each day of the week, so a walk ends after seven days in a row.
    const edge = (start: string, step: number, isBeyond: (date: string) => boolean): string => {
      let date = start;
      for (let run = 0; run < 7; run = isBeyond(date) ? run + 1 : 0) date = addDays(date, step);
      return date;
    };
    const cut = since === undefined ? undefined : this.calendar.startOf(since);
    const isOver = (date: string): boolean => date < first || (cut !== undefined && this.deadline(date) < cut);
    const isAhead = (date: string): boolean => this.riskFrom(date) > now;
    const from = since === undefined ? first : edge(since, -1, isOver);
    const to = edge(this.calendar.dateAt(now), 1, isAhead);
    return datesFrom(from, to).filter((date) => !isOver(date) && !isAhead(date) && this.isDue(date));
  }

  /** A file with no business date counts for the last due date whose span had opened when it came. */
  spanOf(date: string): DaySpan {
    const { calendar } = this;
    if (!this.expect) return { date, opens: calendar.startOf(date), closes: calendar.startOf(addDays(date, 1)) };
    const opens = this.#opens(date);
    return { date, opens, closes: this.isDue(date) ? this.#opens(this.nextDue(date) ?? date) : opens };
  }

  /** The date that a file counts for. */
  dateOf(file: { readonly business_date: string | null; readonly received_at: string }): string {
    if (file.business_date !== null) return file.business_date;
    const came = instantOf(file.received_at);
    return this.latestDue(came, (date) => this.#opens(date) <= came) ?? this.calendar.dateAt(came);
  }

  /** The last due date that has `begun`, which must hold of all the dates before it. */
  latestDue(near: Date, begun: (date: string) => boolean): string | undefined {
    let date = this.nextDue(this.calendar.dateAt(near));
    while (date !== undefined && begun(date)) date = this.nextDue(date);
    while (date !== undefined && !begun(date)) date = this.nextDue(date, -1);
    return date;
  }

  #opens(date: string): Date {
    const { calendar, expect } = this;
    if (expect!.from) return calendar.instant(date, expect!.from);
    const deadline = this.deadline(date).getTime();
    const midnight = calendar.startOf(calendar.dateAt(new Date(deadline - 1)));
    return new Date(Math.min(midnight.getTime(), deadline - DAY / 2));
  }
}
