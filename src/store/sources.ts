// Both stores' encoders read cells. This gives each kind of source as cells, so that they need know no other kind.
import { type Batch, EMPTY, HEAP, INVALID, lineOf, type Rows, VALUE } from '../codec/batch.ts';
import { decimalText, type Exact } from '../expression/exact.ts';
import { Failure } from '../finding/failure.ts';
import { ConstraintFailure } from './failures.ts';
import { type TableName, tableText } from './names.ts';
import type { ColumnSource, ColumnType } from './store.ts';

export function sourceType(source: ColumnSource): ColumnType {
  switch (source.of) {
    case 'value':
      return source.field.type;
    case 'constant':
      return source.type;
    case 'sent':
      return { kind: 'text', scale: 0 };
    case 'state':
      return { kind: 'integer', scale: 0, precision: 1 };
    default:
      return { kind: 'integer', scale: 0, precision: 18 };
  }
}

export type VaryingSource = Exclude<ColumnSource, { of: 'constant' }>;

/** One column of the batch in hand. Row `r` has the cell `first + r * stride`, which is null if its state is past `HEAP`. */
export class Cells {
  first = 0;
  stride = 1;
  states: Uint8Array = new Uint8Array(0);
  numbers: Float64Array = new Float64Array(0);
  spans: Int32Array = new Int32Array(0);
  private readonly source: VaryingSource;

  constructor(source: VaryingSource) {
    this.source = source;
  }

  pointAt(batch: Batch, rows: Rows): void {
    if (rows.width !== rows.stride) throw new Error('A batch must be read with its values before it is stored');
    const { source } = this;
    if (source.of === 'value') {
      this.first = source.field.cell;
      this.stride = rows.stride;
      this.states = rows.states;
      this.numbers = rows.numbers;
      this.spans = rows.spans;
      return;
    }
    if (this.states.length < rows.count) {
      this.states = new Uint8Array(2 * rows.count);
      this.numbers = new Float64Array(2 * rows.count);
      this.spans = new Int32Array(this.numbers.buffer);
    }
    if (source.of === 'state') this.fromStates(rows, source.field.cell);
    else if (source.of === 'sent') this.fromInvalid(rows, source.field.cell);
    else this.fromPlaces(batch, rows, source.of);
  }

  private fromStates(rows: Rows, cell: number): void {
    for (let row = 0; row < rows.count; row++, cell += rows.stride) {
      this.numbers[row] = rows.states[cell] === HEAP ? VALUE : rows.states[cell]!;
    }
  }

  private fromInvalid(rows: Rows, cell: number): void {
    for (let row = 0; row < rows.count; row++, cell += rows.stride) {
      this.states[row] = rows.states[cell] === INVALID ? HEAP : EMPTY;
      this.spans[2 * row] = rows.spans[2 * cell]!;
      this.spans[2 * row + 1] = rows.spans[2 * cell + 1]!;
    }
  }

  private fromPlaces(batch: Batch, { count, records }: Rows, place: 'line' | 'ordinal' | 'parent'): void {
    const { numbers, states } = this;
    if (place === 'line') for (let row = 0; row < count; row++) numbers[row] = lineOf(batch, records[row]!);
    else if (place === 'ordinal')
      for (let row = 0; row < count; row++) numbers[row] = batch.firstOrdinal + records[row]!;
    else {
      for (let row = 0; row < count; row++) {
        numbers[row] = batch.parents[records[row]!]!;
        states[row] = numbers[row] === 0 ? EMPTY : VALUE;
      }
    }
  }
}

/** The number in a cell whose state is `HEAP`. */
export function heapNumber(batch: Batch, cells: Cells, cell: number): bigint {
  return BigInt(batch.heap.toString('latin1', cells.spans[2 * cell], cells.spans[2 * cell + 1]));
}

export interface Destination {
  readonly table: TableName;
  readonly name: string;
  readonly type: ColumnType;
}

/** The value goes in the detail alone, since it may be sensitive. */
export function tooLarge({ table, name, type }: Destination, value: Exact): ConstraintFailure {
  return new ConstraintFailure(`A number is too large for the column ${name} of ${tableText(table)}`, {
    type: 'value',
    table: table.name,
    column: name,
    detail: decimalText(value, type.scale),
  });
}

/** Either store would round in silence. `scale` is the column's, or null where it has none. */
export function refuseRounding({ table, name, type }: Destination, scale: number | null): void {
  if (scale === null || scale >= type.scale) return;
  throw new Failure(
    'usage',
    `The column ${name} of ${tableText(table)} keeps ${scale} decimal places, so values with ${type.scale} would be rounded`,
  );
}
