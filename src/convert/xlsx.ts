import writeExcelFile, { type Cell } from 'write-excel-file/node';
import { cellValue, lineOf } from '../codec/batch.ts';
import type { FieldType } from '../contract/model.ts';
import { absolute } from '../expression/exact.ts';
import { type Value, valueText } from '../expression/value.ts';
import { Failure } from '../finding/failure.ts';
import type { Converter, Sink } from './converter.ts';
import { escaped, FIRST_DAY, LONGEST_TEXT, MOST_ROWS } from './excel.ts';
import { columnNames, lineageValue, type Table } from './table.ts';

/** The library builds a whole sheet in memory, and in the end as one string. */
const MOST_CELLS = 5_000_000;
/** Excel keeps 15 digits of a number. */
const FIRST_INEXACT = 1e15;
const MILLISECONDS_PER_DAY = 86_400_000;

/** A value that Excel would alter goes in as text. A text cell is never a formula, whatever it starts with. */
function sheetCell(value: Value, type: FieldType): Cell {
  if (value === null || typeof value === 'boolean') return value;
  if (typeof value === 'string') return escaped(value);
  if (type.kind === 'date' && value >= FIRST_DAY) return new Date(Number(value) * MILLISECONDS_PER_DAY);
  const text = valueText(value, type);
  if ((type.kind !== 'integer' && type.kind !== 'decimal') || absolute(value) >= FIRST_INEXACT) return text;
  // Without a format, Excel shows twelve digits or more in scientific notation.
  if (type.scale === 0 && text.length < 12) return Number(text);
  return { value: Number(text), format: type.scale === 0 ? '0' : `0.${'0'.repeat(type.scale)}` };
}

function tooLarge(fault: string): Failure {
  return new Failure('refused', `${fault}; convert to csv or parquet instead`);
}

export function xlsxConverter(table: Table, sink: Sink): Converter {
  const { type, lineage } = table;
  const names = columnNames(table);
  const sheet: Cell[][] = [names.map((value) => ({ value, fontWeight: 'bold' }))];
  return {
    async append(batch) {
      const rows = batch.rows[type.index]!;
      const total = sheet.length - 1 + rows.count;
      if (total > MOST_ROWS) throw tooLarge(`an Excel sheet holds 1,048,575 rows, and ${type.name} has more`);
      if (total * names.length > MOST_CELLS)
        throw tooLarge(`a sheet is limited to 5 million cells, and ${type.name} has more`);
      for (let row = 0; row < rows.count; row++) {
        const record = rows.records[row]!;
        const cells = type.fields.map((field) => {
          const value = cellValue(batch, rows, row * rows.stride + field.cell, field.type);
          if (typeof value !== 'string' || value.length <= LONGEST_TEXT) return sheetCell(value, field.type);
          throw tooLarge(
            `an Excel cell holds 32,767 characters, and ${field.name} on line ${lineOf(batch, record)} has more`,
          );
        });
        sheet.push([...lineage.map((column) => lineageValue(table, batch, record, column) || null), ...cells]);
      }
    },
    async finish() {
      const columns = names.map((name) => ({ width: Math.max(name.length + 2, 12) }));
      const options = { sheet: type.name.slice(0, 31), columns, stickyRowsCount: 1, dateFormat: 'yyyy-mm-dd' };
      await sink(await writeExcelFile(sheet, options).toBuffer());
    },
  };
}
