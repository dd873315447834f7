// A batch lives in shared memory, so that a worker hands it over without a copy and fills it again afterwards.
import type { Layout } from '../contract/model.ts';
import type { Value } from '../expression/value.ts';
import { type Batch, EMPTY, ENTRY, FAULT, HEAP, PLACE_BITS, type Rows, VALUE } from './batch.ts';
import { hasPlaces } from './fields.ts';

/** Readable bytes past the data, so that compiled code can look a little ahead without a test. */
export const MARGIN = 64;
const FIRST_ROWS = 64;

type View = Uint8Array | Int32Array | Float64Array;
type ViewKind<T extends View> = { new (buffer: SharedArrayBuffer): T; BYTES_PER_ELEMENT: number };

function shared<T extends View>(kind: ViewKind<T>, length: number, old?: View): T {
  if (length > PLACE_BITS) throw new RangeError('A group or a record is too large to be held in memory');
  const view = new kind(new SharedArrayBuffer(length * kind.BYTES_PER_ELEMENT));
  // As bytes, since a span read as a float may be a NaN, whose bits a copy need not keep.
  if (old?.length) Buffer.from(old.buffer).copy(Buffer.from(view.buffer));
  return view;
}

const int32s = (length: number, old?: View): Int32Array => shared<Int32Array>(Int32Array, length, old);

export function sharedBytes(length: number, old?: Buffer): Buffer {
  return Buffer.from(shared<Uint8Array>(Uint8Array, length, old).buffer);
}

function resize(rows: Rows, capacity: number, placed: boolean): Rows {
  rows.states = shared<Uint8Array>(Uint8Array, capacity * rows.width, rows.states);
  rows.numbers = shared<Float64Array>(Float64Array, capacity * rows.stride, rows.numbers);
  rows.spans = new Int32Array(rows.numbers.buffer);
  rows.records = int32s(capacity, rows.records);
  rows.places = int32s(placed ? 2 * capacity * rows.width : 0, rows.places);
  return rows;
}

export function growRows(rows: Rows): void {
  resize(rows, 4 * rows.records.length, rows.places.length > 0);
}

export function growIndex(batch: Batch): void {
  batch.index = int32s(4 * batch.index.length, batch.index);
}

export function growFaults(batch: Batch): void {
  batch.faults = int32s(2 * batch.faults.length, batch.faults);
}

export function reserveHeap(batch: Batch, bytes: number): void {
  if (batch.heapLength + bytes > batch.heap.length)
    batch.heap = sharedBytes(2 * (batch.heapLength + bytes), batch.heap);
}

/** Appends to the heap, and gives where the text starts. It ends at `batch.heapLength`. */
export function heapText(batch: Batch, text: string): number {
  reserveHeap(batch, 3 * text.length);
  const start = batch.heapLength;
  const { heap } = batch;
  // A call to `write` costs as much as a loop over some thirty characters.
  let count = 0;
  if (text.length <= 32)
    for (; count < text.length && text.charCodeAt(count) < 128; count++) heap[start + count] = text.charCodeAt(count);
  batch.heapLength += count === text.length ? count : heap.write(text, start);
  return start;
}

const NONE = {
  bytes: Buffer.alloc(0),
  states: new Uint8Array(0),
  words: new Int32Array(0),
  numbers: new Float64Array(0),
};

/** V8 compiles code again for each new shape of object, so every `Rows` starts as this, and every `Batch` as the next. */
export function noRows(stride: number, width: number): Rows {
  const { states, numbers, words } = NONE;
  return { count: 0, stride, width, states, numbers, spans: words, records: words, places: words };
}

export function noBatch(): Batch {
  return {
    bytes: NONE.bytes,
    offset: 0,
    start: 0,
    used: 0,
    final: false,
    halted: false,
    cutShort: false,
    heap: NONE.bytes,
    heapLength: 0,
    count: 0,
    index: NONE.words,
    rows: [],
    faults: NONE.words,
    faultCount: 0,
    firstLine: 1,
    lines: 0,
    firstColumn: 0,
    firstOrdinal: 1,
    parents: NONE.numbers,
    findings: [],
  };
}

/** With `values`, every cell is kept; without, only those that rules read. */
export function createBatch(layout: Layout, values: boolean): Batch {
  const rows = layout.records.map((record) => {
    const width = record.fields.length;
    return resize(noRows(values ? width : record.ruleCells, width), FIRST_ROWS, hasPlaces(layout, record));
  });
  return Object.assign(noBatch(), {
    bytes: sharedBytes(0),
    heap: sharedBytes(1024),
    index: int32s(FIRST_ROWS * ENTRY),
    rows,
    faults: int32s(FIRST_ROWS * FAULT),
  });
}

/** Empties a batch. Its states go back to `VALUE`, so that compiled code need store only the other ones. */
export function resetBatch(batch: Batch): Batch {
  for (const rows of batch.rows) {
    // A typed array in shared memory is filled an element at a time, so take the widest.
    if (rows.count) new Float64Array(rows.states.buffer).fill(VALUE, 0, Math.ceil((rows.count * rows.width) / 8));
    rows.count = 0;
  }
  return Object.assign(batch, {
    start: 0,
    used: 0,
    final: false,
    halted: false,
    cutShort: false,
    heapLength: 0,
    count: 0,
    faultCount: 0,
    lines: 0,
    firstColumn: 0,
  });
}

/** A batch that crossed between threads, whose buffers arrive as plain arrays. */
export function adoptBatch(batch: Batch): Batch {
  return Object.assign(noBatch(), batch, {
    bytes: Buffer.from(batch.bytes.buffer),
    heap: Buffer.from(batch.heap.buffer),
    rows: batch.rows.map((rows) => Object.assign(noRows(0, 0), rows)),
  });
}

export function keepSpan(rows: Rows, row: number, cell: number, state: number, from: number, to: number): void {
  rows.states[row * rows.width + cell] = state;
  if (cell >= rows.stride) return;
  rows.spans[2 * (row * rows.stride + cell)] = from;
  rows.spans[2 * (row * rows.stride + cell) + 1] = to;
}

export function storeValue(batch: Batch, rows: Rows, row: number, cell: number, value: Value): void {
  const wide = typeof value === 'string' || typeof value === 'bigint';
  rows.states[row * rows.width + cell] = value === null ? EMPTY : wide ? HEAP : VALUE;
  if (value === null || cell >= rows.stride) return;
  const at = row * rows.stride + cell;
  if (!wide) {
    rows.numbers[at] = Number(value);
    return;
  }
  rows.spans[2 * at] = heapText(batch, String(value));
  rows.spans[2 * at + 1] = batch.heapLength;
}
