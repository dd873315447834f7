import { dayOf, ordinalDay } from '../../expression/calendar.ts';
import { add } from '../../expression/exact.ts';
import { type Kind, timestampOf } from '../../expression/value.ts';
import { Fault, type Reading } from './field-type.ts';

/** The parts of a date or a time, as they were written. */
export interface Moment {
  year?: number;
  month?: number;
  day?: number;
  dayOfYear?: number;
  hour?: number;
  minute?: number;
  second?: number;
  /** Its digits. */
  fraction?: string;
  /** Minutes ahead of UTC. */
  offset?: number;
}

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const USUAL_CENTURY = 1970;

/** From 1, or 0 if the name is no month's. Three letters or more will do, in any case. */
export function monthNamed(name: string): number {
  return name.length < 3 ? 0 : MONTHS.findIndex((month) => month.toLowerCase().startsWith(name.toLowerCase())) + 1;
}

export function fullYear(twoDigits: number, century = USUAL_CENTURY): number {
  return century + ((twoDigits - (century % 100) + 100) % 100);
}

export const badMoment = (kind: Kind, cause?: string): Fault =>
  new Fault(kind === 'time' ? 'bad-time' : 'bad-date', cause);

function whyNoDay({ year, month = 0, day, dayOfYear }: Moment): string {
  if (!year) return 'there is no year 0';
  if (dayOfYear !== undefined) return `${year} has no day ${dayOfYear}`;
  if (month === 0) return 'there is no such month';
  return month > 12 ? `there is no month ${month}` : `${MONTHS[month - 1]} ${year} has no day ${day}`;
}

export function momentValue(moment: Moment, kind: Kind): Reading {
  const {
    year = 0,
    month = 0,
    day = 0,
    dayOfYear,
    hour = 0,
    minute = 0,
    second = 0,
    fraction = '',
    offset = 0,
  } = moment;
  if (hour > 23 || minute > 59 || second > 59) return badMoment(kind, 'there is no such time of day');
  if (/[1-9]/.test(fraction.slice(6))) return badMoment(kind, 'it is finer than a microsecond');
  const time = ((hour * 60 + minute) * 60 + second) * 1e6 + Number(fraction.slice(0, 6).padEnd(6, '0'));
  if (kind === 'time') return time;
  const date = dayOfYear === undefined ? dayOf(year, month, day) : ordinalDay(year, dayOfYear);
  if (date === null) return badMoment(kind, whyNoDay(moment));
  if (kind === 'date') return time === 0 ? date : badMoment(kind, 'it has a time of day');
  return add(timestampOf(date, time), -offset * 60e6);
}
