import { type Batch, EMPTY, type Rows, VALUE } from '../../codec/batch.ts';
import type { Layout } from '../../contract/model.ts';
import { type Encoder, lineageValue, type Piece, recordOf, type Table } from '../table.ts';
import { Gathered } from './gathered.ts';
import { type NumberColumn, numberSlice } from './numbers.ts';
import { TEXT, widthOf } from './plain.ts';
import type { Slice } from './slice.ts';
import { textSlice } from './texts.ts';

export interface Slices extends Piece {
  readonly rows: number;
  readonly slices: readonly Slice[];
}

/** Every column takes its numbers from this many cells before the next are read, so that those stay in the cache. */
const CELLS_AT_ONCE = 1 << 13;

function gather(rows: Rows, columns: readonly NumberColumn[]): void {
  const step = Math.ceil(CELLS_AT_ONCE / rows.stride);
  for (const { gathered } of columns) gathered.begin(rows.count);
  for (let from = 0; from < rows.count; from += step)
    for (const { cell, gathered } of columns) gathered.add(rows, cell, from, Math.min(from + step, rows.count));
}

/** A table's lineage as rows of cells, so that it is encoded as fields are. */
function lineageRows(table: Table): (batch: Batch, rows: Rows) => Rows {
  const stride = table.lineage.length;
  let [numbers, states] = [new Float64Array(0), new Uint8Array(0)];
  return (batch, rows) => {
    const cells = rows.count * stride;
    if (states.length < cells) [numbers, states] = [new Float64Array(2 * cells), new Uint8Array(2 * cells)];
    for (const [first, lineage] of table.lineage.entries()) {
      for (let row = 0, cell = first; row < rows.count; row++, cell += stride) {
        const value = lineageValue(table, batch, rows.records[row]!, lineage);
        numbers[cell] = value;
        states[cell] = value > 0 ? VALUE : EMPTY;
      }
    }
    return { ...rows, stride, numbers, states };
  };
}

/** Turns a batch's rows into columns, each with a dictionary of its own where that pays. */
export function parquetEncoder(layout: Layout, table: Table): Encoder<Slices> {
  const { index, fields } = recordOf(layout, table);
  const lineageOf = lineageRows(table);
  const ofLineage = table.lineage.map((_, cell) => ({ cell, width: 8, gathered: new Gathered() }));
  const ofFields = fields.map(({ cell, type }) => ({ cell, width: widthOf(type), gathered: new Gathered() }));
  const ofNumbers = ofFields.filter(({ width }) => width !== TEXT);
  return (batch, room, start) => {
    const rows = batch.rows[index]!;
    const lineage = lineageOf(batch, rows);
    gather(lineage, ofLineage);
    gather(rows, ofNumbers);
    const slices: Slice[] = [];
    const end = (): number => slices.at(-1)?.end ?? start;
    for (const column of ofLineage) slices.push(numberSlice(room, end(), batch, lineage, column));
    for (const column of ofFields) {
      if (column.width === TEXT) slices.push(textSlice(room, end(), batch, rows, column.cell));
      else slices.push(numberSlice(room, end(), batch, rows, column));
    }
    return { start, end: end(), rows: rows.count, slices };
  };
}
