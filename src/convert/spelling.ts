// Values in their plain form, put straight into bytes. Each function gives the place after what it wrote, and may
// spoil three bytes from there on. The forms are those of `valueText`, and a property test holds the two together.
import { QUADS } from '../codec/types/digits.ts';
import { civil, MICROS_PER_DAY } from '../expression/calendar.ts';

const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const TIME_MARK = 0x54;

const POWERS = Float64Array.from({ length: 39 }, (_, exponent) => Number(`1e${exponent}`));

/** The last `width` digits, up to four, of a number below 10,000. */
function putQuad(out: DataView, at: number, value: number, width: number): number {
  out.setInt32(at, QUADS[value]! >> (32 - 8 * width), true);
  return at + width;
}

const putSmall = (out: DataView, at: number, value: number): number =>
  putQuad(out, at, value, value < 100 ? (value < 10 ? 1 : 2) : value < 1000 ? 3 : 4);

/** Below 10^8, so that all its arithmetic stays in integers. */
function putMiddling(out: DataView, at: number, value: number): number {
  const high = (value / 10_000) | 0;
  return putQuad(out, putSmall(out, at, high), value - high * 10_000, 4);
}

function putLarge(out: DataView, at: number, value: number): number {
  const high = Math.floor(value / 1e8);
  return putPadded(out, putInteger(out, at, high), value - high * 1e8, 8);
}

function putPadded(out: DataView, at: number, value: number, width: number): number {
  if (width <= 4) return putQuad(out, at, value | 0, width);
  const high = Math.floor(value / 1e4);
  return putQuad(out, putPadded(out, at, high, width - 4), (value - high * 1e4) | 0, 4);
}

function putByte(out: DataView, at: number, byte: number): number {
  out.setUint8(at, byte);
  return at + 1;
}

/** `value` is a safe integer. */
export function putInteger(out: DataView, at: number, value: number): number {
  if (value >= 0 && value < 1e4) return putSmall(out, at, value | 0);
  const start = value < 0 ? putByte(out, at, MINUS) : at;
  const size = Math.abs(value);
  if (size >= 1e8) return putLarge(out, start, size);
  return size < 1e4 ? putSmall(out, start, size | 0) : putMiddling(out, start, size | 0);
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
  const hours = (minutes / 60) | 0;
  const pair = QUADS[minutes - 60 * hours]! >> 16;
  out.setInt32(at, (QUADS[hours]! >> 16) | (COLON << 16) | (pair << 24), true);
  out.setInt32(at + 4, (pair >> 8) | (COLON << 8) | (QUADS[seconds - 60 * minutes]! & 0xffff0000), true);
  const fraction = (micros - seconds * 1e6) | 0;
  if (fraction === 0) return at + 8;
  const millis = (fraction / 1000) | 0;
  out.setInt32(at + 8, POINT | (QUADS[millis]! & 0xffffff00), true);
  let end = fraction === 1000 * millis ? at + 12 : putQuad(out, at + 12, fraction - 1000 * millis, 3);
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
