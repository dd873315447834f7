// What a layout works out for itself, whatever gives the rows to write.
import type { Layout, RecordType } from '../../contract/model.ts';
import { isNeeded } from '../../contract/uses.ts';
import type { Automaton } from '../automaton.ts';
import { type Batch, cellText, HEAP } from '../batch.ts';
import { storeValue } from '../memory.ts';
import type { Sink } from '../sink.ts';

/** Whether a record can be made with no row, as a trailer of totals can. */
const canMake = (record: RecordType): boolean =>
  record.repeatOf === undefined && !record.fields.some((field) => isNeeded(record, field));

/**
 * The positions of the records to make before one of this type, or with -1 before the end.
 * The judge reports those that cannot be made.
 */
export function madeBefore(layout: Layout, automaton: Automaton, state: number, type: number): readonly number[] {
  const missing = automaton.missing(state, type) ?? [];
  const stop = missing.findIndex((position) => !canMake(layout.records[layout.structure.positions[position]!.record]!));
  return stop < 0 ? missing : missing.slice(0, stop);
}

/** A field that the row gives no value. `state` is `EMPTY` or `ABSENT`. */
export function leaveOut(sink: Sink, id: number, row: number, at: number, needed: boolean, state: number): void {
  const { field, record } = sink.fields.entries[id]!;
  const rows = sink.batch.rows[record.index]!;
  sink.absent(id, row, at, needed);
  if (field.constants?.[0]?.trim() && !field.when) storeValue(sink.batch, rows, row, field.cell, field.constants[0]);
  else rows.states[row * rows.width + field.cell] = state;
}

/** The further lines that a delimited record will take. */
export function continuations(batch: Batch, record: RecordType, row: number): number {
  const rows = batch.rows[record.index]!;
  return record.fields.reduce((lines, { location, cell }) => {
    const at = row * rows.stride + cell;
    return lines + (location.rest && rows.states[at] === HEAP ? cellText(batch, rows, at).split('\n').length - 1 : 0);
  }, 0);
}
