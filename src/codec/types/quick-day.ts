import { dayOf, daysInMonth } from '../../expression/calendar.ts';

/** By year from 1900 and month: the day before the month's first, then its length, which is 0 until it has been met. */
const months = new Int32Array(256 * 16 * 2);

function learnMonth(year: number, month: number, day: number, at: number): number | null {
  const date = dayOf(year, month, day);
  if (date !== null && at >>> 0 < months.length) months.set([date - day, daysInMonth(year, month)], at);
  return date;
}

/** As `dayOf`. A file's dates fall in few months, so each is worked out once. */
export function quickDay(year: number, month: number, day: number): number | null {
  const at = (((year - 1900) << 4) + month) << 1;
  const isKnown = month < 16 && at >>> 0 < months.length && (day - 1) >>> 0 < months[at + 1]!;
  return isKnown ? months[at]! + day : learnMonth(year, month, day, at);
}
