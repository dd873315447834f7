// Cells as strings, for rules. Codes repeat, so short ones come from a small cache, and no string is made.
import { type Exact, parseDecimal } from '../expression/exact.ts';
import { type Batch, HEAP, type Rows, VALUE, viewOf } from './batch.ts';

/** The longest text that is cached: four words. */
const SHORT = 16;
const SLOT_BITS = 12;
/** A slot's length and words, and then how often it was met. */
const KEY = 6;
/** Interning costs as much as some hundreds of comparisons save. */
const REPEATS_TO_INTERN = 1000;

const recent: string[] = Array(1 << SLOT_BITS).fill('');
const keys = new Int32Array(KEY << SLOT_BITS);
/** By length, the bytes of each word that the text has. */
const masks = Int32Array.from({ length: 4 * (SHORT + 1) }, (_, at) => {
  const own = (at >> 2) - 4 * (at & 3);
  return 256 ** Math.min(Math.max(own, 0), 4) - 1;
});
const codesOfLength = Array.from({ length: SHORT + 1 }, (_, length) => Array<number>(length).fill(0));
const last = { source: Buffer.alloc(0) as Buffer, view: viewOf(Buffer.alloc(0)) };

/** `toString` leaves JavaScript, which costs more than a short loop. */
function shortAscii(source: Buffer, start: number, length: number): string {
  const codes = codesOfLength[length]!;
  for (let i = 0; i < length; i++) codes[i] = source[start + i]!;
  return String.fromCharCode(...codes);
}

export function textOf(source: Buffer, start: number, end: number): string {
  const length = end - start;
  if (length > SHORT || start + SHORT > source.length) return source.toString('utf8', start, end);
  if (source !== last.source) [last.source, last.view] = [source, viewOf(source)];
  const { view } = last;
  const a = view.getInt32(start, true) & masks[4 * length]!;
  const b = view.getInt32(start + 4, true) & masks[4 * length + 1]!;
  const c = length > 8 ? view.getInt32(start + 8, true) & masks[4 * length + 2]! : 0;
  const d = length > 12 ? view.getInt32(start + 12, true) & masks[4 * length + 3]! : 0;
  const mixed = a ^ Math.imul(b, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35) ^ Math.imul(d, 0x27d4eb2f);
  const slot = Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> (32 - SLOT_BITS);
  const at = slot * KEY;
  if (
    ((keys[at]! ^ length) | (keys[at + 1]! ^ a) | (keys[at + 2]! ^ b) | (keys[at + 3]! ^ c) | (keys[at + 4]! ^ d)) !==
    0
  ) {
    keys[at] = length;
    keys[at + 1] = a;
    keys[at + 2] = b;
    keys[at + 3] = c;
    keys[at + 4] = d;
    keys[at + 5] = 0;
    const ascii = ((a | b | c | d) & 0x80808080) === 0;
    recent[slot] = ascii ? shortAscii(source, start, length) : source.toString('utf8', start, end);
  } else if (keys[at + 5]! < REPEATS_TO_INTERN && ++keys[at + 5]! === REPEATS_TO_INTERN) {
    // A key is interned, so a rule compares it with its own text by address.
    recent[slot] = Object.keys({ [recent[slot]!]: true })[0]!;
  }
  return recent[slot]!;
}

export function textIn(batch: Batch, rows: Rows, at: number, state: number): string {
  return textOf(state === VALUE ? batch.bytes : batch.heap, rows.spans[2 * at]!, rows.spans[2 * at + 1]!);
}

export function wideIn(batch: Batch, rows: Rows, at: number): Exact {
  return parseDecimal(textIn(batch, rows, at, HEAP), 0)!;
}
