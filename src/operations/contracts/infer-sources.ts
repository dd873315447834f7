// Reads what `infer` is given, and tells a copybook, a field table and samples apart.
import { createReadStream, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { type CopybookOptions, looksLikeCopybook, sketchCopybook } from '../../authoring/copybook/infer.ts';
import { type Grid, separatorOf, sketchGrids } from '../../authoring/samples/delimited.ts';
import type { DateOrder } from '../../authoring/samples/types.ts';
import type { LayoutSketch } from '../../authoring/sketch.ts';
import { sketchTables } from '../../authoring/table/infer.ts';
import { type Entry, tablesIn } from '../../authoring/table/tables.ts';
import { shownText } from '../../codec/types/cell-mark.ts';
import { charsetNamed } from '../../contract/charset.ts';
import { limitsOf } from '../../contract/layout/limits.ts';
import { Failure } from '../../finding/failure.ts';
import { readBook } from '../../reading/workbook/book.ts';
import { rowsOf } from '../../reading/workbook/rows.ts';
import { Unreadable } from '../../reading/workbook/unreadable.ts';
import { Zip } from '../../reading/workbook/zip.ts';
import { stemOf } from '../../workspace/folders.ts';
import { csvRows } from '../files/csv-rows.ts';
import type { InputFile } from '../files/input-file.ts';

export const sourceKinds = ['table', 'samples', 'copybook'] as const;
export type SourceKind = (typeof sourceKinds)[number];

interface Options extends CopybookOptions {
  readonly from?: SourceKind;
  readonly dateOrder?: DateOrder;
}

interface Head {
  readonly path: string;
  /** The start of the file. Undefined for a workbook. */
  readonly text?: string;
  /** Where it is not UTF-8. */
  readonly encoding?: string;
}

/** No copybook or specification is larger. */
const HEAD_BYTES = 8 << 20;
const MOST_ROWS = 100_000;
/** A field table's headings come within this many rows, and samples are not searched further for them. */
const MOST_TABLE_ROWS = 20_000;

async function headOf({ path, size }: InputFile, given: string | undefined): Promise<Head> {
  if (size === 0) throw new Failure('usage', `${path} is empty, or is a pipe; infer reads a saved file`);
  const file = await open(path);
  const { buffer: bytes } = await file.read(Buffer.alloc(Math.min(size, HEAD_BYTES))).finally(() => file.close());
  if (bytes.toString('latin1', 0, 4) === 'PK\x03\x04') return { path };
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

async function gridsOf({ path, text, encoding }: Head): Promise<Grid[]> {
  if (text === undefined) return sheetsOf(path);
  const separator = separatorOf(text.slice(0, 1 << 18));
  const rows: string[][] = [];
  for await (const { cells } of csvRows(path, { separator, encoding, bare_quotes: 'keep' }, MOST_ROWS))
    rows.push(cells.map((cell) => cell.trim()));
  return [{ file: path, rows, separator, encoding }];
}

/** A sheet's name may be all the title that its table has. */
async function entriesOf(head: Head): Promise<Entry[]> {
  const isText = head.text !== undefined && !/\.[ct]sv$/i.test(head.path);
  const lines =
    head.text?.split(/\r\n?|\n/, MOST_TABLE_ROWS).map((line) => line.replaceAll('\u00a0', ' ').slice(0, 2000)) ?? [];
  if (isText && tablesIn(lines).tables.length > 0) return lines;
  const grids = await gridsOf(head).catch((error) => (isText && error instanceof Failure ? [] : Promise.reject(error)));
  const titled = ({ sheet = '' }: Grid): Entry[] =>
    grids.length > 1 && !/^sheet ?\d+$/i.test(sheet) ? [[], `# ${sheet} record`] : [];
  return grids.flatMap((grid) => [...titled(grid), ...grid.rows.slice(0, MOST_TABLE_ROWS)]);
}

async function* textOf({ path, encoding = 'utf-8' }: Head): AsyncGenerator<string> {
  const decode = charsetNamed(encoding)!.decoder();
  for await (const piece of createReadStream(path)) yield decode(piece);
}

async function fromSamples(heads: readonly Head[], source: string, { dateOrder }: Options): Promise<LayoutSketch> {
  const isXml = ({ text = '' }: Head): boolean => /^\s*</.test(text);
  if (heads.every(isXml)) {
    const { XmlSurvey } = await import('../../authoring/samples/xml.ts');
    const survey = new XmlSurvey();
    for (const head of heads) await survey.take(head.path, textOf(head));
    return survey.sketch(source, dateOrder);
  }
  if (heads.some(isXml))
    throw new Failure('usage', 'some of these files are XML and some are not; infer one layout for each kind of file');
  const grids: Grid[] = [];
  for (const head of heads) {
    const sheets = await gridsOf(head);
    const largest = sheets.toSorted((a, b) => b.rows.length - a.rows.length)[0]!;
    grids.push({ ...largest, sheet: sheets.length > 1 ? largest.sheet : undefined });
  }
  const [{ file, rows }] = grids as [Grid];
  const parted = rows.filter(({ length }) => length > 1).length;
  if (parted < rows.length * 0.8 && !/\.(csv|xlsx)$/i.test(file))
    throw new Failure(
      'usage',
      `${file} is no copybook, field table, CSV or XML. For a fixed-width file, give the table of its fields, with headings such as Name, Start, Length and Type.`,
    );
  return sketchGrids(source, grids, dateOrder);
}

export async function sketchOf(
  files: readonly InputFile[],
  out: string,
  options: Options,
): Promise<{ from: SourceKind; sketch: LayoutSketch }> {
  const heads = await Promise.all(files.map((file) => headOf(file, options.encoding)));
  const [{ path, text = '' }] = heads as [Head];
  const source = files.length > 3 ? `${files.length} files` : files.map((file) => basename(file.path)).join(', ');
  const isCopybook = /\.(cpy|cob|cbl|copy)$/i.test(path) || (!/^\s*</.test(text) && looksLikeCopybook(text));
  if (options.from === 'copybook' || (!options.from && isCopybook)) {
    if (files.length > 1 || files[0]!.size > HEAD_BYTES)
      throw new Failure('usage', 'infer reads one copybook at a time, of up to 8 MiB');
    return { from: 'copybook', sketch: sketchCopybook(path, readFileSync(path, 'utf8'), options) };
  }
  if (options.from !== 'samples' && !/^\s*</.test(text)) {
    const { tables, assumed } = tablesIn((await Promise.all(heads.map(entriesOf))).flat());
    if (tables.length > 0)
      return { from: 'table', sketch: sketchTables(source, stemOf(out), tables, assumed, options.encoding) };
  }
  if (options.from === 'table')
    throw new Failure(
      'usage',
      `no field table was found in ${source}; it needs headings such as Name, Start, Length and Type`,
    );
  return { from: 'samples', sketch: await fromSamples(heads, source, options) };
}
