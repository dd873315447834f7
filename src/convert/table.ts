import { type Batch, lineOf } from '../codec/batch.ts';
import type { Layout, RecordType } from '../contract/model.ts';

/** A column that says where a row came from. Its name is this after an underscore. */
export type Lineage = 'file_id' | 'line' | 'ordinal' | 'parent';

/** The rows of one record type: its lineage columns, and then its fields. */
export interface Table {
  readonly layout: Layout;
  readonly type: RecordType;
  readonly lineage: readonly Lineage[];
  /** The value of the column `_file_id`. */
  readonly fileId?: number;
  /** Whether a program loads it, so that text must not be altered to guard a spreadsheet. */
  readonly forLoader?: boolean;
}

/** Separate files of nested records are of use only if they can be joined again. */
export function lineageOfSeveral({ structure, records }: Layout): Lineage[] {
  const nested = structure.groups.length > 1 || records.some((each) => each.repeatOf !== undefined);
  return nested ? ['line', 'ordinal', 'parent'] : ['line'];
}

export function columnNames({ type, lineage }: Table): string[] {
  return [...lineage.map((name) => `_${name}`), ...type.fields.map((field) => field.name!)];
}

/** 0 where there is none, as for the parent of an outermost record. */
export function lineageValue(table: Table, batch: Batch, record: number, lineage: Lineage): number {
  if (lineage === 'file_id') return table.fileId!;
  if (lineage === 'line') return lineOf(batch, record);
  return lineage === 'ordinal' ? batch.firstOrdinal + record : batch.parents[record]!;
}
