import {
  type DayTime,
  type HolidayCalendars,
  isHoliday,
  type OwnCalendar,
  type Timetable,
  type WorkingDays,
} from '../../contract/calendar.ts';
import { Failure } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { addDays, weekdayOf } from './dates.ts';
import { fromLocal, localDate, localTime } from './zone.ts';

/** What the workspace says of time. An `Engine` is one. */
export interface Locale {
  readonly timeZone: string;
  readonly holidays: HolidayCalendars;
}

function holidaysIn(entry: string, calendars: HolidayCalendars): readonly string[] {
  if (isHoliday(entry)) return [entry];
  if (Object.hasOwn(calendars, entry)) return calendars[entry]!;
  const hint = suggestion(entry, Object.keys(calendars));
  throw new Failure('usage', `waybill.yaml has no \`holidays\` named \`${entry}\`${hint}`);
}

/** An interface's days and local times. Dates are ISO text. */
export class Calendar {
  readonly timeZone: string;
  readonly #days: WorkingDays['days'];
  readonly #holidays: ReadonlySet<string>;

  constructor(locale: Locale, contract: OwnCalendar, { days, holidays = [] }: WorkingDays = {}) {
    this.timeZone = contract.timeZone ?? locale.timeZone;
    this.#days = days;
    this.#holidays = new Set(holidays.flatMap((entry) => holidaysIn(entry, locale.holidays)));
  }

  dateAt(instant: Date): string {
    return localDate(instant, this.timeZone);
  }

  /** For messages: `08:00 on 2027-03-02`. */
  describe(instant: Date): string {
    const local = localTime(instant, this.timeZone);
    return `${local.slice(11, 16)} on ${local.slice(0, 10)}`;
  }

  isHoliday(date: string): boolean {
    return this.#holidays.has(date) || this.#holidays.has(date.slice(5));
  }

  isWorking(date: string): boolean {
    return (this.#days?.includes(weekdayOf(date)) ?? true) && !this.isHoliday(date);
  }

  startOf(date: string): Date {
    return this.instant(date, { daysLater: 0, working: false, minutes: 0 });
  }

  /** When a business date's time comes. */
  instant(date: string, time: DayTime | Timetable): Date {
    const { daysLater, working, minutes } = 'minutes' in time ? time : time[weekdayOf(date)];
    const day = working ? this.#workingDaysFrom(date, daysLater) : addDays(date, daysLater);
    return new Date(fromLocal(Date.parse(day) + minutes * 60_000, this.timeZone));
  }

  #workingDaysFrom(date: string, count: number): string {
    let day = date;
    for (let left = Math.abs(count), idle = 0; left > 0; ) {
      day = addDays(day, Math.sign(count));
      idle = this.isWorking(day) ? 0 : idle + 1;
      if (idle === 0) left--;
      if (idle > 366) throw new Failure('usage', `the calendar has no working day within a year of ${date}`);
    }
    return day;
  }
}
