// Text that is not plain ASCII, checked and converted without making a string.
import { isUtf8 } from 'node:buffer';
import type { Charset } from '../../contract/charset.ts';

/** The length of the UTF-8 sequence at `at`, whose first byte is 128 or more; or 0 if it is not valid. */
export function sequenceLength(b: Buffer, at: number): number {
  const first = b[at]!;
  const second = b[at + 1]!;
  if (first < 0xc2 || first > 0xf4 || (second & 0xc0) !== 0x80) return 0;
  if (first < 0xe0) return 2;
  if ((b[at + 2]! & 0xc0) !== 0x80 || (first === 0xe0 && second < 0xa0) || (first === 0xed && second > 0x9f)) return 0;
  if (first < 0xf0) return 3;
  return (b[at + 3]! & 0xc0) !== 0x80 || (first === 0xf0 && second < 0x90) || (first === 0xf4 && second > 0x8f) ? 0 : 4;
}

/** How many of a word's four bytes go on with a character of UTF-8. */
export const continuationsIn = (word: number): number =>
  Math.imul(((word & ~(word << 1)) >>> 7) & 0x01010101, 0x01010101) >>> 24;

/** From here on, asking Node whether text is valid costs less than a loop over it. */
const LONG_BYTES = 48;

/** As `countCharacters`, but four bytes at a time. It also gives -1 where any character starts as U+FFFD does. */
function countLongText(b: Buffer, from: number, to: number): number {
  const view = new DataView(b.buffer, b.byteOffset + from, to - from);
  let continuations = 0;
  let doubts = 0;
  for (let at = 0; at < to - from; at += 4) {
    const back = Math.max(at + 4 - (to - from), 0);
    const word = view.getInt32(at - back, true);
    const unlike = word ^ 0xefefefef;
    doubts |= ((word - 0x20202020) & ~word) | ((unlike - 0x01010101) & ~unlike);
    continuations += continuationsIn(word >>> (8 * back));
  }
  const isSound = (doubts & 0x80808080) === 0 && isUtf8(new Uint8Array(b.buffer, b.byteOffset + from, to - from));
  return isSound ? to - from - continuations : -1;
}

/** The characters in valid UTF-8 that has no control and no replacement character; otherwise -1. */
export function countCharacters(b: Buffer, from: number, to: number): number {
  let count = to - from < LONG_BYTES ? -1 : countLongText(b, from, to);
  if (count >= 0) return count;
  let at = from;
  for (count = 0; at < to; count++) {
    const byte = b[at]!;
    const length = byte < 128 ? Number(byte >= 32) : sequenceLength(b, at);
    if (length === 0 || (byte === 0xef && b[at + 1] === 0xbf && b[at + 2]! >= 0xbd)) return -1;
    at += length;
  }
  return at === to ? count : -1;
}

/** For a single-byte encoding, each byte's code point; 0 for a control or a gap. */
export function codePoints(charset: Charset): Uint16Array {
  return Uint16Array.from({ length: 256 }, (_, byte) => {
    const point = charset.decode(Buffer.of(byte))?.charCodeAt(0) ?? 0;
    return point < 32 ? 0 : point;
  });
}

/** Writes single-byte text as UTF-8, and gives where it ends; or -1 at a control or a gap. */
export function transcode(
  points: Uint16Array,
  b: Buffer,
  from: number,
  to: number,
  out: Buffer,
  start: number,
): number {
  let o = start;
  for (let at = from; at < to; at++) {
    const point = points[b[at]!]!;
    if (point === 0) return -1;
    if (point >= 0x800) {
      out[o++] = 0xe0 | (point >> 12);
      out[o++] = 0x80 | ((point >> 6) & 63);
    } else if (point >= 0x80) {
      out[o++] = 0xc0 | (point >> 6);
    }
    out[o++] = point < 0x80 ? point : 0x80 | (point & 63);
  }
  return o;
}

/**
 * Whether bytes declared as European single-byte text are really UTF-8, which would read as Ã© for é.
 * A short run can be both, as É’ is, so it counts only where it starts as Western words never do.
 */
export function isMislabelledUtf8(points: Uint16Array, b: Buffer, from: number, to: number): boolean {
  const western = points[0xc3] === 0xc3 || points[0xc3] === 0x102;
  const cyrillicOrGreek = points[0xc3] === 0x413 || points[0xc3] === 0x393;
  if ((!western && !cyrillicOrGreek) || countCharacters(b, from, to) < 0) return false;
  let telling = false;
  for (let at = from, run = 0; at < to; at++) {
    const byte = b[at]!;
    run = byte > 127 ? run + 1 : 0;
    telling ||= run > 3 || (western && ((byte >= 0xc2 && byte <= 0xc5) || byte >= 0xe0));
  }
  return telling;
}
