import { type Batch, lineOf } from '../codec/batch.ts';
import type { Layout, RecordType } from '../contract/model.ts';

/** A column that says where a row came from. Its name is this after an underscore. */
export type Lineage = 'line' | 'ordinal' | 'parent';

/** The rows of one record type: its lineage columns, and then its fields. */
export interface Table {
  readonly layout: Layout;
  readonly type: RecordType;
  readonly lineage: readonly Lineage[];
}

export function columnNames({ type, lineage }: Table): string[] {
  return [...lineage.map((name) => `_${name}`), ...type.fields.map((field) => field.name!)];
}

/** 0 where there is none, as for the parent of an outermost record. */
export function lineageValue(batch: Batch, record: number, lineage: Lineage): number {
  if (lineage === 'line') return lineOf(batch, record);
  return lineage === 'ordinal' ? batch.firstOrdinal + record : batch.parents[record]!;
}
