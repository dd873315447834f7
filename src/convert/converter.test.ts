import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBConnection } from '@duckdb/node-api';
import { parse } from 'csv-parse/sync';
import { afterAll, expect, test } from 'vitest';
import { layoutOf } from '../../test/support/codec.ts';
import { forSeeds } from '../../test/support/dice.ts';
import { folderWith } from '../../test/support/waybill.ts';
import { Reader } from '../reading/reader.ts';
import { Converter } from './converter.ts';

const reader = new Reader({ workers: 2, shareFrom: 0 });
const duckdb = await DuckDBConnection.create();
afterAll(() => reader.close());

const query = async (sql) => (await duckdb.runAndReadAll(sql)).getRowsJson();

/** Converts the first record type, and gives the bytes with a path that holds them. */
async function convert(layout, text, format, batchBytes) {
  const folder = folderWith({ input: text });
  const reading = reader.read(layout, { name: 'input', path: join(folder, 'input') }, { values: true, batchBytes });
  const table = { types: [0], lineage: ['line'], forLoader: true };
  const converter = new Converter(layout, format, [table], reading.relay);
  const pieces = [];
  await converter.open(table, async (bytes) => void pieces.push(Buffer.from(bytes)));
  for await (const batch of reading) await converter.append(batch);
  await converter.finish();
  expect(reading.report.findings).toEqual([]);
  const [bytes, path] = [Buffer.concat(pieces), join(folder, `rows.${format}`)];
  writeFileSync(path, bytes);
  return { bytes, path };
}

const digits = (dice, count) => dice.many(count, () => dice.below(10)).join('');
const two = (number) => String(number).padStart(2, '0');

function numberOf(dice, precision, scale) {
  const whole = BigInt(`0${digits(dice, dice.below(precision - scale + 1))}`);
  const plain = scale ? `${whole}.${digits(dice, scale)}` : String(whole);
  return /[1-9]/.test(plain) && dice.oneIn(2) ? `-${plain}` : plain;
}

const dateOf = (dice) =>
  `${dice.pick(['0001', '1969', '2027', '9999'])}-${two(1 + dice.below(12))}-${two(1 + dice.below(28))}`;
const timeOf = (dice) =>
  [24, 60, 60].map((most) => two(dice.below(most))).join(':') +
  (dice.oneIn(2) ? `.${digits(dice, dice.below(6))}${1 + dice.below(9)}` : '');
const textOf = (dice) =>
  `${dice.many(dice.below(dice.pick([3, 40])), () => dice.pick([...'ab é語😀",;\\\t\n\x01'])).join('')}z`.trimStart();
const number = (type, precision, scale, stored) => ({
  keys: `type: ${type}, precision: ${precision}${scale ? `, scale: ${scale}` : ''}`,
  stored: stored ?? `DECIMAL(${precision},${scale})`,
  make: (dice) => numberOf(dice, precision, scale),
});

/** Each makes values in their plain form, which every format must give back. */
const KINDS = [
  { keys: 'type: text', stored: 'VARCHAR', make: textOf },
  number('integer', 9, 0, 'INTEGER'),
  number('integer', 18, 0, 'BIGINT'),
  number('integer', 38, 0),
  number('decimal', 9, 2),
  number('decimal', 15, 5),
  number('decimal', 18, 9),
  number('decimal', 38, 11),
  { keys: 'type: date', stored: 'DATE', make: dateOf },
  { keys: 'type: time', stored: 'TIME', make: timeOf },
  { keys: 'type: timestamp', stored: 'TIMESTAMP', make: (dice) => `${dateOf(dice)}T${timeOf(dice)}` },
  { keys: 'type: flag', stored: 'BOOLEAN', make: (dice) => dice.pick(['true', 'false']) },
];
const records = `records:\n  row:
${KINDS.map(({ keys }, at) => `    - { name: c${at}, optional: true, ${keys} }`).join('\n')}`;
const everyKind = layoutOf(`format: delimited\nheader: false\nencoding: utf-8\n${records}`);

/** Stretches of one value, a few, or all different, with no nulls, some or only nulls. */
function columnOf(dice, { make }, count) {
  const values = [];
  while (values.length < count) {
    const few = dice.oneIn(3) ? undefined : dice.many(dice.pick([1, 3, 40]), () => make(dice));
    const nulls = dice.pick([0, 0, 1, 5]);
    const next = () => (nulls && dice.oneIn(nulls) ? null : few ? dice.pick(few) : make(dice));
    values.push(...dice.many(1 + dice.below(count / 2), next));
  }
  return values;
}

