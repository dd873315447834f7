// Values in their plain form, put straight into bytes. Each function gives the place after what it wrote.
// The forms are those of `valueText`, and a property test holds the two together.
import { civil, MICROS_PER_DAY } from '../expression/calendar.ts';

const ZERO = 0x30;
const MINUS = 0x2d;
const POINT = 0x2e;
const COLON = 0x3a;
const TIME_MARK = 0x54;

/** Fills `width` bytes with a 31-bit number, so that all its arithmetic stays in integers. */
function putDigits(out: Uint8Array, at: number, value: number, width: number): number {
  let rest = value | 0;
  for (let place = at + width - 1; place >= at; place--) {
    const tens = (rest / 10) | 0;
    out[place] = ZERO + rest - tens * 10;
    rest = tens;
  }
  return at + width;
}

function digitCount(value: number): number {
  if (value < 1e4) return value < 100 ? (value < 10 ? 1 : 2) : value < 1000 ? 3 : 4;
  return value < 1e6 ? (value < 1e5 ? 5 : 6) : value < 1e8 ? (value < 1e7 ? 7 : 8) : 9;
}

function putWhole(out: Uint8Array, at: number, value: number, leastDigits: number): number {
  if (value < 1e9) return putDigits(out, at, value, Math.max(digitCount(value), leastDigits));
  const low = value % 1e9;
  return putDigits(out, putWhole(out, at, (value - low) / 1e9, leastDigits - 9), low, 9);
}

/** `units` counts the smallest unit at this scale, and is a safe integer. */
export function putNumber(out: Uint8Array, at: number, units: number, scale: number): number {
  if (units < 0) out[at] = MINUS;
  const end = putWhole(out, units < 0 ? at + 1 : at, Math.abs(units), scale + 1);
  if (scale === 0) return end;
  for (let place = end; place > end - scale; place--) out[place] = out[place - 1]!;
  out[end - scale] = POINT;
  return end + 1;
}

export function putDate(out: Uint8Array, at: number, day: number): number {
  const digits = civil(day);
  putDigits(out, at, digits / 10_000, 4);
  out[at + 4] = MINUS;
  putDigits(out, at + 5, digits / 100, 2);
  out[at + 7] = MINUS;
  return putDigits(out, at + 8, digits, 2);
}

export function putTime(out: Uint8Array, at: number, micros: number): number {
  const seconds = (micros / 1e6) | 0;
  putDigits(out, at, seconds / 3600, 2);
  out[at + 2] = COLON;
  putDigits(out, at + 3, ((seconds / 60) | 0) % 60, 2);
  out[at + 5] = COLON;
  putDigits(out, at + 6, seconds % 60, 2);
  let fraction = (micros - seconds * 1e6) | 0;
  if (fraction === 0) return at + 8;
  out[at + 8] = POINT;
  let end = at + 9;
  while (fraction > 0) {
    const digit = (fraction / 100_000) | 0;
    out[end++] = ZERO + digit;
    fraction = (fraction - digit * 100_000) * 10;
  }
  return end;
}

export function putTimestamp(out: Uint8Array, at: number, micros: number): number {
  const remainder = micros % MICROS_PER_DAY;
  const day = (micros - remainder) / MICROS_PER_DAY;
  putDate(out, at, remainder < 0 ? day - 1 : day);
  out[at + 10] = TIME_MARK;
  return putTime(out, at + 11, remainder < 0 ? remainder + MICROS_PER_DAY : remainder);
}

export function putAscii(out: Uint8Array, at: number, text: string): number {
  for (let index = 0; index < text.length; index++) out[at + index] = text.charCodeAt(index);
  return at + text.length;
}
