// A result's vectors as columns, with no string, object or BigInt for a usual value.
import {
  type DuckDBDataChunk,
  type DuckDBMaterializedResult,
  type DuckDBResult,
  type DuckDBType,
  DuckDBTypeId,
} from '@duckdb/node-api';
import duckdb from '@duckdb/node-bindings';
import { type ColumnPage, EMPTY, HEAP, type PageColumn, TEXT_MARGIN, VALUE, viewOf } from '../../codec/batch.ts';
import { typeOf, type ValueType } from '../../expression/value.ts';
import { plain } from './values.ts';
import { INLINE_BYTES, TWO_TO_32, VECTOR_ROWS } from './vectors.ts';

interface Form {
  readonly type: ValueType;
  /** The bytes of one value, or 0 where it is read through DuckDB's own objects. */
  readonly width: number;
  /** Numbers from here on, on either side of zero, are given as text. */
  readonly limit?: number;
}

const INTEGER = typeOf('integer');
const TEXT = typeOf('text');
const FORMS: Partial<Record<DuckDBTypeId, Form>> = {
  [DuckDBTypeId.VARCHAR]: { type: TEXT, width: 16 },
  [DuckDBTypeId.BOOLEAN]: { type: typeOf('flag'), width: 1 },
  [DuckDBTypeId.TINYINT]: { type: INTEGER, width: 1 },
  [DuckDBTypeId.SMALLINT]: { type: INTEGER, width: 2 },
  [DuckDBTypeId.INTEGER]: { type: INTEGER, width: 4 },
  [DuckDBTypeId.BIGINT]: { type: INTEGER, width: 8 },
  [DuckDBTypeId.HUGEINT]: { type: INTEGER, width: 16 },
  // The days back to the year 1.
  [DuckDBTypeId.DATE]: { type: typeOf('date'), width: 4, limit: 719_162 },
  [DuckDBTypeId.TIME]: { type: typeOf('time'), width: 8 },
  [DuckDBTypeId.TIMESTAMP]: { type: typeOf('timestamp'), width: 8 },
};

function formOf(type: DuckDBType): Form {
  if (type.typeId !== DuckDBTypeId.DECIMAL) return FORMS[type.typeId] ?? { type: TEXT, width: 0 };
  const width = type.width <= 4 ? 2 : type.width <= 9 ? 4 : type.width <= 18 ? 8 : 16;
  return { type: typeOf('decimal', type.scale), width };
}

class ColumnBuilder {
  private readonly form: Form;
  private readonly states: Uint8Array;
  private readonly numbers: Float64Array;
  private readonly spans: Int32Array;
  private bytes: Buffer = Buffer.alloc(0);
  private length = 0;

  constructor(form: Form, count: number) {
    this.form = form;
    this.states = new Uint8Array(count);
    this.numbers = new Float64Array(count);
    this.spans = new Int32Array(this.numbers.buffer);
  }

  /** Takes a chunk's column as the rows from `first`. */
  take(chunk: DuckDBDataChunk, place: number, first: number): void {
    const { states, numbers } = this;
    const { type, width, limit = Number.MAX_SAFE_INTEGER } = this.form;
    const count = chunk.rowCount;
    const vector = duckdb.data_chunk_get_vector(chunk.chunk, place);
    const validity: Uint8Array | null = duckdb.vector_get_validity(vector, 8 * Math.ceil(count / 64));
    for (let row = 0; validity && row < count; row++)
      if ((validity[row >> 3]! & (1 << (row & 7))) === 0) states[first + row] = EMPTY;
    const data = width > 0 ? duckdb.vector_get_data(vector, count * width) : undefined;
    if (data && type === TEXT) {
      this.takeText(data, first, count);
      return;
    }
    if (data) this.takeNumbers(data, first, count);
    for (let row = first; row < first + count; row++) {
      if ((data && Math.abs(numbers[row]!) < limit) || states[row] === EMPTY) continue;
      const values = chunk.getColumnVector(place);
      const text = Buffer.from(String(plain(values.getItem(row - first), values.type.typeId)));
      this.point(row, this.append(text), text.length);
    }
  }

  done(): PageColumn {
    const { states, numbers, spans, bytes } = this;
    return {
      type: this.form.type,
      states,
      numbers,
      spans,
      text: viewOf(bytes),
    };
  }

