// A business date has no zone. An instant is shown in the workspace's, wherever the browser is.
const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

const formats = new Map<string, Intl.DateTimeFormat>();

/** An instant as a clock in that zone shows it: `2027-03-01 07:00:00`. */
export function wallClock(instant: string, timeZone: string): string {
  if (!formats.has(timeZone))
    formats.set(timeZone, new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' }));
  return formats.get(timeZone)!.format(new Date(instant));
}

export const dateIn = (instant: string, timeZone: string): string => wallClock(instant, timeZone).slice(0, 10);
export const timeIn = (instant: string, timeZone: string): string => wallClock(instant, timeZone).slice(11, 16);

const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/** From 0 for Monday. */
export const weekdayOf = (date: string): number => (new Date(date).getUTCDay() + 6) % 7;
export const weekdayText = (date: string): string => WEEKDAYS[weekdayOf(date)]!;
export const shortDate = (date: string): string => `${Number(date.slice(8))} ${MONTHS[Number(date.slice(5, 7)) - 1]}`;
export const dayText = (date: string): string => `${weekdayText(date)} ${shortDate(date)}`;
export const dateText = (date: string): string => `${dayText(date)} ${date.slice(0, 4)}`;

export const addDays = (date: string, days: number): string =>
  new Date(Date.parse(date) + days * DAY).toISOString().slice(0, 10);

/** What the clock showed, in minutes since the start of `date`. */
export function minutesInto(date: string, instant: string, timeZone: string): number {
  return (Date.parse(`${wallClock(instant, timeZone).replace(' ', 'T')}Z`) - Date.parse(date)) / MINUTE;
}

/** The time between two instants, in whichever order, to two units at most. */
export function spanText(one: string, other: string): string {
  const minutes = Math.floor(Math.abs(Date.parse(one) - Date.parse(other)) / MINUTE);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return 'under a minute';
  if (hours < 1) return `${minutes} min`;
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  return minutes % 60 === 0 ? `${hours} h` : `${hours} h ${minutes % 60} min`;
}
