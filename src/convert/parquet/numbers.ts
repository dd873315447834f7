// A slice of a column of any kind but text.
import { type Batch, HEAP, type Rows, VALUE, wideNumber } from '../../codec/batch.ts';
import type { Room } from '../../codec/step.ts';
import { type Lineage, lineageValue, type Table } from '../table.ts';
import { FLAG, putNumber, putWide } from './plain.ts';
import { codesOf, isTooVaried, levelsOf, MOST_ENTRIES, openSlice, type Slice } from './slice.ts';

const SLOT_BITS = Math.log2(2 * MOST_ENTRIES);
/** Each entry's code plus one, or 0. */
const slots = new Uint16Array(1 << SLOT_BITS);
const entries = new Float64Array(MOST_ENTRIES);
const entrySlots = new Uint16Array(MOST_ENTRIES);
let gathered = new Float64Array(0);

function roomFor(count: number): Float64Array {
  if (gathered.length < count) gathered = new Float64Array(2 * count);
  return gathered;
}

/** Gives how many entries it made, or 0 if the values are too varied. */
function giveCodes(values: Float64Array, count: number, codes: Uint16Array): number {
  let made = 0;
  let at = 0;
  for (; at < count; at++) {
    const value = values[at]!;
    let slot = Math.imul(value ^ (value / 2 ** 32), 0x9e3779b1) >>> (32 - SLOT_BITS);
    while (slots[slot] !== 0 && entries[slots[slot]! - 1] !== value) slot = (slot + 1) & (slots.length - 1);
    if (slots[slot] === 0) {
      if (isTooVaried(made, at, count)) break;
      entries[made] = value;
      entrySlots[made] = slot;
      slots[slot] = ++made;
    }
    codes[at] = slots[slot]! - 1;
  }
  for (let code = 0; code < made; code++) slots[entrySlots[code]!] = 0;
  return at < count ? 0 : made;
}

function putPlain(out: DataView, slice: Slice, values: Float64Array, count: number, width: number): void {
  let least = Number.POSITIVE_INFINITY;
  let most = Number.NEGATIVE_INFINITY;
  let end = slice.plain;
  for (let at = 0; at < count; at++) {
    const value = values[at]!;
    if (value < least) least = value;
    if (value > most) most = value;
    if (width !== FLAG) end = putNumber(out, end, value, width);
  }
  slice.least = least;
  slice.most = most;
  slice.end = end;
}

function encode(room: Room, slice: Slice, values: Float64Array, count: number, width: number): Slice {
  const codes = codesOf(room, slice, count);
  // A flag is its own code.
  if (width === FLAG) for (let at = 0; at < count; at++) codes[at] = values[at]!;
  const made = width === FLAG ? 0 : giveCodes(values, count, codes);
  slice.values = count;
  slice.coded = made > 0;
  putPlain(room.view, slice, made > 0 ? entries : values, made || count, width);
  return slice;
}

/** For a batch in which the column has a number past 2^53. */
function encodeWide(room: Room, slice: Slice, batch: Batch, rows: Rows, first: number, width: number): Slice {
  const levels = levelsOf(room, slice, rows.count);
  for (let row = 0, cell = first; row < rows.count; row++, cell += rows.stride) {
    levels[row] = Number(rows.states[cell]! <= HEAP);
    if (!levels[row]) continue;
    const value = rows.states[cell] === VALUE ? rows.numbers[cell]! : wideNumber(batch, rows, cell);
    slice.end = (typeof value === 'number' ? putNumber : putWide)(room.view, slice.end, value as never, width);
    if (slice.values === 0 || value < slice.least) slice.least = value;
    if (slice.values === 0 || value > slice.most) slice.most = value;
    slice.values++;
  }
  return slice;
}

export function numberSlice(room: Room, after: number, batch: Batch, rows: Rows, first: number, width: number): Slice {
  const { count, stride, states, numbers } = rows;
  const slice = openSlice(room, after, count, Math.max(width, 0) * count);
  const levels = levelsOf(room, slice, count);
  const values = roomFor(count);
  let present = 0;
  for (let row = 0, cell = first; row < count; row++, cell += stride) {
    const state = states[cell]!;
    if (state === HEAP) return encodeWide(room, slice, batch, rows, first, width);
    levels[row] = state === VALUE ? 1 : 0;
    if (state === VALUE) values[present++] = numbers[cell]!;
  }
  return encode(room, slice, values, present, width);
}

export function lineageSlice(room: Room, after: number, batch: Batch, table: Table, lineage: Lineage): Slice {
  const { count, records } = batch.rows[table.types[0]!]!;
  const slice = openSlice(room, after, count, 8 * count);
  const levels = levelsOf(room, slice, count);
  const values = roomFor(count);
  let present = 0;
  for (let row = 0; row < count; row++) {
    const value = lineageValue(table, batch, records[row]!, lineage);
    levels[row] = value > 0 ? 1 : 0;
    if (value > 0) values[present++] = value;
  }
  return encode(room, slice, values, present, 8);
}
