import type { Layout } from '../../contract/model.ts';
import { type Encoder, type Piece, recordOf, type Table } from '../table.ts';
import { lineageSlice, numberSlice } from './numbers.ts';
import { TEXT, widthOf } from './plain.ts';
import type { Slice } from './slice.ts';
import { textSlice } from './texts.ts';

export interface Slices extends Piece {
  readonly rows: number;
  readonly slices: readonly Slice[];
}

/** Turns a batch's rows into columns, each with a dictionary of its own where that pays. */
export function parquetEncoder(layout: Layout, table: Table): Encoder<Slices> {
  const { index, fields } = recordOf(layout, table);
  return (batch, room, start) => {
    const rows = batch.rows[index]!;
    const slices: Slice[] = [];
    const end = (): number => slices.at(-1)?.end ?? start;
    for (const lineage of table.lineage) slices.push(lineageSlice(room, end(), batch, table, lineage));
    for (const { cell, type } of fields) {
      const width = widthOf(type);
      slices.push(
        width === TEXT ? textSlice(room, end(), batch, rows, cell) : numberSlice(room, end(), batch, rows, cell, width),
      );
    }
    return { start, end: end(), rows: rows.count, slices };
  };
}