const cellOf = (value) => ({ true: 'Y', false: 'N', null: '' })[value] ?? `"${value.replaceAll('"', '""')}"`;
const plainly = (sql, { stored }) => (stored === 'TIMESTAMP' ? `replace(${sql}::text, ' ', 'T')` : `${sql}::text`);

test('any rows come back from each format, however batches are cut and shared', async () => {
  await forSeeds(6, async (dice) => {
    const count = dice.pick([1, 30, 1500, 1500]);
    const columns = KINDS.map((kind) => columnOf(dice, kind, count));
    const rows = dice.many(count, (row) => columns.map((values) => values[row]));
    const text = rows.map((row) => `${row.map(cellOf)}\n`).join('');
    const to = (format) => convert(everyKind, text, format, dice.pick([500, 50_000]));

    const objects = String((await to('jsonl')).bytes)
      .trimEnd()
      .split('\n')
      .map(JSON.parse);
    const texts = (object) => Object.values(object).map((value) => (value === null ? null : String(value)));
    expect(objects.map((object) => texts(object).slice(2))).toEqual(rows);
    const lines = parse((await to('csv')).bytes, { from: 2 });
    expect(lines.map((line) => line.slice(1).map((value) => value || null))).toEqual(rows);

    const { path } = await to('parquet');
    expect(await query(`select ${KINDS.map((kind, at) => plainly(`c${at}`, kind))} from '${path}'`)).toEqual(rows);
    // A reader skips a row group by its bounds, so a wrong bound would lose the least or the greatest value.
    for (const [at, values] of columns.entries()) {
      const known = values.slice(0, count).filter((value) => value !== null);
      const [[nulls, sound]] = await query(`select stats_null_count::integer,
        (select bool_and(c${at} between stats_min_value::${KINDS[at].stored} and stats_max_value::${KINDS[at].stored}) from '${path}')
        from parquet_metadata('${path}') where path_in_schema = 'c${at}'`);
      expect([at, nulls, sound]).toEqual([at, count - known.length, known.length > 0 || null]);
    }
  });
});

test('a Parquet file with no rows has its columns and their types', async () => {
  const { path } = await convert(
    layoutOf(`format: delimited\n${records}`),
    `${KINDS.map((_, at) => `c${at}`)}\n`,
    'parquet',
  );
  expect(await query(`select count(*)::integer from '${path}'`)).toEqual([[0]]);
  expect(await query(`select column_type from (describe from '${path}')`)).toEqual(
    ['BIGINT', ...KINDS.map(({ stored }) => stored)].map((type) => [type]),
  );
});

test('each row group of a long file has its own dictionaries, and derived values reach the workers', async () => {
  const layout = layoutOf(`format: delimited\nheader: false\nrecords:\n  row:
    - { name: code }
    - { name: n, type: integer }
    - { name: twice, value: n * 2 }`);
  const text = Array.from({ length: 300_000 }, (_, at) => `k${at >> 8},${at + 1}\n`).join('');
  const { path } = await convert(layout, text, 'parquet', 100_000);
  const right = `code = 'k' || ((_line - 1) >> 8) and n = _line and twice = 2 * _line`;
  expect(await query(`select count(distinct _line)::integer from '${path}' where ${right}`)).toEqual([[300_000]]);
  expect(await query(`select num_row_groups::integer from parquet_file_metadata('${path}')`)).toEqual([[2]]);
});

test("a sink's failure ends the work, and leaves the workers fit for the next", async () => {
  const path = join(folderWith({ input: 'a,1,,,,,,,,,,\n'.repeat(5000) }), 'input');
  const reading = reader.read(everyKind, { name: 'input', path }, { values: true, batchBytes: 500 });
  const table = { types: [0], lineage: [] };
  const converter = new Converter(everyKind, 'jsonl', [table], reading.relay);
  await converter.open(table, () => Promise.reject(new Error('full')));
  const appendAll = async () => {
    for await (const batch of reading) await converter.append(batch);
  };
  await expect(appendAll()).rejects.toThrow('full');
  await converter.settle();
  expect(String((await convert(everyKind, 'b,2,,,,,,,,,,\n', 'csv')).bytes)).toContain('\n1,b,2,,');
});
