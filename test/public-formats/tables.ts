// The two folders whose layouts are made for each file.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sketchCopybook } from '../../src/authoring/copybook/infer.ts';
import { layoutText } from '../../src/authoring/sketch.ts';
import { read } from '../support/codec.ts';
import { countsBy, runsFrom, sum } from './rows.ts';

export function csvLayout(_folder, { rows }, bare_quotes = 'reject') {
  const row = Object.keys(rows[0]).map((column, i) => ({ name: `column_${i}`, column, trim: false, optional: true }));
  return JSON.stringify({ format: 'delimited', quoted_empty: 'text', bare_quotes, records: { row } });
}

/** The verdict is the strict reading's, and the rows are the lenient one's. */
export async function csv(_strict, expected, { bytes }) {
  const { rows } = await read(csvLayout('', expected, 'keep'), bytes);
  const columns = Object.keys(expected.rows[0]);
  return {
    row_count: rows.length,
    rows: rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[`column_${i}`]]))),
  };
}

export const copybookLayout = (folder, { copybook, encoding }) =>
  layoutText(sketchCopybook(copybook, readFileSync(join(folder, copybook), 'utf8'), { encoding }));

/** A record with its repeats nested, under the names and in the JSON types of `model`. */
function nested([row, ...children], model) {
  const cells = Object.entries(model).map(([name, like]) => {
    if (Array.isArray(like)) return [name, children.map((child) => nested([child], like[0]))];
    const value = row[name.toLowerCase()];
    if (value === null || value === 'INVALID') return [name, like === '' ? '' : null];
    return [name, typeof like === 'number' ? Number(value) : value];
  });
  return Object.fromEntries(cells);
}

export function copybook({ rows }, expected, { layout }) {
  const records = runsFrom(rows, new RegExp(`^${layout.records[0].name}$`));
  const byCurrency = countsBy(rows, (row) => row.currency);
  const amountOf = (own) => sum(own.map((row) => row.amount));
  return {
    record_length: layout.records[0].length,
    records: records.length,
    rows: records.slice(0, expected.rows.length).map((run) => nested(run, expected.rows[0])),
    total_account_details: rows.length - records.length,
    amount_sum: amountOf(rows),
    records_by_currency: byCurrency,
    amount_by_currency: Object.fromEntries(
      Object.keys(byCurrency).map((currency) => [currency, amountOf(rows.filter((row) => row.currency === currency))]),
    ),
  };
}
