import { MICROS_PER_DAY } from '../expression/calendar.ts';
import { parseValue, typeOf } from '../expression/value.ts';
import { Failure } from '../finding/failure.ts';

const DAY = MICROS_PER_DAY / 1000;

/** Milliseconds ahead of UTC, from `Z`, `+01`, `+0100` or `+01:00`. */
function parseOffset(text: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(text) ?? [];
  return (sign === '-' ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes));
}

/** A time that a clock change skips moves forward by the gap, and one that it repeats means the first. */
function fromLocal(local: number, timeZone: string): number {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  const offsetAt = (instant: number): number => parseOffset(format.format(instant));
  const [before, after] = [offsetAt(local - DAY), offsetAt(local + DAY)];
  return local - ([before, after].find((offset) => offsetAt(local - offset) === offset) ?? before);
}

/** The real clock, or one that stands at an ISO time. A time with no offset is in the workspace's time zone. */
export function clockAt(time: string | undefined, timeZone: () => string): () => Date {
  if (time === undefined) return () => new Date();
  const [, localText = '', offset] = /^(.{10}|.{11}.*?)(Z|[+-][01]\d(?::?[0-5]\d)?)?$/.exec(time) ?? [];
  const micros = parseValue(localText, typeOf('timestamp'));
  if (micros === undefined) {
    throw new Failure('usage', `--now: "${time}" is not a real ISO time, such as 2027-03-01T07:00:00Z`);
  }
  const local = Math.floor(Number(micros) / 1000);
  return () => new Date(offset === undefined ? fromLocal(local, timeZone()) : local - parseOffset(offset));
}
