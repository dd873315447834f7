import type { Field, Layout } from '../../contract/model.ts';
import type { Value } from '../../expression/value.ts';
import { type Batch, ENTRY, HEAP, INVALID, ROW, TYPE } from '../batch.ts';
import { heapText, storeValue } from '../memory.ts';
import type { Site } from './site.ts';

/** The text that a field was last given in the batch in hand, and where it lies in the heap. */
interface Latest {
  text: string | undefined;
  from: number;
  to: number;
}

/** Puts the values that the judge works out into their cells. */
export class Derived {
  /** Those of records of earlier batches, by ordinal and field. A writer needs them before it starts. */
  readonly late = new Map<number, Map<Field, Value>>();
  private batch!: Batch;
  /** By record type and cell. Most derived text is a parent's, so rows share one copy of it. */
  private readonly latest: readonly (readonly Latest[])[];

  constructor({ records }: Layout) {
    this.latest = records.map(({ fields }) => fields.map(() => ({ text: undefined, from: 0, to: 0 })));
  }

  start(batch: Batch): void {
    this.batch = batch;
    for (const cells of this.latest) for (const cell of cells) cell.text = undefined;
  }

  /** Undefined is a value that an earlier fault has made unknown. */
  store(field: Field, at: number | Site, value: Value | undefined): void {
    if (typeof at !== 'number') {
      this.late.set(at.ordinal, (this.late.get(at.ordinal) ?? new Map()).set(field, value ?? null));
      return;
    }
    const { batch } = this;
    const { cell } = field;
    const type = batch.index[at * ENTRY + TYPE]!;
    const row = batch.index[at * ENTRY + ROW]!;
    const rows = batch.rows[type]!;
    if (typeof value !== 'string' || cell >= rows.stride) {
      storeValue(batch, rows, row, cell, value === undefined ? '' : value);
      if (value === undefined) rows.states[row * rows.width + cell] = INVALID;
      return;
    }
    const latest = this.latest[type]![cell]!;
    if (latest.text !== value) {
      latest.text = value;
      latest.from = heapText(batch, value);
      latest.to = batch.heapLength;
    }
    rows.states[row * rows.width + cell] = HEAP;
    rows.spans[2 * (row * rows.stride + cell)] = latest.from;
    rows.spans[2 * (row * rows.stride + cell) + 1] = latest.to;
  }
}
