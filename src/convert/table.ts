import { type Batch, lineOf } from '../codec/batch.ts';
import type { Room } from '../codec/step.ts';
import type { FieldType, Layout, RecordType } from '../contract/model.ts';

/** A column that says where a row came from. Its name is this after an underscore. */
export type Lineage = 'file_id' | 'line' | 'ordinal' | 'parent';

/** The rows of one output: its lineage columns, and then its fields. It travels to the workers as JSON. */
export interface Table {
  /** Record types, by index. Only JSONL takes more than one. */
  readonly types: readonly number[];
  readonly lineage: readonly Lineage[];
  /** The value of the column `_file_id`. */
  readonly fileId?: number;
  /** Whether a program loads it, so that text must not be altered to guard a spreadsheet. */
  readonly forLoader?: boolean;
}

/** What a batch adds to a table. Its bytes lie in the room, from `start` up to `end`. */
export interface Piece {
  readonly start: number;
  readonly end: number;
}

/** The half of a format that any thread can run, for any batch. */
export type Encoder<Made extends Piece = Piece> = (batch: Batch, room: Room, start: number) => Made;

/** Takes the bytes of one output, in order. Their memory is used again once it resolves. */
export type Sink = (bytes: Uint8Array) => Promise<void>;

/** The half of a format that puts the pieces together, in order. */
export interface Writer<Made extends Piece = Piece> {
  add(piece: Made, room: Room): Promise<void>;
  finish(): Promise<void>;
}

export interface Column {
  readonly name: string;
  readonly type: FieldType;
}

const LINEAGE_TYPE: FieldType = { kind: 'integer', scale: 0, precision: 18 };

/** Separate files of nested records are of use only if they can be joined again. */
export function lineageOfSeveral({ structure, records }: Layout): Lineage[] {
  const nested = structure.groups.length > 1 || records.some((each) => each.repeatOf !== undefined);
  return nested ? ['line', 'ordinal', 'parent'] : ['line'];
}

export const recordOf = (layout: Layout, table: Table): RecordType => layout.records[table.types[0]!]!;

export const rowsIn = (batch: Batch, { types }: Table): number =>
  types.reduce((sum, type) => sum + batch.rows[type]!.count, 0);

export function columnsOf(layout: Layout, table: Table): Column[] {
  return [
    ...table.lineage.map((name) => ({ name: `_${name}`, type: LINEAGE_TYPE })),
    ...recordOf(layout, table).fields.map(({ name, type }) => ({ name: name!, type })),
  ];
}

/** 0 where there is none, as for the parent of an outermost record. */
export function lineageValue(table: Table, batch: Batch, record: number, lineage: Lineage): number {
  if (lineage === 'file_id') return table.fileId!;
  if (lineage === 'line') return lineOf(batch, record);
  return lineage === 'ordinal' ? batch.firstOrdinal + record : batch.parents[record]!;
}
