// A layout from the rows of CSV files or sheets.
import { Failure } from '../../finding/failure.ts';
import { Names } from '../names.ts';
import type { LayoutSketch, RecordSketch } from '../sketch.ts';
import type { DateOrder } from './moments.ts';
import { Seen } from './seen.ts';
import { SAMPLE_GUESS, Typist } from './typist.ts';

type Row = readonly string[];

export interface Grid {
  readonly file: string;
  readonly rows: readonly Row[];
  readonly separator?: string;
  readonly encoding?: string;
  readonly sheet?: string;
}

const SEPARATORS = [',', ';', '\t', '|'];
const MOST_TITLE_ROWS = 20;
const MOST_TYPES = 20;

const filled = (row: Row): string[] => row.filter(Boolean);
const isValue = (cell: string): boolean => /^[-+(]?[\d.,:/ T-]*\d[)Z-]?$/.test(cell);
const keyOf = (title: string): string => title.toLowerCase().replace(/[^\p{L}\d]/gu, '');

/** The one that parts the most lines into the same number of cells. */
export function separatorOf(text: string): string {
  const [, named] = /^"?sep=(.)/i.exec(text) ?? [];
  const lines = text.replace(/"[^"]*"/g, '').split(/\r\n?|\n/, 100);
  const score = (separator: string): number => {
    const counts = lines.map((line) => line.split(separator).length).filter((count) => count > 1);
    // Decimal commas part data rows evenly too, but not the header.
    return Math.max(0, ...counts.map((count) => counts.filter((other) => other === count).length + count / 1000));
  };
  return named ?? SEPARATORS.toSorted((a, b) => score(b) - score(a))[0]!;
}

/** The first row that is as full as the data, if it holds names. */
function headerOf(rows: readonly Row[]): number {
  const widths = rows.slice(0, MOST_TITLE_ROWS).map((row) => filled(row).length);
  const at = widths.findIndex((width) => width > Math.max(...widths) / 2 && width >= Math.min(2, Math.max(...widths)));
  const titles = filled(rows[at] ?? []);
  const isCode =
    /^[A-Z\d]{1,3}$/.test(titles[0] ?? '') &&
    new Set(rows.slice(at, at + MOST_TITLE_ROWS).map(({ length }) => length)).size > 1;
  const named = titles.filter((title) => !isValue(title) || (/^(19|20)\d\d$/.test(title) && titles.length > 2));
  return named.length === titles.length && !isCode && new Set(titles.map(keyOf)).size === titles.length ? at : -1;
}

function headed(grids: readonly Grid[], dateOrder?: DateOrder): { typist: Typist; records: RecordSketch[] } {
  const columns = new Map<string, { title: string; seen: Seen }>();
  let count = 0;
  for (const { file, rows } of grids) {
    const at = headerOf(rows);
    if (at < 0)
      throw new Failure(
        'usage',
        `${file} has no header row, and ${grids[0]!.file} has one; infer one layout for each kind of file`,
      );
    const titles = rows[at]!;
    const shared = filled(titles).filter((title) => columns.has(keyOf(title))).length;
    if (columns.size > 0 && shared <= Math.min(filled(titles).length, columns.size) * 0.7)
      throw new Failure(
        'usage',
        `${file} has other columns than ${grids[0]!.file}; infer one layout for each kind of file`,
      );
    const own = [...titles].map((title) =>
      title && keyOf(title)
        ? (columns.get(keyOf(title)) ?? columns.set(keyOf(title), { title, seen: new Seen() }).get(keyOf(title)))
        : undefined,
    );
    for (const row of rows.slice(at + 1)) for (const [i, column] of own.entries()) column?.seen.add(row[i] ?? '');
    count += rows.length - at - 1;
  }
  const typist = new Typist(
    [...columns.values()].map(({ seen }) => seen),
    true,
    dateOrder,
  );
  const names = new Names();
  const fields = [...columns.values()].map(({ title, seen }) => {
    const name = names.claim(title);
    return typist.field(name, name === title ? {} : { column: title }, seen, Math.max(count, 1));
  });
  return { typist, records: [{ name: 'row', keys: {}, guesses: [], fields }] };
}

/** With no header, rows of several lengths are taken for types of record that their first cells tell apart. */
function positional(grids: readonly Grid[], dateOrder?: DateOrder): { typist: Typist; records: RecordSketch[] } {
  const rows = grids.flatMap((grid) => grid.rows);
  const marks = [...new Set(rows.map(([first]) => first ?? ''))];
  const hasTypes =
    new Set(rows.map(({ length }) => length)).size > 1 &&
    marks.length > 1 &&
    marks.length <= MOST_TYPES &&
    marks.every((mark) => /^\w{1,8}$/.test(mark));
  const types = (hasTypes ? marks : [undefined]).map((mark) => {
    const own = rows.filter(([first]) => mark === undefined || first === mark);
    const seen = Array.from({ length: own.reduce((most, { length }) => Math.max(most, length), 0) }, () => new Seen());
    for (const row of own) for (const [i, cell] of row.entries()) seen[i]!.add(cell ?? '');
    return { mark, seen, count: own.length };
  });
  const typist = new Typist(
    types.flatMap(({ seen }) => seen),
    false,
    dateOrder,
  );
  const names = new Names(['file', 'previous']);
  const records = types.map(({ mark, seen, count }) => ({
    name: names.claim(mark === undefined ? 'row' : `record ${mark}`),
    keys: {},
    guesses: mark === undefined ? [] : ['Its first cell tells it from the other records.'],
    fields: seen.map((cells, i) =>
      mark !== undefined && i === 0
        ? { keys: { is: mark }, guesses: [] }
        : typist.field(`cell_${i + 1}`, {}, cells, count),
    ),
  }));
  return { typist, records };
}

export function sketchGrids(source: string, given: readonly Grid[], dateOrder?: DateOrder): LayoutSketch {
  const grids = given.map((grid) => ({
    ...grid,
    rows: grid.rows.filter((row) => filled(row).length > 0 && !/^sep=/i.test(row[0] ?? '')),
  }));
  const { rows, separator = ',', encoding, sheet } = grids[0]!;
  const header = headerOf(rows) >= 0;
  const { typist, records } = (header ? headed : positional)(grids, dateOrder);
  const ragged = !header && new Set(rows.map(({ length }) => length)).size > 1;
  const foreign = grids.find((grid) => grid.encoding)?.encoding ?? encoding;
  return {
    settings: [
      { keys: { description: `Inferred from ${source}.` }, guesses: [] },
      {
        keys: { format: 'delimited', separator: separator === ',' ? undefined : separator, sheet, ...typist.settings },
        guesses: [SAMPLE_GUESS],
      },
      {
        keys: { encoding: foreign },
        guesses: foreign === 'windows-1252' ? ['The samples are not UTF-8. --encoding sets another.'] : [],
      },
      {
        keys: { header: header ? undefined : false, short_records: ragged ? 'allow' : undefined },
        guesses: header ? [] : ['No row looks like a header, so fields go by position. Give them names.'],
      },
    ],
    records,
  };
}
