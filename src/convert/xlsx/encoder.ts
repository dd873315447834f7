import { cellValue } from '../../codec/batch.ts';
import type { Layout } from '../../contract/model.ts';
import { valueText } from '../../expression/value.ts';
import type { Plain } from '../../store/store.ts';
import { type Encoder, lineageValue, type Piece, recordOf, type Table } from '../table.ts';

export interface SheetRows extends Piece {
  readonly rows: readonly (readonly Plain[])[];
}

/** Gives each value in its plain form. Only the writer knows a row's place in the sheet, which its cells must name. */
export function sheetEncoder(layout: Layout, table: Table): Encoder<SheetRows> {
  const { index, fields } = recordOf(layout, table);
  return (batch, _room, start) => {
    const rows = batch.rows[index]!;
    const rowAt = (row: number): Plain[] => [
      ...table.lineage.map((lineage) => lineageValue(table, batch, rows.records[row]!, lineage) || null),
      ...fields.map(({ cell, type }) => {
        const value = cellValue(batch, rows, row * rows.stride + cell, type);
        return value === null || typeof value === 'boolean' ? value : valueText(value, type);
      }),
    ];
    return { start, end: start, rows: Array.from({ length: rows.count }, (_, row) => rowAt(row)) };
  };
}
