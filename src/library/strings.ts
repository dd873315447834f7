// Makes a record's strings. They are most of the cost of an object, so each kind has its own cheap way.
import { isAscii } from 'node:buffer';
import { MICROS_PER_DAY } from '../expression/calendar.ts';
import { decimalText } from '../expression/exact.ts';
import { typeOf, valueText } from '../expression/value.ts';

/** V8 copies a shorter substring. A longer one points into its source, and would keep a whole batch alive. */
const COPIED = 12;

/** The text in a batch's bytes, decoded once and then cut. */
export class Texts {
  private bytes: Buffer = Buffer.alloc(0);
  private whole = '';
  private ascii = true;

  use(bytes: Buffer, length: number): void {
    this.bytes = bytes;
    this.whole = bytes.toString('latin1', 0, length);
    this.ascii = isAscii(bytes.subarray(0, length));
  }

  at(from: number, to: number): string {
    const { bytes, whole } = this;
    if (to - from > 3 * COPIED || !(this.ascii || isAsciiFrom(bytes, from, to)))
      return bytes.toString('utf8', from, to);
    let text = whole.substring(from, Math.min(from + COPIED, to));
    for (let at = from + COPIED; at < to; at += COPIED) text += whole.substring(at, Math.min(at + COPIED, to));
    return text;
  }
}

function isAsciiFrom(bytes: Buffer, from: number, to: number): boolean {
  let bits = 0;
  for (let at = from; at < to; at++) bits |= bytes[at]!;
  return bits < 128;
}

/** Spells each of a run of small numbers once, when it is first met. */
class Spellings {
  private readonly known: (string | undefined)[];
  private readonly spell: (value: number) => string;

  constructor(count: number, spell: (value: number) => string) {
    this.known = Array(count).fill(undefined);
    this.spell = spell;
  }

  of(value: number): string {
    this.known[value] ??= this.spell(value);
    return this.known[value];
  }
}

const GROUP = 10_000;
const MOST_PLACES = 4;
const leading = new Spellings(GROUP, String);
const negative = new Spellings(GROUP, (value) => `-${value}`);
const following = new Spellings(GROUP, (value) => String(value).padStart(4, '0'));
const fractions = Array.from(
  { length: MOST_PLACES + 1 },
  (_, scale) => new Spellings(10 ** scale, (value) => decimalText(value, scale).slice(1)),
);
const UNITS = Int32Array.from(fractions, (_, scale) => 10 ** scale);

export function decimalString(units: number, scale: number): string {
  const size = Math.abs(units);
  if (scale === 0 || scale > MOST_PLACES || size >= GROUP * GROUP * UNITS[scale]!) return decimalText(units, scale);
  const whole = (size / UNITS[scale]!) | 0;
  const fraction = fractions[scale]!.of((size - whole * UNITS[scale]!) | 0);
  const first = units < 0 ? negative : leading;
  if (whole < GROUP) return first.of(whole) + fraction;
  return first.of((whole / GROUP) | 0) + following.of(whole % GROUP) + fraction;
}

const [DATE, TIME, TIMESTAMP] = [typeOf('date'), typeOf('time'), typeOf('timestamp')];
/** From 1970 into 2059. */
const DAYS = 1 << 15;
const days = new Spellings(DAYS, (day) => valueText(day, DATE));
const minutes = new Spellings(24 * 60 + 1, (minute) => valueText(minute * 60e6, TIME).slice(0, 5));
const seconds = new Spellings(6000, (hundredths) => valueText(hundredths * 1e4, TIME).slice(5));

export const dateString = (day: number): string => (day >= 0 && day < DAYS ? days.of(day | 0) : valueText(day, DATE));

export function timeString(micros: number): string {
  const hundredths = (micros / 1e4) | 0;
  if (hundredths * 1e4 !== micros) return valueText(micros, TIME);
  return minutes.of((hundredths / 6000) | 0) + seconds.of(hundredths % 6000);
}

export function timestampString(micros: number): string {
  if (micros < 0) return valueText(micros, TIMESTAMP);
  const time = micros % MICROS_PER_DAY;
  return `${dateString((micros - time) / MICROS_PER_DAY)}T${timeString(time)}`;
}
