import { type Batch, HEAP, type Rows, VALUE, viewOf } from '../../codec/batch.ts';
import type { Value } from '../../expression/value.ts';
import { Cells, heapNumber, tooLarge } from '../sources.ts';
import {
  BOOL,
  DATE,
  EPOCH_DAYS,
  EPOCH_MICROS,
  INT2,
  INT4,
  INT8,
  NUMERIC,
  SMALL_BYTES,
  TEXT,
  TIMESTAMP,
  writeInt8,
  writeNumeric,
  writeWideNumeric,
} from './binary.ts';
import type { CopyColumn } from './copy-plan.ts';

/** Every slot has this one shape, which keeps the loop over them monomorphic. */
interface Slot {
  readonly column: CopyColumn;
  readonly encoding: number;
  readonly scale: number;
  /** Null for a constant. */
  readonly cells: Cells | null;
  readonly constant: Value;
}

/** Encodes rows for binary COPY, straight from their cells. */
export class TupleWriter {
  buffer: Buffer = Buffer.alloc(0);
  length = 0;
  private view: DataView = new DataView(new ArrayBuffer(0));
  private readonly slots: readonly Slot[];
  /** Room for one row of small values. */
  private readonly rowBytes: number;

  constructor(columns: readonly CopyColumn[]) {
    this.slots = columns.map((column) => {
      const { source, encoding, type } = column;
      return source.of === 'constant'
        ? { column, encoding, scale: type.scale, cells: null, constant: source.value }
        : { column, encoding, scale: type.scale, cells: new Cells(source), constant: null };
    });
    this.rowBytes = 2 + SMALL_BYTES * columns.length;
  }

  writeTo(buffer: Buffer): void {
    this.buffer = buffer;
    this.view = viewOf(buffer);
    this.length = 0;
  }

  pointAt(batch: Batch, rows: Rows): void {
    for (const { cells } of this.slots) cells?.pointAt(batch, rows);
  }

  /** Writes rows from `row` until `end`, or until the buffer holds `enough` bytes. Gives the next row. */
  write(batch: Batch, row: number, end: number, enough: number): number {
    const { slots } = this;
    let at = this.length;
    for (; row < end && at < enough; row++) {
      this.reserve(at, 0);
      this.view.setInt16(at, slots.length);
      at += 2;
      for (let place = 0; place < slots.length; place++) {
        const slot = slots[place]!;
        const { cells } = slot;
        if (cells === null) {
          at = this.writeValue(slot, at, slot.constant);
          continue;
        }
        const cell = cells.first + row * cells.stride;
        const state = cells.states[cell]!;
        if (state > HEAP) {
          this.view.setInt32(at, -1);
          at += 4;
        } else if (slot.encoding === TEXT) {
          at = this.writeText(
            at,
            state === VALUE ? batch.bytes : batch.heap,
            cells.spans[2 * cell]!,
            cells.spans[2 * cell + 1]!,
          );
        } else if (state === VALUE) at = this.writeNumber(slot, at, cells.numbers[cell]!);
        else at = this.writeWide(slot, at, heapNumber(batch, cells, cell));
      }
    }
    this.length = at;
    return row;
  }

  private writeNumber(slot: Slot, at: number, value: number): number {
    const { view } = this;
    switch (slot.encoding) {
      case INT4:
        if ((value | 0) !== value) throw tooLarge(slot.column, value);
        view.setInt32(at, 4);
        view.setInt32(at + 4, value);
        return at + 8;
      case INT8:
        return writeInt8(view, at, value);
      case NUMERIC:
        return writeNumeric(view, at, value, slot.scale);
      case DATE:
        view.setInt32(at, 4);
        view.setInt32(at + 4, value - EPOCH_DAYS);
        return at + 8;
      case BOOL:
        view.setInt32(at, 1);
        view.setInt8(at + 4, value);
        return at + 5;
      case INT2:
        if ((value << 16) >> 16 !== value) throw tooLarge(slot.column, value);
        view.setInt32(at, 2);
        view.setInt16(at + 4, value);
        return at + 6;
      default:
        return Number.isSafeInteger(value - EPOCH_MICROS)
          ? writeInt8(view, at, value - EPOCH_MICROS)
          : this.writeWide(slot, at, BigInt(value));
    }
  }

  private writeWide(slot: Slot, at: number, value: bigint): number {
    if (Number.isSafeInteger(Number(value)) && slot.encoding !== TIMESTAMP)
      return this.writeNumber(slot, at, Number(value));
    if (slot.encoding === NUMERIC) {
      this.reserve(at, String(value).length);
      return writeWideNumeric(this.view, at, value, slot.scale);
    }
    const shifted = slot.encoding === TIMESTAMP ? value - BigInt(EPOCH_MICROS) : value;
    const eightBytes = slot.encoding === TIMESTAMP || slot.encoding === INT8;
    if (!eightBytes || BigInt.asIntN(64, shifted) !== shifted) throw tooLarge(slot.column, value);
    this.view.setInt32(at, 8);
    this.view.setBigInt64(at + 4, shifted);
    return at + 12;
  }

  private writeText(at: number, source: Buffer, start: number, end: number): number {
    const length = end - start;
    this.reserve(at, length);
    const { buffer } = this;
    this.view.setInt32(at, length);
    at += 4;
    // A native copy costs more to call than a short loop does to run.
    if (length > 64) source.copy(buffer, at, start, end);
    else for (let byte = 0; byte < length; byte++) buffer[at + byte] = source[start + byte]!;
    return at + length;
  }

  private writeValue(slot: Slot, at: number, value: Value): number {
    if (typeof value === 'number' || typeof value === 'boolean') return this.writeNumber(slot, at, Number(value));
    if (typeof value === 'bigint') return this.writeWide(slot, at, value);
    if (value !== null) this.reserve(at, 3 * value.length);
    const length = value === null ? -1 : this.buffer.write(value, at + 4);
    this.view.setInt32(at, length);
    return at + 4 + Math.max(length, 0);
  }

  /** Makes room at `at` for these bytes, and for a row of small values after them. */
  private reserve(at: number, bytes: number): void {
    const needed = at + bytes + this.rowBytes;
    if (needed > this.buffer.length) this.writeTo(Buffer.concat([this.buffer.subarray(0, at)], 2 * needed));
  }
}
