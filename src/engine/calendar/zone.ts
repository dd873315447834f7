// Between instants and local times. Both are milliseconds since 1970, and a local time is written as if it were UTC.
import { DAY } from './dates.ts';

/** Making a format takes a hundred times as long as using one. */
const formats = new Map<string, Intl.DateTimeFormat>();

/** Milliseconds ahead of UTC, from `Z`, `+01`, `+0100` or `+01:00`. */
export function parseOffset(text: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(text) ?? [];
  return (sign === '-' ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes));
}

function offsetAt(instant: number, timeZone: string): number {
  if (!formats.has(timeZone))
    formats.set(timeZone, new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }));
  return parseOffset(formats.get(timeZone)!.format(instant));
}

/** A time that a clock change skips moves forward by the gap, and one that it repeats means the first. */
export function fromLocal(local: number, timeZone: string): number {
  const [before, after] = [offsetAt(local - DAY, timeZone), offsetAt(local + DAY, timeZone)];
  if (before === after) return local - before;
  return local - ([before, after].find((offset) => offsetAt(local - offset, timeZone) === offset) ?? before);
}

/** What a clock in the zone shows, such as `2027-03-01T08:00:00.000`. */
export const localTime = (instant: Date, timeZone: string): string =>
  new Date(instant.getTime() + offsetAt(instant.getTime(), timeZone)).toISOString().slice(0, -1);

export const localDate = (instant: Date, timeZone: string): string => localTime(instant, timeZone).slice(0, 10);
