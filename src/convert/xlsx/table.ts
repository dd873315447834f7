import type { Layout } from '../../contract/model.ts';
import { isNumeric } from '../../expression/value.ts';
import { columnsOf, recordOf, type Sink, type Table, type Writer } from '../table.ts';
import type { SheetRows } from './encoder.ts';
import { Sheet } from './sheet.ts';
import { Workbook } from './workbook.ts';

export function sheetWriter(layout: Layout, table: Table, sink: Sink): Writer<SheetRows> {
  const { name } = recordOf(layout, table);
  const columns = columnsOf(layout, table).map(({ name: label, type }) => ({
    label,
    type: isNumeric(type) ? 'number' : type.kind,
  }));
  const line = table.lineage.indexOf('line');
  const sheet = new Sheet(name, columns, {
    advice: 'convert to csv or parquet instead',
    placeOf: (row) => `on line ${row[line]}`,
  });
  const workbook = new Workbook([name], sink);
  workbook.nextSheet(sheet);
  return { add: ({ rows }) => workbook.add(rows), finish: () => workbook.finish() };
}
