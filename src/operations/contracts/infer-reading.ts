// Reads the files that `infer` is given, as text or as rows.

import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { type Grid, separatorOf } from '../../authoring/samples/delimited.ts';
import { ZIP } from '../../codec/foreign-content.ts';
import { shownText } from '../../codec/types/cell-mark.ts';
import { charsetNamed } from '../../contract/charset.ts';
import { limitsOf } from '../../contract/layout/limits.ts';
import { Failure } from '../../finding/failure.ts';
import { readBook } from '../../reading/workbook/book.ts';
import { rowsOf } from '../../reading/workbook/rows.ts';
import { Unreadable } from '../../reading/workbook/unreadable.ts';
import { Zip } from '../../reading/workbook/zip.ts';
import { csvRows } from '../files/csv-rows.ts';
import type { InputFile } from '../files/input-file.ts';

export interface Head {
  readonly path: string;
  /** The start of the file. Undefined for a workbook. */
  readonly text?: string;
  /** Where it is not UTF-8. */
  readonly encoding?: string;
}

/** No copybook or specification is larger. */
export const HEAD_BYTES = 8 << 20;
const MOST_ROWS = 100_000;
export async function headOf({ path, size }: InputFile, given: string | undefined): Promise<Head> {
  if (size === 0) throw new Failure('usage', `${path} is empty, or is a pipe; infer reads a saved file`);
  const file = await open(path);
  const { buffer: bytes } = await file.read(Buffer.alloc(Math.min(size, HEAD_BYTES))).finally(() => file.close());
  if (ZIP.equals(bytes.subarray(0, ZIP.length))) return { path };
  const declared = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)/
    .exec(bytes.toString('latin1', 0, 200))?.[1]
    ?.toLowerCase();
  const byMark = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  const isUtf8 =
    charsetNamed('utf-8')!.decode(size > HEAD_BYTES ? bytes.subarray(0, bytes.lastIndexOf(10) + 1) : bytes) !==
    undefined;
  const encoding = byMark ?? (isUtf8 ? undefined : (declared ?? given ?? 'windows-1252'));
  const text = charsetNamed(encoding ?? 'utf-8')
    ?.decoder()(bytes)
    .replace(/^\uFEFF/, '');
  if (text === undefined) throw new Failure('usage', `unknown encoding \`${encoding}\``);
  if (text.includes('\0')) throw new Failure('usage', `${path} is not text or an .xlsx workbook`);
  return { path, text, encoding };
}

async function sheetsOf(path: string): Promise<Grid[]> {
  let zip: Zip | undefined;
  try {
    zip = await Zip.open(path, limitsOf({}));
    const book = await readBook(zip);
    const grids: Grid[] = [];
    for (const sheet of book.sheets.filter(({ visible }) => visible)) {
      const rows: string[][] = [];
      for await (const some of rowsOf(book, sheet)) {
        for (const { cells } of some) rows.push(Array.from(cells, (cell = '') => shownText(cell).trim()));
        if (rows.length >= MOST_ROWS) break;
      }
      if (rows.some((row) => row.some(Boolean))) grids.push({ file: path, rows, sheet: sheet.name });
    }
    if (grids.length === 0) throw new Failure('usage', `${path} has no sheet with anything in it`);
    return grids;
  } catch (error) {
    throw error instanceof Unreadable ? new Failure('usage', `${path}: ${error.finding.message}`) : error;
  } finally {
    zip?.close();
  }
}

export async function gridsOf({ path, text, encoding }: Head): Promise<Grid[]> {
  if (text === undefined) return sheetsOf(path);
  const separator = separatorOf(text.slice(0, 1 << 18));
  const rows: string[][] = [];
  for await (const { cells } of csvRows(path, { separator, encoding, bare_quotes: 'keep' }, MOST_ROWS))
    rows.push(cells.map((cell) => cell.trim()));
  return [{ file: path, rows, separator, encoding }];
}

export async function* textOf({ path, encoding = 'utf-8' }: Head): AsyncGenerator<string> {
  const decode = charsetNamed(encoding)!.decoder();
  for await (const piece of createReadStream(path)) yield decode(piece);
}
