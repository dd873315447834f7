// A result as columns of text. Binary COPY frames each value by its length, so none is unescaped or made a string.
import type pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { type ColumnPage, EMPTY, HEAP, type PageColumn, TEXT_MARGIN, viewOf } from '../../codec/batch.ts';
import { typeOf } from '../../expression/value.ts';

/** The signature, the flags and the length of an extension that never comes. */
const HEADER_BYTES = 19;
const TEXT = typeOf('text');

/** Gathers pieces of a COPY, and gives their whole rows as a page. Each page takes the memory of the last. */
class Tuples {
  /** The bytes that are in no page yet lie from `start` up to `end`. */
  private start = HEADER_BYTES;
  private end = 0;
  private bytes = Buffer.alloc(0);
  private columns: Omit<PageColumn, 'text'>[];

  constructor(width: number) {
    this.columns = Array.from({ length: width }, () => this.column(0));
  }

  get size(): number {
    return this.end - this.start;
  }

  add(piece: Buffer): void {
    const dropped = Math.min(this.start, this.end);
    const needed = this.end - dropped + piece.length + TEXT_MARGIN;
    const bytes = needed > this.bytes.length ? Buffer.allocUnsafeSlow(2 * needed) : this.bytes;
    if (dropped > 0 || bytes !== this.bytes) this.bytes.copy(bytes, 0, dropped, this.end);
    this.bytes = bytes;
    this.start -= dropped;
    this.end += piece.copy(bytes, this.end - dropped) - dropped;
  }

  page(): ColumnPage {
    const text = viewOf(this.bytes);
    let count = 0;
    for (let at = this.rowEnd(text, this.start); at >= 0; at = this.rowEnd(text, at)) count++;
    if (count > this.columns[0]!.states.length) this.columns = this.columns.map(() => this.column(count));
    for (let row = 0; row < count; row++) this.takeRow(text, row);
    return { count, columns: this.columns.map((column) => ({ ...column, text })) };
  }

  /** Gives -1 for a row that is not whole yet, and for the trailer, which is too short to pass for one. */
  private rowEnd(text: DataView, from: number): number {
    let at = from + 2;
    for (let place = 0; place < this.columns.length; place++) {
      if (at + 4 > this.end) return -1;
      at += 4 + Math.max(text.getInt32(at), 0);
    }
    return at > this.end ? -1 : at;
  }

  private takeRow(text: DataView, row: number): void {
    let at = this.start + 2;
    for (const { states, spans } of this.columns) {
      const length = text.getInt32(at);
      states[row] = length < 0 ? EMPTY : HEAP;
      spans[2 * row] = at + 4;
      at += 4 + Math.max(length, 0);
      spans[2 * row + 1] = at;
    }
    this.start = at;
  }

  private column(count: number): Omit<PageColumn, 'text'> {
    const numbers = new Float64Array(count);
    return { type: TEXT, states: new Uint8Array(count), numbers, spans: new Int32Array(numbers.buffer) };
  }
}

/** A page is given once it has `pageBytes`, and the last at the end, even with no rows. */
export async function* copyColumns(
  client: pg.PoolClient,
  values: readonly string[],
  from: string,
  pageBytes: number,
): AsyncGenerator<ColumnPage> {
  const texts = values.map((value) => `cast(${value} as text)`).join(', ');
  const copy = client.query(copyTo(`copy (select ${texts} from ${from}) to stdout (format binary)`));
  const pieces: AsyncIterator<Buffer> = copy[Symbol.asyncIterator]();
  const tuples = new Tuples(values.length);
  try {
    for (let next = await pieces.next(); !next.done; next = await pieces.next()) {
      tuples.add(next.value);
      if (tuples.size >= pageBytes) yield tuples.page();
    }
    yield tuples.page();
  } finally {
    // The connection takes no other statement until the whole of a COPY has been read.
    while (!(await pieces.next()).done);
  }
}
