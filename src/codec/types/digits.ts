// Digits are written four at a time from a table. No byte outside the digits' own is touched.
import { type Code, js, nothing } from '../../expression/code.ts';

/** The ASCII of 0000 to 9999, first digit lowest. */
export const QUADS = new Int32Array(10_000);
for (let n = 0; n < QUADS.length; n++)
  QUADS[n] = n === 0 ? 0x30303030 : (QUADS[(n / 10) | 0]! >>> 8) | ((48 + (n % 10)) << 24);

const POWERS = Float64Array.from({ length: 17 }, (_, exponent) => 10 ** exponent);

/** For a whole number below 10^16. */
export function digitCount(value: number): number {
  if (value < 1e4) return (1 + +(value >= 10) + +(value >= 100) + +(value >= 1000)) | 0;
  let count = value < 1e8 ? 5 : 9;
  while (value >= POWERS[count]!) count++;
  return count;
}

/** Writes a number that has no more than `count` digits, so that it ends before `end`. */
export function putDigits(view: DataView, end: number, count: number, value: number): void {
  const start = end - count;
  let at = end;
  let left = value;
  for (; at - start >= 4; at -= 4) {
    const rest = left < 2 ** 31 ? ((left | 0) / 10_000) | 0 : Math.floor(left / 1e4);
    view.setInt32(at - 4, QUADS[(left - rest * 1e4) | 0]!, true);
    left = rest;
  }
  for (let quad = QUADS[left | 0]!; at > start; quad <<= 8) view.setUint8(--at, quad >>> 24);
}

/** Code that writes these bytes in `view`, at `offset` from `o`. */
export function bytesAt(offset: number, bytes: Buffer): Code {
  const stores: Code[] = [];
  for (let at = 0; at < bytes.length; ) {
    const size = bytes.length >= 4 ? 4 : bytes.length - at >= 2 ? 2 : 1;
    const start = Math.min(at, bytes.length - size);
    const store = { 1: js`setInt8`, 2: js`setInt16`, 4: js`setInt32` }[size];
    stores.push(js`view.${store}(o + ${offset + start}, ${bytes.readIntLE(start, size)}, true);`);
    at += size;
  }
  return js`${stores}`;
}

/** Code that divides a whole number from 0, in a variable. One that fits 32 bits takes a multiplication and a shift. */
export const quotient = (value: Code, divisor: number): Code =>
  js`(${value} < ${2 ** 31} ? (${value} | 0) / ${divisor} | 0 : Math.floor(${value} / ${divisor}))`;

/** `value` is a 32-bit integer of up to eight digits. */
function shortDigitsAt(offset: number, count: number, value: Code): Code {
  if (count > 4)
    return js`{ const all = ${value}, front = (all / 10000) | 0;
      ${shortDigitsAt(offset, count - 4, js`front`)} ${shortDigitsAt(offset + count - 4, 4, js`all - front * 10000`)} }`;
  if (count === 4) return js`view.setInt32(o + ${offset}, ${QUADS}[${value}], true);`;
  return js`{ const quad = ${QUADS}[${value}];
    ${count % 2 ? js`view.setUint8(o + ${offset}, quad >>> ${32 - 8 * count});` : nothing}
    ${count > 1 ? js`view.setUint16(o + ${offset + count - 2}, quad >>> 16, true);` : nothing} }`;
}

/** Code that writes exactly `count` digits in `view`, at `offset` from `o`. The value must fit, and be below 10^15. */
export function digitsAt(offset: number, count: number, value: Code): Code {
  if (count <= 8) return shortDigitsAt(offset, count, js`(${value}) | 0`);
  const zeros = Math.max(count - 16, 0);
  return js`{ const long = ${value}, high = ${quotient(js`long`, 1e8)}; ${bytesAt(offset, Buffer.alloc(zeros, '0'))}
    ${shortDigitsAt(offset + zeros, count - zeros - 8, js`high | 0`)}
    ${shortDigitsAt(offset + count - 8, 8, js`(long - high * 1e8) | 0`)} }`;
}
