import { type Batch, HEAP, type Rows, VALUE, wideNumber } from '../codec/batch.ts';
import type { Field } from '../contract/model.ts';
import { valueText } from '../expression/value.ts';
import { putAscii, putDate, putNumber, putTime, putTimestamp } from './spelling.ts';

/** Bytes enough for any value but text, with its quotes and a separator, unless it is a number past 2^53. */
const NARROW_BYTES = 32;

/** Puts a cell that holds a value of any kind but text. */
export function putCell(out: Uint8Array, at: number, batch: Batch, rows: Rows, cell: number, field: Field): number {
  const { type } = field;
  if (rows.states[cell] !== VALUE) return putAscii(out, at, valueText(wideNumber(batch, rows, cell), type));
  const value = rows.numbers[cell]!;
  switch (type.kind) {
    case 'integer':
    case 'decimal':
      return putNumber(out, at, value, type.scale);
    case 'date':
      return putDate(out, at, value);
    case 'time':
      return putTime(out, at, value);
    case 'flag':
      return putAscii(out, at, value === 1 ? 'true' : 'false');
    default:
      return putTimestamp(out, at, value);
  }
}

/** The most bytes that a field's cell can take, apart from the characters of its text. */
export const cellBytes = ({ type }: Field): number =>
  NARROW_BYTES + (type.kind === 'text' ? 0 : Math.max(type.precision, type.scale));

/** The length of all the text in a row. `base` is the row's first cell. */
export function textBytes(rows: Rows, base: number, textCells: readonly number[]): number {
  let bytes = 0;
  for (let index = 0; index < textCells.length; index++) {
    const cell = base + textCells[index]!;
    if (rows.states[cell]! <= HEAP) bytes += rows.spans[2 * cell + 1]! - rows.spans[2 * cell]!;
  }
  return bytes;
}

export const textCellsOf = (fields: readonly Field[]): number[] =>
  fields.filter((field) => field.type.kind === 'text').map((field) => field.cell);
