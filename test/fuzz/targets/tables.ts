// CSV against csv-parse, and workbooks against the cells that they were made from.
import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { parse } from 'csv-parse/sync';
import { Reader } from '../../../src/reading/reader.ts';
import { layoutOf, read, rowsOf } from '../../support/codec.ts';
import { number, partsOf, text, zipOf } from '../../support/workbook.ts';
import { agree } from '../agree.ts';
import { sizesOf, type Target } from '../case.ts';
import { mutate } from '../mutate.ts';

const FOLDER = 'examples/bankbi/samples';
const QUOTED = ['"a,b"', '"a\nb"', '"a""b""c"', '""', '"é\r\n"'];
const reader = new Reader({ workers: 0 });
const layouts = new Map();

/** A sample, and a layout that takes each of its cells as it stands. */
function tableOf(dice) {
  const table = parse(readFileSync(join(FOLDER, dice.pick(readdirSync(FOLDER).sort()))));
  const fields = table[0].map((_, at) => ({ name: `c${at}`, optional: true, trim: false }));
  const source = JSON.stringify({ format: 'delimited', header: false, records: { row: fields } });
  if (!layouts.has(source)) layouts.set(source, layoutOf(source));
  return { table, layout: layouts.get(source), about: source };
}

const cellsOf = (rows) => rows.map(({ _record, _line, ...row }) => Object.values(row).map((cell) => cell ?? ''));

function byCsvParse(bytes) {
  try {
    const rows = parse(bytes, { bom: true, record_delimiter: ['\r\n', '\n'], relax_column_count: true });
    return rows.filter((cells) => cells.some((cell) => /[^ \t]/.test(cell)));
  } catch {
    return undefined;
  }
}

export const delimited: Target = (dice) => {
  const [{ table, layout, about }, sizes] = [tableOf(dice), sizesOf(dice)];
  const lines = table.map((cells) => cells.map((cell) => (dice.oneIn(6) ? dice.pick(QUOTED) : cell)).join());
  async function check(bytes) {
    const { rows, report } = await read(layout, bytes, sizes);
    const content = bytes.toString();
    // We also take a bare CR for a line end, blanks around quotes, and a final Ctrl-Z. csv-parse does not.
    if (/\r(?!\n)|[ \t]"|"[ \t]|\x1a/.test(content)) return report.errors === 0;
    const expected = isUtf8(bytes) ? byCsvParse(bytes) : undefined;
    const isSound = expected?.length && expected.every((cells) => cells.length === table[0].length);
    if (report.errors === 0) agree('a wrong row', cellsOf(rows), expected);
    else if (isSound && !/[^\P{Cc}\t\r\n]|\uFEFF|\uFFFD/u.test(content))
      agree('sound CSV is refused', report.findings, []);
    return report.errors === 0;
  }
  return { about, bytes: mutate(dice, lines.join(dice.pick(['\n', '\r\n'])), QUOTED), check };
};

const SHEET_WORDS = [
  ...['s', 'b', 'e', 'd', 'str'].map((type) => `<c t="${type}"><v>1</v></c>`),
  ...['<c r="XFD1"/>', '<row r="1048576">', '<f>1</f>', '<si/>', '_xD800_', '_x0000_', '1E+308', '1E-400', '-1', '60'],
];

/** Some cells are shared strings, and some are numbers. */
function partsFor(dice, table) {
  const strings = [];
  const cell = (value) => {
    if (/^[1-9]\d{0,9}$/.test(value)) return number(value);
    const escaped = value.replaceAll('&', '&amp;');
    return dice.oneIn(2) ? text(escaped) : `<c t="s"><v>${strings.push(`<t>${escaped}</t>`) - 1}</v></c>`;
  };
  const styled = table[0].map(() => number(dice.pick(['45000', '0.5', '12.345']), dice.below(5)));
  const rows = table.map((cells) => cells.map(cell));
  return partsOf({ Data: [...rows, styled] }, { strings, formats: [14, 21, '000000', '[h]:mm'] });
}

/** Either the zip is damaged, and must give its rows or be refused, or one part of a sound zip is. */
export const xlsx: Target = (dice, scratch) => {
  const { table, layout, about } = tableOf(dice);
  const parts = partsFor(dice, table);
  const part = dice.pick([undefined, undefined, 'xl/sheet0.xml', 'xl/sheet0.xml', dice.pick(Object.keys(parts))]);
  const readFrom = (source) => rowsOf(layout, reader.read(layout, { name: 'a.xlsx', ...source }, { values: true }));
  async function check(bytes) {
    const [zip, path] = [part ? zipOf({ ...parts, [part]: bytes }) : bytes, join(scratch, 'a.xlsx')];
    writeFileSync(path, zip);
    const [{ rows, report }, streamed] = [
      await readFrom({ path }),
      await readFrom({ open: () => Readable.from([zip]) }),
    ];
    agree('a stream is judged differently', streamed.report.errors > 0, report.errors > 0);
    if (report.errors > 0) return false;
    agree('a stream gives other rows', streamed.rows, rows);
    const cellsAreKept = !part || !/sheet|strings|rels|workbook/.test(part) || bytes.equals(Buffer.from(parts[part]));
    if (cellsAreKept && zip.includes('PK\x03\x04')) agree('a wrong row', cellsOf(rows).slice(0, table.length), table);
    return true;
  }
  const bytes = mutate(dice, part ? parts[part] : zipOf(parts), part ? SHEET_WORDS : []);
  return { about: `${part ?? 'a workbook'} by ${about}`, bytes, check };
};
