import { fromLocal, parseOffset } from '../../engine/calendar/zone.ts';
import { parseValue, typeOf } from '../../expression/value.ts';
import { Failure } from '../../finding/failure.ts';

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
