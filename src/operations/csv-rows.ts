// Reads a CSV file with no layout of its own, such as a reference file, as rows of text.
import { basename } from 'node:path';
import { cellValue, ENTRY, lineOf, ROW, TYPE } from '../codec/batch.ts';
import { Document } from '../contract/document.ts';
import { compileLayout } from '../contract/layout/compile.ts';
import { Failure } from '../finding/failure.ts';
import type { CsvRow } from '../store/schema/reference.ts';

const RECORDS = { row: [{ name: 'cell', repeat: 'rest', fields: [{ name: 'text', optional: true, trim: false }] }] };

/** `settings` are keys of a layout, such as its separator. Reading stops soon after `most` rows. */
export async function* csvRows(
  path: string,
  settings: object = {},
  most = Number.POSITIVE_INFINITY,
): AsyncGenerator<CsvRow> {
  // A store is seeded once, and most commands need no reader.
  const { Reader } = await import('../reading/reader.ts');
  const layout = compileLayout(
    new Document('CSV', JSON.stringify({ format: 'delimited', header: false, ...settings, records: RECORDS })),
    'CSV',
  );
  const cell = layout.records.find(({ repeatOf }) => repeatOf !== undefined)!;
  const reading = new Reader({ workers: 0 }).read(layout, { name: basename(path), path }, { values: true });
  const rows: { line: number; cells: string[] }[] = [];
  for await (const batch of reading) {
    for (let record = 0; record < batch.count; record++) {
      const type = batch.index[record * ENTRY + TYPE];
      const cells = batch.rows[cell.index]!;
      if (type === cell.repeatOf) rows.push({ line: lineOf(batch, record), cells: [] });
      if (type !== cell.index) continue;
      const text = cellValue(batch, cells, batch.index[record * ENTRY + ROW]! * cells.stride, cell.fields[0]!.type);
      rows.at(-1)!.cells.push(String(text ?? ''));
    }
    if (rows.length >= most) break;
  }
  const fault = reading.report.findings.find(({ severity }) => severity === 'error');
  if (fault) throw new Failure('usage', `${path}:${fault.line ?? 1}: ${fault.message}`);
  yield* rows;
}
