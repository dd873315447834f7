// Reads a CSV file with no layout of its own, such as a reference file, as rows of text.
import { basename } from 'node:path';
import { type Batch, cellValue, END, ENTRY, lineOf, ROW, TYPE } from '../../codec/batch.ts';
import { Document } from '../../contract/document.ts';
import { compileLayout } from '../../contract/layout/compile.ts';
import { Failure } from '../../finding/failure.ts';
import type { CsvRow } from '../../store/schema/reference.ts';

const RECORDS = { row: [{ name: 'cell', repeat: 'rest', fields: [{ name: 'text', optional: true, trim: false }] }] };

/** A repeat of the `rest` stops before any empty cells at the end of its row, so those are counted by their separators. */
function emptyTail({ bytes, index }: Batch, row: number, lastCell: number, separator: string): string[] {
  const tail = bytes.toString('latin1', index[lastCell * ENTRY + END], index[row * ENTRY + END]);
  return tail
    .split(separator)
    .slice(1)
    .map(() => '');
}

/** `settings` are keys of a layout, such as its separator. Reading stops soon after `most` rows. */
export async function* csvRows(
  path: string,
  settings: { readonly separator?: string; readonly [key: string]: unknown } = {},
  most = Number.POSITIVE_INFINITY,
): AsyncGenerator<CsvRow> {
  // A store is seeded once, and most commands need no reader.
  const { Reader } = await import('../../reading/reader.ts');
  const layout = compileLayout(
    new Document(
      'CSV',
      JSON.stringify({ format: 'delimited', header: false, short_records: 'allow', ...settings, records: RECORDS }),
    ),
    'CSV',
  );
  const cell = layout.records.find(({ repeatOf }) => repeatOf !== undefined)!;
  const reading = new Reader({ workers: 0 }).read(layout, { name: basename(path), path }, { values: true });
  const rows: { line: number; cells: string[] }[] = [];
  for await (const batch of reading) {
    for (let record = 0, row = 0; record < batch.count; record++) {
      const type = batch.index[record * ENTRY + TYPE];
      const cells = batch.rows[cell.index]!;
      if (type === cell.repeatOf) {
        row = record;
        rows.push({ line: lineOf(batch, record), cells: [] });
      }
      if (type !== cell.index) continue;
      const text = cellValue(batch, cells, batch.index[record * ENTRY + ROW]! * cells.stride, cell.fields[0]!.type);
      const isLast = record + 1 === batch.count || batch.index[(record + 1) * ENTRY + TYPE] !== cell.index;
      rows
        .at(-1)!
        .cells.push(String(text ?? ''), ...(isLast ? emptyTail(batch, row, record, settings.separator ?? ',') : []));
    }
    if (rows.length >= most) break;
  }
  const fault = reading.report.findings.find(({ severity }) => severity === 'error');
  if (fault) throw new Failure('usage', `${path}:${fault.line ?? 1}: ${fault.message}`);
  yield* rows;
}
