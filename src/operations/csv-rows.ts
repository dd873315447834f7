import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import type { CsvRow } from '../store/schema/reference.ts';

export function csvRows(path: string): CsvRow[] {
  const rows: CsvRow[] = [];
  parse(readFileSync(path), {
    bom: true,
    skip_empty_lines: true,
    relax_column_count: true,
    on_record: (cells, { lines }) => void rows.push({ line: lines, cells }),
  });
  return rows;
}
