import { Zip, ZipDeflate } from 'fflate';
import type { Sink } from '../table.ts';
import { frameOf } from './frame.ts';
import { type Row, Sheet, type SheetColumn } from './sheet.ts';

/** Writes a workbook as its rows come, in flat memory. */
export class Workbook {
  readonly #sink: Sink;
  readonly #ready: Uint8Array[] = [];
  readonly #zip = new Zip((error, bytes) => {
    if (error) throw error;
    this.#ready.push(bytes);
  });
  #sheets = 0;
  #open?: { readonly sheet: Sheet; readonly file: ZipDeflate };

  constructor(sheetNames: readonly string[], sink: Sink) {
    this.#sink = sink;
    for (const [path, text] of Object.entries(frameOf(sheetNames))) this.#begin(path).push(Buffer.from(text), true);
  }

  nextSheet(sheet: Sheet): void {
    this.#endSheet();
    this.#open = { sheet, file: this.#begin(`xl/worksheets/sheet${++this.#sheets}.xml`) };
    this.#open.file.push(Buffer.from(sheet.opening()));
  }

  add(rows: readonly Row[]): Promise<void> {
    this.#open!.file.push(Buffer.from(this.#open!.sheet.rows(rows)));
    return this.#flush();
  }

  finish(): Promise<void> {
    this.#endSheet();
    this.#zip.end();
    return this.#flush();
  }

  #begin(path: string): ZipDeflate {
    const file = new ZipDeflate(path, { level: 1 });
    this.#zip.add(file);
    file.push(Buffer.from('<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'));
    return file;
  }

  #endSheet(): void {
    this.#open?.file.push(Buffer.from(this.#open.sheet.closing()), true);
  }

  #flush(): Promise<void> {
    return this.#sink(Buffer.concat(this.#ready.splice(0)));
  }
}

interface PagedSheet {
  readonly name: string;
  readonly columns: readonly SheetColumn[];
  readonly pages: AsyncIterable<readonly Row[]>;
}

export async function writeWorkbook(sheets: readonly PagedSheet[], sink: Sink): Promise<void> {
  const workbook = new Workbook(
    sheets.map(({ name }) => name),
    sink,
  );
  const refusals = { advice: 'export to csv instead', placeOf: (_: Row, number: number) => `in row ${number}` };
  for (const { name, columns, pages } of sheets) {
    workbook.nextSheet(new Sheet(name, columns, refusals));
    for await (const rows of pages) await workbook.add(rows);
  }
  await workbook.finish();
}
