import type { Layout } from '../../contract/model.ts';
import { Automaton, BEGINNING } from '../automaton.ts';
import { type Batch, DETAIL, ENTRY, type PageColumn } from '../batch.ts';
import { emptyBatch } from '../decode.ts';
import { cutsByType } from '../decoder.ts';
import { plainDialect } from '../dialect.ts';
import { BATCH_BYTES } from '../limits.ts';
import { Sink } from '../sink.ts';
import { ColumnFields, type Fill, type Inlet } from './column-fields.ts';
import { continuations, madeBefore } from './made-records.ts';
import { plainLayout } from './plain-layout.ts';

/** Few enough that a batch's cells stay in the processor's cache from filling to encoding. */
const BATCH_RECORDS = 8192;

/** One way to make a record from a row. */
export interface Recipe {
  readonly type: number;
  readonly position: number;
  readonly fill: Fill;
}

/** Turns rows of a query's columns into batches for `writeBatches`, with the records that the layout can work out. */
export class ColumnFeed {
  private readonly layout: Layout;
  private readonly sink: Sink;
  private readonly fields: ColumnFields;
  private readonly automaton: Automaton;
  private readonly cuts: readonly boolean[];
  private readonly placed: boolean;
  private readonly continues: boolean;
  private readonly fills = new Map<string, Fill>();
  private position = BEGINNING;
  /** The entry of the last record that is no repeat. */
  private top = 0;

  /** With `mendsXml`, a character that XML forbids is replaced, with a warning. */
  constructor(target: Layout, mendsXml: boolean) {
    const layout = plainLayout(target);
    const dialect = plainDialect(layout);
    this.layout = layout;
    this.placed = target.framing.format === 'xml';
    this.sink = new Sink(layout, dialect);
    this.fields = new ColumnFields(layout, dialect, this.sink, mendsXml && this.placed);
    this.automaton = new Automaton(layout);
    this.cuts = cutsByType(layout);
    this.continues = target.framing.format === 'delimited' && target.framing.continuation !== undefined;
  }

  recipe(position: number, inlets: readonly Inlet[]): Recipe {
    const type = this.layout.structure.positions[position]!.record;
    const key = JSON.stringify([type, inlets]);
    if (!this.fills.has(key)) this.fills.set(key, this.fields.compile(this.layout.records[type]!, inlets));
    return { type, position, fill: this.fills.get(key)! };
  }

  start(constants: Readonly<Record<string, string>>): void {
    this.fields.constants = constants;
    this.position = BEGINNING;
    this.open();
  }

  /** Whether the batch should be taken before a record of this type is added. */
  isFull(type: number): boolean {
    const { count, used, heapLength } = this.sink.batch;
    return (count >= BATCH_RECORDS || used + heapLength >= BATCH_BYTES) && this.cuts[type]!;
  }

  /** `line` is what the record's findings will give as theirs. */
  add(recipe: Recipe, line: number, columns: readonly PageColumn[], at: number): void {
    if (this.automaton.next(this.position, recipe.type) < 0) this.lead(recipe.type);
    this.put(recipe, line, columns, at);
  }

  take(): Batch {
    const { batch } = this.sink;
    this.open();
    return batch;
  }

  finish(): Batch {
    this.lead(-1);
    return Object.assign(this.sink.batch, { final: true });
  }

  private open(): void {
    this.sink.batch = Object.assign(emptyBatch(this.layout, true), { firstLine: 0, offset: 0 });
    this.fields.reserve(0);
  }

  private lead(type: number): void {
    for (const position of madeBefore(this.layout, this.automaton, this.position, type))
      this.put(this.recipe(position, []), 0, [], 0);
  }

  private put({ type, position, fill }: Recipe, line: number, columns: readonly PageColumn[], at: number): void {
    const { sink } = this;
    const { batch } = sink;
    const row = sink.add(batch.rows[type]!, type, 0, 0, line, this.placed ? position : 0);
    fill(row, columns, at);
    this.position = position;
    if (!this.continues) return;
    const record = this.layout.records[type]!;
    if (record.repeatOf === undefined) this.top = batch.count - 1;
    batch.index[this.top * ENTRY + DETAIL]! += continuations(batch, record, row);
  }
}
