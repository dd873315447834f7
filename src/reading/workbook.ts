import { Readable } from 'node:stream';
import { readSheet } from 'read-excel-file/node';
import { type Input, inputOf } from '../codec/input.ts';
import { type OpenFile, openFile } from '../codec/open.ts';
import type { DelimitedFraming, Layout } from '../contract/model.ts';

const forSheets = new WeakMap<Layout, Layout>();

/** A sheet is read as the CSV that it would be saved as. */
export function sheetLayout(layout: Layout): Layout {
  const framing = { ...(layout.framing as DelimitedFraming), separator: ',', quote: '"' };
  if (!forSheets.has(layout)) forSheets.set(layout, { ...layout, encoding: 'utf-8', framing });
  return forSheets.get(layout)!;
}

export async function openWorkbook(layout: Layout, input: Input): Promise<OpenFile> {
  async function* pieces(): AsyncGenerator<Buffer> {
    for (let piece = Buffer.alloc(1 << 16), count = 1; count > 0; piece = Buffer.alloc(1 << 16)) {
      count = await input(piece, 0, piece.length);
      yield piece.subarray(0, count);
    }
  }
  const { sheet = 1 } = layout.framing as DelimitedFraming;
  const rows = await readSheet(Readable.from(pieces()), sheet, { trim: false, parseNumber: (text) => text });
  const cell = (value: unknown): string =>
    value instanceof Date ? value.toISOString().slice(0, -1) : String(value ?? '');
  const lines = rows.map((row) =>
    Buffer.from(`${row.map((value) => `"${cell(value).replaceAll('"', '""')}"`).join()}\n`),
  );
  return openFile(layout, inputOf(lines.values()), { rowsAreLines: true });
}
