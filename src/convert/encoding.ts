import type { Step } from '../codec/step.ts';
import type { Layout } from '../contract/model.ts';
import type { FormatName } from './formats.ts';
import { parquetEncoder } from './parquet/encoder.ts';
import { type Encoder, type Piece, rowsIn, type Table } from './table.ts';
import { csvEncoder } from './text/csv.ts';
import { jsonlEncoder } from './text/jsonl.ts';
import { sheetEncoder } from './xlsx/encoder.ts';

const ENCODERS: Record<FormatName, (layout: Layout, table: Table) => Encoder> = {
  jsonl: jsonlEncoder,
  csv: csvEncoder,
  parquet: parquetEncoder,
  xlsx: sheetEncoder,
};

/** Gives each table's piece of a batch, or null where the batch has none of its rows. */
export const encoding: Step<{ format: FormatName; tables: readonly Table[] }, (Piece | null)[]> = {
  name: 'encoding',
  prepare(layout, { format, tables }) {
    const encoders: Encoder[] = [];
    return (batch, room) => {
      let end = 0;
      return tables.map((table, at) => {
        if (rowsIn(batch, table) === 0) return null;
        encoders[at] ??= ENCODERS[format](layout, table);
        const piece = encoders[at](batch, room, end);
        end = piece.end;
        return piece;
      });
    };
  },
};
