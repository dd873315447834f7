// Values in the binary format of COPY: a 32-bit length, or -1 for null, and then big-endian bytes.
// Each function writes one value at `at`, and gives the place after it.
import type { ValueType } from '../../expression/value.ts';

export const INT2 = 0;
export const INT4 = 1;
export const INT8 = 2;
export const NUMERIC = 3;
export const TEXT = 4;
export const BOOL = 5;
export const DATE = 6;
export const TIMESTAMP = 7;
export type Encoding = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7;

/** PostgreSQL counts from 2000-01-01. */
export const EPOCH_DAYS = 10_957;
export const EPOCH_MICROS = EPOCH_DAYS * 86_400_000_000;

const ENCODINGS: Readonly<Record<ValueType['kind'], Readonly<Record<string, Encoding>>>> = {
  integer: { int2: INT2, int4: INT4, int8: INT8, numeric: NUMERIC },
  decimal: { numeric: NUMERIC },
  text: { text: TEXT, varchar: TEXT, bpchar: TEXT },
  null: { text: TEXT },
  flag: { bool: BOOL },
  date: { date: DATE },
  time: { time: INT8 },
  // Sessions run in UTC, so the two agree.
  timestamp: { timestamp: TIMESTAMP, timestamptz: TIMESTAMP },
};

/** Null where values of this kind cannot be sent as that type. */
export function encodingFor(kind: ValueType['kind'], typeName: string): Encoding | null {
  return ENCODINGS[kind][typeName] ?? null;
}

/** The most that a value takes, unless it is text or past 2^53. */
export const SMALL_BYTES = 32;
const TWO_TO_32 = 2 ** 32;
const NEGATIVE = 0x4000;
const POWERS = [1, 10, 100, 1000, 10_000];
const groups = new Int32Array(6);

export function writeInt8(view: DataView, at: number, value: number): number {
  view.setInt32(at, 8);
  view.setInt32(at + 4, Math.floor(value / TWO_TO_32));
  // `setInt32` keeps the low 32 bits.
  view.setInt32(at + 8, value);
  return at + 12;
}

/** A numeric is its digits in groups of four, counted from the point. The server drops zeros at either end. */
export function writeNumeric(view: DataView, at: number, units: number, scale: number): number {
  const padding = -scale & 3;
  let rest = Math.abs(units);
  let count = 0;
  // The last group is filled out apart from the others, since the whole number filled out could pass 2^53.
  for (let divisor = POWERS[4 - padding]!, factor = POWERS[padding]!; rest > 0; divisor = 10_000, factor = 1) {
    const higher = Math.floor(rest / divisor);
    groups[count++] = (rest - higher * divisor) * factor;
    rest = higher;
  }
  at = writeNumericHead(view, at, count, units < 0, scale);
  for (; count > 0; at += 2) view.setInt16(at, groups[--count]!);
  return at;
}

export function writeWideNumeric(view: DataView, at: number, units: bigint, scale: number): number {
  const digits = String(units < 0n ? -units : units) + '0'.repeat(-scale & 3);
  const count = Math.ceil(digits.length / 4);
  const whole = digits.padStart(4 * count, '0');
  at = writeNumericHead(view, at, count, units < 0n, scale);
  for (let from = 0; from < whole.length; from += 4, at += 2) view.setInt16(at, Number(whole.slice(from, from + 4)));
  return at;
}

function writeNumericHead(view: DataView, at: number, count: number, negative: boolean, scale: number): number {
  view.setInt32(at, 8 + 2 * count);
  view.setInt16(at + 4, count);
  view.setInt16(at + 6, count - 1 - ((scale + 3) >> 2));
  view.setInt16(at + 8, negative ? NEGATIVE : 0);
  view.setInt16(at + 10, scale);
  return at + 12;
}
