import type { Layout } from '../../contract/model.ts';
import type { Batch } from '../batch.ts';
import { emptyBatch, sortFaults } from '../decode.ts';
import { BATCH_BYTES } from '../limits.ts';
import { ColumnFields, type Fill, type Inlet, type RowsInHand } from './column-fields.ts';
import { RecordRun } from './record-run.ts';

/** Few enough that a batch's cells stay in the processor's cache from filling to encoding. */
const BATCH_RECORDS = 2048;
/** The most rows that are added at once. Their cells are filled a field at a time, and stay in the nearest cache. */
export const TILE_ROWS = 256;
const NO_ROWS: RowsInHand = { columns: [], places: new Int32Array(0), at: 0 };

/** One way to make a record from a row. */
export interface Recipe {
  readonly type: number;
  readonly position: number;
  readonly fill: Fill;
  /** Whether many rows may be added at once. */
  readonly inRuns: boolean;
}

/** Turns rows of a query's columns into batches for `writeBatches`, with the records that the layout can work out. */
export class ColumnFeed {
  private readonly run: RecordRun;
  private readonly fields: ColumnFields;
  private readonly fills = new Map<string, Fill>();

  /** With `mendsXml`, a character that XML forbids is replaced, with a warning. */
  constructor(target: Layout, mendsXml: boolean) {
    this.run = new RecordRun(target);
    this.fields = new ColumnFields(this.run.cells, mendsXml && this.run.placed);
  }

  recipe(position: number, inlets: readonly Inlet[]): Recipe {
    const { run, fills } = this;
    const type = run.typeAt(position);
    const record = run.layout.records[type]!;
    const key = JSON.stringify([type, inlets]);
    if (!fills.has(key)) fills.set(key, this.fields.compile(record, inlets));
    const inRuns = !run.continues && record.repeatOf === undefined && run.automaton.next(position, type) >= 0;
    return { type, position, fill: fills.get(key)!, inRuns };
  }

  start(constants: Readonly<Record<string, string>>): void {
    this.fields.constants = constants;
    this.run.restart();
    this.open();
  }

  /** Whether the batch should be taken before a record of this type is added. */
  isFull(type: number): boolean {
    const { count, used, heapLength } = this.run.cells.sink.batch;
    return (count >= BATCH_RECORDS || used + heapLength >= BATCH_BYTES) && this.run.cuts[type]!;
  }

  /** Adds `count` rows. Their findings will give `line` as the first one's, and `step` more for each that follows. */
  add(recipe: Recipe, rows: RowsInHand, count: number, line: number, step: number): void {
    this.lead(recipe.type);
    this.put(recipe, rows, count, line, step);
  }

  take(): Batch {
    const { batch } = this.run.cells.sink;
    sortFaults(batch);
    this.open();
    return batch;
  }

  finish(): Batch {
    const { batch } = this.run.cells.sink;
    this.lead(-1);
    sortFaults(batch);
    return Object.assign(batch, { final: true });
  }

  private open(): void {
    this.run.cells.sink.batch = Object.assign(emptyBatch(this.run.layout, true), { firstLine: 0, offset: 0 });
    this.fields.reserve(0);
  }

  private lead(type: number): void {
    for (const position of this.run.toMake(type)) this.put(this.recipe(position, []), NO_ROWS, 1, 0, 0);
  }

  private put({ type, position, fill }: Recipe, rows: RowsInHand, count: number, line: number, step: number): void {
    const { run } = this;
    const first = run.add(type, position, 0, 0, line);
    const { sink } = run.cells;
    const own = sink.batch.rows[type]!;
    const detail = run.placed ? position : 0;
    for (let more = 1; more < count; more++) sink.add(own, type, 0, 0, line + more * step, detail);
    fill(first, count, rows);
    run.countLines(type, first);
  }
}
