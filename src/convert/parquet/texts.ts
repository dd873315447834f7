// A slice of a column of text.
import { type Batch, HEAP, type Rows, VALUE } from '../../codec/batch.ts';
import type { Room } from '../../codec/step.ts';
import { Dictionary } from './dictionary.ts';
import { copy, endOf, putText, TEXT } from './plain.ts';
import { codesOf, isTooVaried, levelsOf, openSlice, type Slice } from './slice.ts';

const dictionary = new Dictionary(TEXT);

/** A batch's bytes and its heap, by the state of a cell that lies in them. */
type Sources = readonly DataView[];

/** Whether the plain text at one place sorts before that at another. */
function isBefore(view: DataView, one: number, other: number): boolean {
  const length = view.getInt32(one, true);
  const otherLength = view.getInt32(other, true);
  const shared = 4 + Math.min(length, otherLength);
  let at = 4;
  while (at + 4 <= shared && view.getInt32(one + at, true) === view.getInt32(other + at, true)) at += 4;
  while (at < shared && view.getUint8(one + at) === view.getUint8(other + at)) at++;
  return at < shared ? view.getUint8(one + at) < view.getUint8(other + at) : length < otherLength;
}

function findBounds(view: DataView, slice: Slice): void {
  let least = slice.plain;
  let most = slice.plain;
  for (let at = slice.plain; at < slice.end; at = endOf(view, at, TEXT)) {
    if (isBefore(view, at, least)) least = at;
    else if (isBefore(view, most, at)) most = at;
  }
  slice.least = least;
  slice.most = most;
}

/** Gives false if the values are too varied. */
function giveCodes(codes: Uint16Array, sources: Sources, rows: Rows, first: number): boolean {
  const { count, stride, states, spans } = rows;
  dictionary.clear();
  for (let row = 0, cell = first, seen = 0; row < count; row++, cell += stride) {
    if (states[cell]! > HEAP) continue;
    if (isTooVaried(dictionary.count, seen, codes.length)) return false;
    codes[seen++] = dictionary.codeOf(sources[states[cell]!]!, spans[2 * cell]!, spans[2 * cell + 1]!);
  }
  return true;
}

function putValues(room: Room, start: number, sources: Sources, rows: Rows, first: number): number {
  const { count, stride, states, spans } = rows;
  let end = start;
  for (let row = 0, cell = first; row < count; row++, cell += stride) {
    if (states[cell]! > HEAP) continue;
    room.reserve(end, 4 + spans[2 * cell + 1]! - spans[2 * cell]!);
    end = putText(room.view, end, sources[states[cell]!]!, spans[2 * cell]!, spans[2 * cell + 1]!);
  }
  return end;
}

export function textSlice(room: Room, after: number, batch: Batch, rows: Rows, first: number): Slice {
  const { count, stride, states } = rows;
  const sources: DataView[] = [];
  sources[VALUE] = new DataView(batch.bytes.buffer);
  sources[HEAP] = new DataView(batch.heap.buffer);
  const slice = openSlice(room, after, count, 0);
  const levels = levelsOf(room, slice, count);
  let present = 0;
  for (let row = 0, cell = first; row < count; row++, cell += stride) {
    const level = states[cell]! <= HEAP ? 1 : 0;
    levels[row] = level;
    present += level;
  }
  slice.values = present;
  slice.coded = present > 0 && giveCodes(codesOf(room, slice, present), sources, rows, first);
  if (slice.coded) {
    room.reserve(slice.plain, dictionary.length);
    slice.end = copy(room.view, slice.plain, dictionary.entries.view, 0, dictionary.length);
  } else {
    slice.end = putValues(room, slice.plain, sources, rows, first);
  }
  findBounds(room.view, slice);
  return slice;
}
