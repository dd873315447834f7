// Tells a copybook, a field table and samples apart, and sketches a layout from whichever it is.

import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { type CopybookOptions, looksLikeCopybook, sketchCopybook } from '../../authoring/copybook/infer.ts';
import { type Grid, sketchGrids } from '../../authoring/samples/delimited.ts';
import type { DateOrder } from '../../authoring/samples/moments.ts';
import type { LayoutSketch } from '../../authoring/sketch.ts';
import { sketchTables } from '../../authoring/table/infer.ts';
import { type Entry, tablesIn } from '../../authoring/table/tables.ts';
import { Failure } from '../../finding/failure.ts';
import { stemOf } from '../../workspace/folders.ts';
import type { InputFile } from '../files/input-file.ts';
import { gridsOf, HEAD_BYTES, type Head, headOf, textOf } from './infer-reading.ts';

export const sourceKinds = ['table', 'samples', 'copybook'] as const;
export type SourceKind = (typeof sourceKinds)[number];

interface Options extends CopybookOptions {
  readonly from?: SourceKind;
  readonly dateOrder?: DateOrder;
}

/** A field table's headings come within this many rows, and samples are not searched further for them. */
const MOST_TABLE_ROWS = 20_000;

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
