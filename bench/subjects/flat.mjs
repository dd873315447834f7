// The formats that a flat record is put in. Each has a layout for the columns, and gives the file's pieces from rows of
// plain text, with no help from Waybill.
import { workbook } from './workbook.mjs';

const isNumber = ({ type }) => type === 'integer' || type === 'decimal';
const withoutMarks = ({ type }, text) => (type === 'date' || type === 'time' ? text.replace(/[-:]/g, '') : text);

/** With no place in the file, a column's width is its limit. */
function unplaced({ width, ...field }) {
  if (isNumber(field)) return { ...field, precision: width };
  return field.type ? field : { ...field, size: width };
}

function padded(column, text) {
  if (isNumber(column)) return text.padStart(column.width);
  const cell = withoutMarks(column, text);
  return cell + ' '.repeat(column.width - [...cell].length);
}

export const fixed = {
  extension: 'txt',
  layout: (fields) => ({
    format: 'fixed',
    records: { item: fields.map((field) => (field.scale ? { ...field, point: 'exact' } : field)) },
  }),
  *pieces(columns, rows) {
    for (const row of rows) yield `${row.map((text, at) => padded(columns[at], text)).join('')}\n`;
  },
};

export const characters = { ...fixed, layout: (fields) => ({ widths: 'characters', ...fixed.layout(fields) }) };

export const csv = {
  extension: 'csv',
  layout: (fields) => ({ format: 'delimited', records: { item: fields.map(unplaced) } }),
  *pieces(columns, rows) {
    yield `${columns.map(({ name }) => name)}\n`;
    for (const row of rows) yield `${row.map((text) => (text.includes(',') ? `"${text}"` : text))}\n`;
  },
};

export const xlsx = { ...csv, extension: 'xlsx', pieces: (columns, rows) => [workbook(columns, rows)] };

export const xml = {
  extension: 'xml',
  layout: (fields) => ({ format: 'xml', records: { item: { path: 'items/item', fields: fields.map(unplaced) } } }),
  *pieces(columns, rows) {
    const element = (text, { name }) => (text === '' ? '' : `    <${name}>${text.replace('&', '&amp;')}</${name}>\n`);
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<items>\n';
    for (const row of rows) yield `  <item>\n${row.map((text, at) => element(text, columns[at])).join('')}  </item>\n`;
    yield '</items>\n';
  },
};

/** Where each run of characters starts in code page 037. */
const RUNS = {
  ' ': 0x40,
  '&': 0x50,
  ',': 0x6b,
  abcdefghi: 0x81,
  jklmnopqr: 0x91,
  stuvwxyz: 0xa2,
  ABCDEFGHI: 0xc1,
  JKLMNOPQR: 0xd1,
  STUVWXYZ: 0xe2,
  '0123456789': 0xf0,
};
const EBCDIC = new Map(Object.entries(RUNS).flatMap(([run, first]) => [...run].map((each, at) => [each, first + at])));

/** Decimals are packed, required integers are binary, and the rest are EBCDIC text. */
function usageOf({ type, optional }) {
  if (type === 'decimal') return 'packed';
  return type === 'integer' && !optional ? 'binary' : undefined;
}

function hostField({ width, ...field }) {
  const { type: _, scale = 0, ...rest } = field;
  const usage = usageOf(field);
  if (!usage) return { ...field, width };
  return { ...rest, picture: `S9(${width - scale})${scale ? `V9(${scale})` : ''}`, usage };
}

function hostBytes(column, text) {
  const usage = usageOf(column);
  if (usage === 'binary') return Buffer.from(Number(text).toString(16).padStart(8, '0'), 'hex');
  if (usage === 'packed') {
    const sign = text.startsWith('-') ? 'd' : 'c';
    return Buffer.from(text.replace(/\D/g, '').padStart(column.width, '0') + sign, 'hex');
  }
  return Buffer.from([...padded(column, text)].map((character) => EBCDIC.get(character)));
}

export const mainframe = {
  extension: 'dat',
  layout: (fields) => ({
    format: 'fixed',
    encoding: 'cp037',
    line_end: 'none',
    record_length: fields.reduce((length, field) => length + hostBytes(field, '0').length, 0),
    records: { item: fields.map(hostField) },
  }),
  *pieces(columns, rows) {
    for (const row of rows) yield Buffer.concat(row.map((text, at) => hostBytes(columns[at], text)));
  },
};

function jsonValue({ type }, text) {
  if (text === '') return null;
  if (type === 'flag') return text === 'Y';
  return type === 'integer' ? Number(text) : text;
}

/** The rows that `write` takes. */
export function* jsonLines(columns, rows) {
  for (const row of rows) {
    const members = columns.map((column, at) => `"${column.name}":${JSON.stringify(jsonValue(column, row[at]))}`);
    yield `{${members}}\n`;
  }
}
