// Adds the records that are to be written to a batch, and tells which others the layout must make around them.
import type { Layout, RecordType } from '../../contract/model.ts';
import { isNeeded } from '../../contract/uses.ts';
import { Automaton, BEGINNING } from '../automaton.ts';
import { cellText, DETAIL, END, ENTRY, HEAP } from '../batch.ts';
import { cutsByType } from '../decoder.ts';
import { GivenCells } from './given-cells.ts';
import { plainLayout } from './plain-layout.ts';

const NONE: readonly number[] = [];

/** Whether a record can be made with no row, as a trailer of totals can. */
const canMake = (record: RecordType): boolean =>
  record.repeatOf === undefined && !record.fields.some((field) => isNeeded(record, field));

export class RecordRun {
  /** The target's `plainLayout`. */
  readonly layout: Layout;
  readonly cells: GivenCells;
  readonly automaton: Automaton;
  /** By type: whether a batch may end before it. */
  readonly cuts: readonly boolean[];
  /** XML alone can have one type in several places, so there the judge is told the position. */
  readonly placed: boolean;
  /** Whether a record may take further lines. */
  readonly continues: boolean;
  /** That of the last record. */
  position = BEGINNING;
  /** The entry of the last record that is no repeat. */
  private top = 0;

  constructor(target: Layout) {
    this.layout = plainLayout(target);
    this.cells = new GivenCells(this.layout);
    this.automaton = new Automaton(this.layout);
    this.cuts = cutsByType(this.layout);
    this.placed = target.framing.format === 'xml';
    this.continues = target.framing.format === 'delimited' && target.framing.continuation !== undefined;
  }

  restart(): void {
    this.position = BEGINNING;
  }

  typeAt(position: number): number {
    return this.layout.structure.positions[position]!.record;
  }

  /**
   * The positions of the records to make before one of this type, or with -1 before the end.
   * The judge reports those that cannot be made.
   */
  toMake(type: number): readonly number[] {
    if (type >= 0 && this.automaton.next(this.position, type) >= 0) return NONE;
    const missing = this.automaton.missing(this.position, type) ?? NONE;
    const stop = missing.findIndex((position) => !canMake(this.layout.records[this.typeAt(position)]!));
    return stop < 0 ? missing : missing.slice(0, stop);
  }

  /** Gives the new record's row. Its `position` is -1 if it has no place. */
  add(type: number, position: number, start: number, end: number, line: number): number {
    const { sink } = this.cells;
    const { batch } = sink;
    if (this.layout.records[type]!.repeatOf === undefined || batch.count === 0) this.top = batch.count;
    const row = sink.add(batch.rows[type]!, type, start, end, line, this.placed ? position : 0);
    batch.index[this.top * ENTRY + END] = end;
    if (position >= 0) this.position = position;
    return row;
  }

  /** Once the last record's cells are filled, notes the further lines that it will take. */
  countLines(type: number, row: number): void {
    if (!this.continues) return;
    const { batch } = this.cells.sink;
    const rows = batch.rows[type]!;
    for (const { location, cell } of this.layout.records[type]!.fields) {
      const at = row * rows.stride + cell;
      if (location.rest && rows.states[at] === HEAP)
        batch.index[this.top * ENTRY + DETAIL]! += cellText(batch, rows, at).split('\n').length - 1;
    }
  }
}
