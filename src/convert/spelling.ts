// Values in their plain form, put straight into bytes. Each function gives the place after what it wrote, and may
// spoil three bytes from there on. The forms are those of `valueText`, and a property test holds the two together.
import { civil, MICROS_PER_DAY } from '../expression/calendar.ts';

const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const TIME_MARK = 0x54;

/** The four digits of each number below 10,000, the first in the lowest byte. */
const QUADS = new Int32Array(10_000);
for (let value = 0; value < 100; value++) QUADS[value] = 0x30303030 | ((value / 10) << 16) | ((value % 10) << 24);
for (let value = 100; value < QUADS.length; value++)
  QUADS[value] = (QUADS[(value / 100) | 0]! >> 16) | QUADS[value % 100]!;

const POWERS = Float64Array.from({ length: 39 }, (_, exponent) => Number(`1e${exponent}`));

/** The last `width` digits, up to four, of a number below 10,000. */
function putQuad(out: DataView, at: number, value: number, width: number): number {
  out.setInt32(at, QUADS[value | 0]! >> (32 - 8 * width), true);
  return at + width;
}

const putSmall = (out: DataView, at: number, value: number): number =>
  putQuad(out, at, value, value < 100 ? (value < 10 ? 1 : 2) : value < 1000 ? 3 : 4);

function putLarge(out: DataView, at: number, value: number): number {
  const high = Math.floor(value / 1e4);
  return putQuad(out, high < 1e4 ? putSmall(out, at, high) : putLarge(out, at, high), value - high * 1e4, 4);
}

function putPadded(out: DataView, at: number, value: number, width: number): number {
  if (width <= 4) return putQuad(out, at, value, width);
  const high = Math.floor(value / 1e4);
  return putQuad(out, putPadded(out, at, high, width - 4), value - high * 1e4, 4);
}

function putByte(out: DataView, at: number, byte: number): number {
  out.setUint8(at, byte);
  return at + 1;
}

/** `value` is a safe integer. */
export function putInteger(out: DataView, at: number, value: number): number {
  const start = value < 0 ? putByte(out, at, MINUS) : at;
  const size = Math.abs(value);
  return size < 1e4 ? putSmall(out, start, size) : putLarge(out, start, size);
}

/** `units` counts the smallest unit at this scale, and is a safe integer. */
export function putDecimal(out: DataView, at: number, units: number, scale: number): number {
  const size = Math.abs(units);
  const whole = Math.floor(size / POWERS[scale]!);
  const end = putInteger(out, units < 0 ? putByte(out, at, MINUS) : at, whole);
  return scale === 0 ? end : putPadded(out, putByte(out, end, POINT), size - whole * POWERS[scale]!, scale);
}

/** Neighbouring records mostly have one date, so the last is kept, as its year and its month with its day. */
const lastDate = Int32Array.of(0, QUADS[1970]!, QUADS[101]!);

export function putDate(out: DataView, at: number, day: number): number {
  if (day !== lastDate[0]) {
    const digits = civil(day);
    lastDate[0] = day;
    lastDate[1] = QUADS[(digits / 10_000) | 0]!;
    lastDate[2] = QUADS[digits % 10_000]!;
  }
  out.setInt32(at, lastDate[1]!, true);
  out.setInt32(at + 4, MINUS | ((lastDate[2]! & 0xffff) << 8) | (MINUS << 24), true);
  out.setInt16(at + 8, lastDate[2]! >> 16, true);
  return at + 10;
}

export function putTime(out: DataView, at: number, micros: number): number {
  const seconds = (micros / 1e6) | 0;
  const minutes = (seconds / 60) | 0;
  putByte(out, putQuad(out, at, minutes / 60, 2), COLON);
  putByte(out, putQuad(out, at + 3, minutes % 60, 2), COLON);
  putQuad(out, at + 6, seconds % 60, 2);
  const fraction = (micros - seconds * 1e6) | 0;
  if (fraction === 0) return at + 8;
  putQuad(out, putByte(out, at + 8, POINT), fraction / 1000, 3);
  let end = fraction % 1000 === 0 ? at + 12 : putQuad(out, at + 12, fraction % 1000, 3);
  while (out.getUint8(end - 1) === ZERO) end--;
  return end;
}

export function putTimestamp(out: DataView, at: number, micros: number): number {
  const remainder = micros % MICROS_PER_DAY;
  const day = (micros - remainder) / MICROS_PER_DAY;
  putByte(out, putDate(out, at, remainder < 0 ? day - 1 : day), TIME_MARK);
  return putTime(out, at + 11, remainder < 0 ? remainder + MICROS_PER_DAY : remainder);
}

/** Each takes the scale after the value. */
export const SPELLERS = {
  integer: putInteger,
  decimal: putDecimal,
  date: putDate,
  time: putTime,
  timestamp: putTimestamp,
};

export function putAscii(out: DataView, at: number, text: string): number {
  for (let index = 0; index < text.length; index++) out.setUint8(at + index, text.charCodeAt(index));
  return at + text.length;
}
