// A slice of a column of text.
import { type Batch, HEAP, type Rows, VALUE } from '../../codec/batch.ts';
import type { Room } from '../../codec/step.ts';
import { Dictionary } from './dictionary.ts';
import { copy, endOf, putText, TEXT } from './plain.ts';
import { codesOf, MOST_ENTRIES, markNulls, openSlice, type Slice } from './slice.ts';

const dictionary = new Dictionary(TEXT);

/** A batch's bytes and its heap, by the state of a cell that lies in them. */
type Sources = readonly DataView[];

/** Whether values repeat too seldom for codes to pay. Where none repeats, a fifth of the rows shows it. */
const isTooVaried = (entries: number, seen: number, rows: number): boolean =>
  entries >= MOST_ENTRIES || 8 * entries > rows + 3 * seen + 64;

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
function putCodes(room: Room, slice: Slice, sources: Sources, rows: Rows, first: number): boolean {
  const { count, stride, states, spans } = rows;
  const codes = codesOf(room, slice, count);
  let seen = 0;
  dictionary.clear();
  for (let cell = first; cell < count * stride; cell += stride) {
    if (states[cell]! > HEAP) continue;
    if (isTooVaried(dictionary.count, seen, count)) return false;
    codes[seen++] = dictionary.codeOf(sources[states[cell]!]!, spans[2 * cell]!, spans[2 * cell + 1]!);
  }
  // A column that is mostly null can be all different and still pass the test above.
  if (dictionary.count > 8 + seen / 2) return false;
  room.reserve(slice.plain, dictionary.length);
  slice.end = copy(room.view, slice.plain, dictionary.entries.view, 0, dictionary.length);
  slice.entries = dictionary.count;
  slice.values = seen;
  return true;
}

function putValues(room: Room, slice: Slice, sources: Sources, rows: Rows, first: number): void {
  const { count, stride, states, spans } = rows;
  for (let cell = first; cell < count * stride; cell += stride) {
    if (states[cell]! > HEAP) continue;
    room.reserve(slice.end, 4 + spans[2 * cell + 1]! - spans[2 * cell]!);
    slice.end = putText(room.view, slice.end, sources[states[cell]!]!, spans[2 * cell]!, spans[2 * cell + 1]!);
    slice.values++;
  }
}

export function textSlice(room: Room, after: number, batch: Batch, rows: Rows, first: number): Slice {
  const sources: DataView[] = [];
  sources[VALUE] = new DataView(batch.bytes.buffer);
  sources[HEAP] = new DataView(batch.heap.buffer);
  const slice = openSlice(room, after, rows.count, 0);
  if (!putCodes(room, slice, sources, rows, first)) putValues(room, slice, sources, rows, first);
  markNulls(room, slice, rows, first);
  findBounds(room.view, slice);
  return slice;
}
