import { constants, crc32, deflateRawSync } from 'node:zlib';
import { Zip, type ZipInputFile } from 'fflate';
import type { Sink } from '../table.ts';
import { frameOf } from './frame.ts';
import { type Row, Sheet, type SheetColumn } from './sheet.ts';

/** A file of the zip, which zlib compresses four times as fast as fflate would. */
class Part implements ZipInputFile {
  readonly filename: string;
  readonly compression = 8;
  size = 0;
  crc = 0;
  ondata?: ZipInputFile['ondata'];

  constructor(filename: string) {
    this.filename = filename;
  }

  push(text: string, last = false): void {
    const bytes = Buffer.from(text);
    const finishFlush = last ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
    this.size += bytes.length;
    this.crc = crc32(bytes, this.crc);
    this.ondata!(null, deflateRawSync(bytes, { level: 1, finishFlush }), last);
  }
}

/** Writes a workbook as its rows come, in flat memory. */
export class Workbook {
  readonly #sink: Sink;
  readonly #ready: Uint8Array[] = [];
  readonly #zip = new Zip((error, bytes) => {
    if (error) throw error;
    this.#ready.push(bytes);
  });
  #sheets = 0;
  #open?: { readonly sheet: Sheet; readonly file: Part };

  constructor(sheetNames: readonly string[], sink: Sink) {
    this.#sink = sink;
    for (const [path, text] of Object.entries(frameOf(sheetNames))) this.#begin(path).push(text, true);
  }

  nextSheet(sheet: Sheet): void {
    this.#endSheet();
    this.#open = { sheet, file: this.#begin(`xl/worksheets/sheet${++this.#sheets}.xml`) };
    this.#open.file.push(sheet.opening());
  }

  add(rows: readonly Row[]): Promise<void> {
    this.#open!.file.push(this.#open!.sheet.rows(rows));
    return this.#flush();
  }

  finish(): Promise<void> {
    this.#endSheet();
    this.#zip.end();
    return this.#flush();
  }

  #begin(path: string): Part {
    const file = new Part(path);
    this.#zip.add(file);
    file.push('<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n');
    return file;
  }

  #endSheet(): void {
    this.#open?.file.push(this.#open.sheet.closing(), true);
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
