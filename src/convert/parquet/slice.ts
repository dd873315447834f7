import { HEAP, type Rows } from '../../codec/batch.ts';
import type { Room } from '../../codec/step.ts';
import type { Exact } from '../../expression/exact.ts';

/**
 * One column of one batch, in a room. From `start` it has two bytes a row for its values' codes, and then a byte a row,
 * which is 0 for null and is set only if some row is null.
 * From `plain` up to `end` are the entries that the codes stand for, or else the values themselves.
 */
export interface Slice {
  readonly start: number;
  readonly plain: number;
  end: number;
  /** How many of its rows are not null. */
  values: number;
  /** 0 where the values are plain. With one entry, no codes are set. */
  entries: number;
  /** For text, the place of that value among the plain ones. */
  least: Exact;
  most: Exact;
}

/** Makes room for a slice whose plain part takes at most `bytes`. */
export function openSlice(room: Room, after: number, rows: number, bytes: number): Slice {
  const start = after + (after & 1);
  const plain = start + 3 * rows;
  room.reserve(after, plain - after + bytes);
  return { start, plain, end: plain, values: 0, entries: 0, least: 0, most: 0 };
}

export const codesOf = (room: Room, { start }: Slice, rows: number): Uint16Array =>
  new Uint16Array(room.view.buffer, start, rows);

export const levelsOf = (room: Room, { start }: Slice, rows: number): Uint8Array =>
  new Uint8Array(room.view.buffer, start + 2 * rows, rows);

/** Call it once the slice has its count of values. */
export function markNulls(room: Room, slice: Slice, { count, stride, states }: Rows, first: number): void {
  if (slice.values === count) return;
  const levels = levelsOf(room, slice, count);
  for (let row = 0, cell = first; row < count; row++, cell += stride) levels[row] = states[cell]! <= HEAP ? 1 : 0;
}

export const MOST_ENTRIES = 1 << 14;
