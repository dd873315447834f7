// A parcel holds up to a vector's worth of rows for every column of a target.
import { type Batch, viewOf } from '../../codec/batch.ts';
import { type Cells, type Destination, sourceType, type VaryingSource } from '../sources.ts';
import { COLUMNS_AT_ONCE, type CopyRows, compileCopy, type PlacedColumn } from './row-code.ts';
import { formOf, VECTOR_ROWS, VectorBuffer } from './vectors.ts';

export interface Column {
  readonly destination: Destination;
  readonly source: VaryingSource;
}

export interface Parcel {
  readonly memory: DataView;
  readonly vectors: readonly VectorBuffer[];
  count: number;
}

/** Vectors a power of two apart would share their lines of the processor's cache. */
const STAGGER_BYTES = 64;
const MAX_SHAPES = 32;
const shapes = new Map<string, Parcels>();
const missed = new Int32Array(VECTOR_ROWS);

export const sizeOf = (parcel: Parcel): number => parcel.vectors.reduce((bytes, vector) => bytes + vector.size, 0);

/** The parcels of one list of columns, and the code that fills them. */
export class Parcels {
  readonly columns: readonly (Column & PlacedColumn)[];
  private readonly bytes: number;
  private readonly copies: CopyRows[] = [];
  private readonly spare: Parcel[] = [];

  /** They pass from one file to the next. Making parcels afresh set off a full collection for each file. */
  static of(columns: readonly Column[]): Parcels {
    const key = JSON.stringify(
      columns.map(({ destination, source }) => [destination, source.of, 'field' in source && source.field.cell]),
    );
    const parcels = shapes.get(key) ?? new Parcels(columns);
    // Only the latest few keep their memory.
    shapes.delete(key);
    if (shapes.size === MAX_SHAPES) shapes.delete(shapes.keys().next().value!);
    for (const older of [...shapes.values()].slice(0, -7)) older.spare.length = 0;
    shapes.set(key, parcels);
    return parcels;
  }

  private constructor(columns: readonly Column[]) {
    let end = 0;
    this.columns = columns.map((column) => {
      const type = sourceType(column.source);
      const [form, offset] = [formOf(type), end];
      end += VECTOR_ROWS * form.width + STAGGER_BYTES;
      return { ...column, form, offset, isText: type.kind === 'text' };
    });
    this.bytes = end;
    for (let first = 0; first < columns.length; first += COLUMNS_AT_ONCE)
      this.copies.push(compileCopy(this.columns.slice(first, first + COLUMNS_AT_ONCE), first));
  }

  take(): Parcel {
    const spare = this.spare.pop();
    if (spare) return spare;
    const memory = new ArrayBuffer(this.bytes);
    const vectors = this.columns.map(
      ({ destination, form, offset }) => new VectorBuffer(destination, form, memory, offset),
    );
    return { memory: new DataView(memory), vectors, count: 0 };
  }

  giveBack(parcel: Parcel): void {
    parcel.count = 0;
    this.spare.push(parcel);
  }

  /** Adds `count` of a batch's rows, from `from` on. */
  fill(parcel: Parcel, batch: Batch, cells: readonly Cells[], from: number, count: number): void {
    const text = [viewOf(batch.bytes), viewOf(batch.heap)] as const;
    for (const [part, copy] of this.copies.entries()) {
      copy(cells, text, parcel.memory, missed, from, parcel.count, count);
      for (let row = 0; row < count; row++) {
        for (let left = missed[row]!; left !== 0; left &= left - 1) {
          const place = part * COLUMNS_AT_ONCE + 31 - Math.clz32(left & -left);
          parcel.vectors[place]!.set(parcel.count + row, batch, cells[place]!, from + row);
        }
      }
    }
    parcel.count += count;
  }
}
