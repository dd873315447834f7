// Numbers as mainframes hold them.
import type { Spelling } from '../../contract/model.ts';
import { absolute, type Exact, exact, negate } from '../../expression/exact.ts';

/** A last digit with its sign: ten positive, then ten negative. In EBCDIC these are the zones C and D. */
export const OVERPUNCH = '{ABCDEFGHI}JKLMNOPQR';

function readPacked(bytes: Buffer, start: number, end: number): Exact | undefined {
  const sign = bytes[end - 1]! & 15;
  let value = 0;
  for (let at = start; at < end; at++) {
    const high = bytes[at]! >> 4;
    const low = bytes[at]! & 15;
    if (high > 9 || low > 9 !== (at === end - 1)) return undefined;
    value = at === end - 1 ? value * 10 + high : value * 100 + high * 10 + low;
  }
  const whole = value <= Number.MAX_SAFE_INTEGER ? value : BigInt(bytes.toString('hex', start, end).slice(0, -1));
  return sign === 0xd || sign === 0xb ? negate(whole) : whole;
}

/** Undefined if the bytes are not packed digits and a sign. */
export function readRawNumber(
  bytes: Buffer,
  start: number,
  end: number,
  usage: Spelling['usage'],
  signed: boolean,
): Exact | undefined {
  if (usage === 'packed') return readPacked(bytes, start, end);
  const first = usage === 'binary' ? start : end - 1;
  const step = usage === 'binary' ? 1 : -1;
  let value = signed ? (bytes[first]! << 24) >> 24 : bytes[first]!;
  for (let i = 1; i < end - start; i++) value = value * 256 + bytes[first + i * step]!;
  if (Math.abs(value) < 2 ** 52) return value;
  const ordered = Buffer.from(bytes.subarray(start, end));
  const unsigned = BigInt(`0x${(step === 1 ? ordered : ordered.reverse()).toString('hex')}`);
  return exact(signed ? BigInt.asIntN(8 * (end - start), unsigned) : unsigned);
}

/** Undefined if the value needs more than `width` bytes. */
export function rawNumberBytes(value: Exact, width: number, { usage, sign }: Spelling): Buffer | undefined {
  if (usage === 'packed') {
    const nibbles = `${absolute(value)}${sign === 'none' ? 'f' : value < 0 ? 'd' : 'c'}`;
    return nibbles.length > 2 * width ? undefined : Buffer.from(nibbles.padStart(2 * width, '0'), 'hex');
  }
  const whole = BigInt(value);
  const unsigned = BigInt.asUintN(8 * width, whole);
  if ((sign === 'none' ? unsigned : BigInt.asIntN(8 * width, whole)) !== whole) return undefined;
  const bytes = Buffer.from(unsigned.toString(16).padStart(2 * width, '0'), 'hex');
  return usage === 'binary' ? bytes : bytes.reverse();
}
