// Totals that stand before the records which they count, as in a header. They take a first pass over the rows.
import type { Layout } from '../../contract/model.ts';
import { type Batch, ENTRY, ROW, TYPE } from '../batch.ts';
import type { Derived } from '../judge/derived.ts';
import { storeValue } from '../memory.ts';

/** Whether a computed field may have to be written before the records that it depends on are read. */
export function looksAhead({ records, aggregates, structure }: Layout): boolean {
  const waits = (owner: number): boolean => records[owner]?.fields.some((field) => field.late && !field.value) ?? false;
  return aggregates.some(
    ({ owner, timing, groups }) =>
      timing !== 'now' && waits(owner) && groups.some((group) => !structure.groups[group]!.implicit),
  );
}

/** Gives a batch's records what the first pass worked out for them. */
export function storeLateValues(batch: Batch, late: Derived['late']): void {
  for (let at = 0; late.size > 0 && at < batch.count; at++) {
    const values = late.get(batch.firstOrdinal + at);
    if (!values) continue;
    const rows = batch.rows[batch.index[at * ENTRY + TYPE]!]!;
    for (const [field, value] of values) storeValue(batch, rows, batch.index[at * ENTRY + ROW]!, field.cell, value);
  }
}
