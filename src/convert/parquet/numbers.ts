// A slice of a column of any kind but text.
import { type Batch, HEAP, type Rows, VALUE, wideNumber } from '../../codec/batch.ts';
import type { Room } from '../../codec/step.ts';
import { Coder } from './codes.ts';
import type { Gathered } from './gathered.ts';
import { FLAG, putNumber, putWide } from './plain.ts';
import { codesOf, markNulls, openSlice, type Slice } from './slice.ts';

const coder = new Coder();

function putPlain(out: DataView, start: number, values: Float64Array, count: number, width: number): number {
  for (let at = 0; at < count; at++) putNumber(out, start + at * width, values[at]!, width);
  return start + count * width;
}

function encode(room: Room, slice: Slice, gathered: Gathered, width: number): void {
  const { values, count } = gathered;
  const codes = codesOf(room, slice, count);
  slice.values = count;
  slice.least = gathered.least;
  slice.most = gathered.most;
  if (width === FLAG) {
    // A flag is its own code.
    for (let at = 0; at < count; at++) codes[at] = values[at]!;
    return;
  }
  slice.entries = coder.code(gathered, codes);
  slice.end = putPlain(
    room.view,
    slice.plain,
    slice.entries > 0 ? coder.entries : values,
    slice.entries || count,
    width,
  );
}

function encodeWide(room: Room, slice: Slice, batch: Batch, rows: Rows, first: number, width: number): void {
  for (let cell = first; cell < rows.count * rows.stride; cell += rows.stride) {
    if (rows.states[cell]! > HEAP) continue;
    const value = rows.states[cell] === VALUE ? rows.numbers[cell]! : wideNumber(batch, rows, cell);
    slice.end =
      typeof value === 'number'
        ? putNumber(room.view, slice.end, value, width)
        : putWide(room.view, slice.end, value, width);
    if (slice.values === 0 || value < slice.least) slice.least = value;
    if (slice.values === 0 || value > slice.most) slice.most = value;
    slice.values++;
  }
}

/** A column of some rows, with its numbers already gathered. */
export interface NumberColumn {
  readonly cell: number;
  readonly width: number;
  readonly gathered: Gathered;
}

export function numberSlice(room: Room, after: number, batch: Batch, rows: Rows, column: NumberColumn): Slice {
  const { cell, width, gathered } = column;
  const slice = openSlice(room, after, rows.count, Math.max(width, 0) * rows.count);
  if (gathered.wide) encodeWide(room, slice, batch, rows, cell, width);
  else encode(room, slice, gathered, width);
  markNulls(room, slice, rows, cell);
  return slice;
}