  /** Lets its memory be filled again. */
  reset(): void {
    this.states.fill(VALUE);
    this.length = 0;
  }

  private takeNumbers({ buffer, byteOffset }: Uint8Array, first: number, count: number): void {
    const { numbers } = this;
    const { width } = this.form;
    if (width < 8) {
      const View = width === 1 ? Int8Array : width === 2 ? Int16Array : Int32Array;
      numbers.set(new View(buffer as ArrayBuffer, byteOffset, count), first);
      return;
    }
    const words = new Int32Array(buffer, byteOffset, (count * width) / 4);
    for (let row = 0, at = 0; row < count; row++, at += width / 4) {
      const sign = words[at + 1]! >> 31;
      const fits = width === 8 || (words[at + 2] === sign && words[at + 3] === sign);
      numbers[first + row] = fits ? words[at + 1]! * TWO_TO_32 + (words[at]! >>> 0) : Number.NaN;
    }
  }

  /** Long values that lie end to end in DuckDB's memory, as most do, are fetched by one call. */
  private takeText(data: Uint8Array, first: number, count: number): void {
    const words = new Uint32Array(data.buffer, data.byteOffset, 4 * count);
    const inline = this.append(data);
    let [start, address, size] = [0, 0, 0];
    const fetch = (): void => {
      if (size > 0) this.append(duckdb.get_data_from_pointer(data.buffer as ArrayBuffer, start, size));
      size = 0;
    };
    for (let row = 0; row < count; row++) {
      const length = words[4 * row]!;
      if (this.states[first + row] === EMPTY) continue;
      if (length <= INLINE_BYTES) {
        this.point(first + row, inline + 16 * row + 4, length);
        continue;
      }
      const own = words[4 * row + 3]! * TWO_TO_32 + words[4 * row + 2]!;
      if (own !== address + size) fetch();
      if (size === 0) [start, address] = [data.byteOffset + 16 * row + 8, own];
      this.point(first + row, this.length + size, length);
      size += length;
    }
    fetch();
  }

  private point(row: number, start: number, length: number): void {
    this.states[row] = HEAP;
    this.spans[2 * row] = start;
    this.spans[2 * row + 1] = start + length;
  }

  private append(bytes: Uint8Array): number {
    const start = this.length;
    this.length += bytes.length;
    if (this.length + TEXT_MARGIN > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(2 * this.length, 16 * this.states.length) + TEXT_MARGIN);
      this.bytes.copy(larger, 0, 0, start);
      this.bytes = larger;
    }
    this.bytes.set(bytes, start);
    return start;
  }
}

const buildersFor = (result: DuckDBResult, count: number): ColumnBuilder[] =>
  result.columnTypes().map((type) => new ColumnBuilder(formOf(type), count));

/** Gives the number of the chunk's rows. */
function takeChunk(builders: readonly ColumnBuilder[], chunk: DuckDBDataChunk, first: number): number {
  const count = chunk.rowCount;
  for (const [place, builder] of builders.entries()) builder.take(chunk, place, first);
  // Its memory would otherwise wait for a collection, which V8 sees no need for.
  chunk.reset();
  return count;
}

export function columnsOf(result: DuckDBMaterializedResult): ColumnPage {
  const builders = buildersFor(result, result.rowCount);
  let count = 0;
  for (let at = 0; at < result.chunkCount; at++) count += takeChunk(builders, result.getChunk(at), count);
  return { count, columns: builders.map((builder) => builder.done()) };
}

/** A page for each chunk of a streamed result. DuckDB works on the next while one is in use. */
export async function* pagesOf(result: DuckDBResult): AsyncGenerator<ColumnPage> {
  const builders = buildersFor(result, VECTOR_ROWS);
  let next = result.fetchChunk();
  try {
    for (let chunk = await next; chunk?.rowCount; chunk = await next) {
      next = result.fetchChunk();
      // A failure is met when the chunk is wanted.
      next.catch(() => {});
      for (const builder of builders) builder.reset();
      yield { count: takeChunk(builders, chunk, 0), columns: builders.map((builder) => builder.done()) };
    }
  } finally {
    await next;
  }
}
