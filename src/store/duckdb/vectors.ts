// A column in DuckDB's own memory layout.
import { BIGINT, BOOLEAN, DATE, DECIMAL, type DuckDBType, INTEGER, TIME, TIMESTAMP, VARCHAR } from '@duckdb/node-api';
import duckdb, { type Vector } from '@duckdb/node-bindings';
import { type Batch, HEAP, VALUE } from '../../codec/batch.ts';
import { digitsOf } from '../dialect.ts';
import { type Cells, type Destination, heapNumber, tooLarge } from '../sources.ts';
import type { ColumnType } from '../store.ts';

export const VECTOR_ROWS = 2048;
/** Text takes 16 bytes: its length, and then either itself or its first four bytes and an address. */
export const INLINE_BYTES = 12;
export const TWO_TO_32 = 2 ** 32;

export interface VectorForm {
  readonly logicalType: DuckDBType;
  /** The bytes of one value. */
  readonly width: 1 | 4 | 8 | 16;
  /** Numbers stay below this, on either side of zero. DuckDB trusts a vector, so nothing else would notice. */
  readonly limit: bigint;
}

export function formOf(type: ColumnType): VectorForm {
  const simple = (logicalType: DuckDBType, width: VectorForm['width']): VectorForm => ({
    logicalType,
    width,
    limit: 1n << BigInt(8 * width - 1),
  });
  const { kind } = type;
  if (kind === 'text' || kind === 'null') return simple(VARCHAR, 16);
  if (kind === 'flag') return simple(BOOLEAN, 1);
  if (kind === 'date') return simple(DATE, 4);
  if (kind === 'time') return simple(TIME, 8);
  if (kind === 'timestamp') return simple(TIMESTAMP, 8);
  // A decimal of under five digits would be held in two bytes, which is not worth a case of its own.
  const digits = Math.max(digitsOf(type), type.scale, 5);
  const width = digits <= 9 ? 4 : digits <= 18 ? 8 : 16;
  if (kind === 'integer' && width < 16) return simple(width === 4 ? INTEGER : BIGINT, width);
  return { logicalType: DECIMAL(digits, type.scale), width, limit: 10n ** BigInt(digits) };
}

/** Up to `VECTOR_ROWS` values of one column. */
export class VectorBuffer {
  private readonly destination: Destination;
  private readonly form: VectorForm;
  private readonly isText: boolean;
  private readonly bytes: Uint8Array<ArrayBuffer>;
  private readonly words: Int32Array;
  private readonly validity = new Int32Array(VECTOR_ROWS / 32).fill(-1);
  private hasNulls = false;
  /** Text too long to be inline, end to end. Until `copyTo`, such a value has its offset here for an address. */
  private long: Uint8Array = new Uint8Array(0);
  private longLength = 0;

  constructor(destination: Destination, form: VectorForm, memory: ArrayBuffer, offset: number) {
    this.destination = destination;
    this.form = form;
    this.isText = destination.type.kind === 'text';
    this.bytes = new Uint8Array(memory, offset, VECTOR_ROWS * form.width);
    this.words = new Int32Array(memory, offset, this.bytes.length / 4);
  }

  get size(): number {
    return this.bytes.length + this.longLength;
  }

  /** Sets a row to the cell of the batch's row `from`, whatever that holds. Usual values go by `compileCopy`. */
  set(row: number, batch: Batch, cells: Cells, from: number): void {
    const cell = cells.first + from * cells.stride;
    const state = cells.states[cell]!;
    if (state > HEAP) this.setNull(row);
    else if (this.isText) this.setText(row, state === VALUE ? batch.bytes : batch.heap, cells.spans, cell);
    else this.setWide(row, state === HEAP ? heapNumber(batch, cells, cell) : BigInt(cells.numbers[cell]!));
  }

  /** Hands over the first `count` rows, and leaves the buffer empty. */
  copyTo(vector: Vector, count: number): void {
    if (this.longLength > 0) this.placeLongText(vector, count);
    duckdb.copy_data_to_vector(vector, 0, this.bytes.buffer, this.bytes.byteOffset, count * this.form.width);
    if (this.hasNulls) {
      duckdb.vector_ensure_validity_writable(vector);
      duckdb.copy_data_to_vector_validity(vector, 0, this.validity.buffer, 0, this.validity.byteLength);
      this.validity.fill(-1);
    }
    this.hasNulls = false;
    this.longLength = 0;
  }

  private setWide(row: number, value: bigint): void {
    const { width, limit } = this.form;
    if (value >= limit || value <= -limit) throw tooLarge(this.destination, value);
    for (let word = 0; word < width / 4; word++) {
      this.words[(row * width) / 4 + word] = Number(BigInt.asIntN(32, value >> BigInt(32 * word)));
    }
  }

  private setText(row: number, source: Buffer, spans: Int32Array, cell: number): void {
    const { bytes, words } = this;
    const start = spans[2 * cell]!;
    const length = spans[2 * cell + 1]! - start;
    const inline = length <= INLINE_BYTES ? length : 4;
    words[4 * row] = length;
    words[4 * row + 1] = words[4 * row + 2] = words[4 * row + 3] = 0;
    for (let byte = 0, at = 16 * row + 4; byte < inline; byte++) bytes[at + byte] = source[start + byte]!;
    if (length > INLINE_BYTES) words[4 * row + 2] = this.keepLong(source, start, length);
  }

  private keepLong(source: Buffer, start: number, length: number): number {
    const offset = this.longLength;
    this.longLength += length;
    if (this.longLength > this.long.length) {
      const larger = new Uint8Array(2 * this.longLength);
      larger.set(this.long);
      this.long = larger;
    }
    const { long } = this;
    if (length > 64) source.copy(long, offset, start, start + length);
    else for (let byte = 0; byte < length; byte++) long[offset + byte] = source[start + byte]!;
    return offset;
  }

  /**
   * Gives the vector all the long text as one value, so that it owns the bytes, and then points each long value at
   * its own part of them. That is two native calls for a vector in place of one for each value.
   */
  private placeLongText(vector: Vector, count: number): void {
    duckdb.vector_assign_string_element_len(vector, 0, this.long.subarray(0, this.longLength));
    const whole = Buffer.from(duckdb.vector_get_data(vector, 16));
    if (whole.readUInt32LE(0) !== this.longLength)
      throw new Error(`The text for ${this.destination.name} is not UTF-8`);
    const low = whole.readUInt32LE(8);
    const high = whole.readUInt32LE(12);
    const { words } = this;
    for (let at = 0; at < 4 * count; at += 4) {
      if (words[at]! <= INLINE_BYTES) continue;
      const address = low + words[at + 2]!;
      words[at + 2] = address;
      words[at + 3] = address >= TWO_TO_32 ? high + 1 : high;
    }
  }

  private setNull(row: number): void {
    this.validity[row >> 5]! &= ~(1 << (row & 31));
    this.hasNulls = true;
    // An earlier value's length would pass for that of long text.
    if (this.form.width === 16) this.words[4 * row] = 0;
  }
}
