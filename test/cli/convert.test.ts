import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBConnection } from '@duckdb/node-api';
import { parse } from 'csv-parse/sync';
import { readSheet } from 'read-excel-file/node';
import { describe, expect, test } from 'vitest';
import { cashAccount, example, transactions } from '../horizon-mi/files.ts';
import { folderWith, shell, waybill } from '../support/waybill.ts';

const layout = `
format: delimited
encoding: utf-8
header: true
records:
  row:
    - { name: note, optional: true }
    - { name: count, type: integer, precision: 20, optional: true }
    - { name: amount, type: decimal, precision: 24, scale: 4, optional: true }
    - { name: day, type: date, optional: true }
    - { name: at, type: time, optional: true }
    - { name: stamp, type: timestamp, optional: true }
    - { name: paid, type: flag, optional: true }
`;
const header = 'note,count,amount,day,at,stamp,paid\n';
const kinds = `${header}"Noël ""says"",
a\\b",-7,-0.5,2027-03-01,09:05:00.25,1969-12-31T23:59:59,Y
wide,9007199254740993,12345678901234567890.1234,0001-01-01,00:00:00,9999-12-31T23:59:59.999999,N
blank,,,,,,
`;
const rows = [
  {
    _line: 2,
    note: 'Noël "says",\na\\b',
    count: -7,
    amount: '-0.5000',
    day: '2027-03-01',
    at: '09:05:00.25',
    stamp: '1969-12-31T23:59:59',
    paid: true,
  },
  {
    _line: 4,
    note: 'wide',
    count: '9007199254740993',
    amount: '12345678901234567890.1234',
    day: '0001-01-01',
    at: '00:00:00',
    stamp: '9999-12-31T23:59:59.999999',
    paid: false,
  },
  { _line: 5, note: 'blank', count: null, amount: null, day: null, at: null, stamp: null, paid: null },
];

function convert(text, ...options) {
  const cwd = folderWith({ 'layout.yaml': layout, 'rows.csv': text });
  return { cwd, ...waybill(['convert', 'layout.yaml', 'rows.csv', ...options], { cwd }) };
}

function convertHorizon(file, ...options) {
  const cwd = folderWith({ [file.name]: file.text });
  return { cwd, ...waybill(['-C', example, 'convert', 'horizon-mi', file.name, ...options], { cwd }) };
}

const jsonRows = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const asText = (row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, String(value ?? '')]));

async function query(sql) {
  const connection = await DuckDBConnection.create();
  return (await connection.runAndReadAll(sql)).getRowObjectsJson();
}

describe('every kind of value is exact', () => {
  test('in JSONL', () => {
    const { status, stdout, stderr } = convert(kinds, '--to', 'jsonl');
    expect([status, stderr]).toEqual([0, '']);
    expect(jsonRows(stdout)).toEqual(rows.map((row) => ({ _record: 'row', ...row })));
  });

  test('in CSV', () => {
    expect(parse(convert(kinds, '--to', 'csv').stdout, { columns: true })).toEqual(rows.map(asText));
  });

  test('in Parquet', async () => {
    const { cwd } = convert(kinds, '--to', 'parquet', '--out', 'rows.parquet');
    const read = await query(
      `select * replace (replace(stamp::text, ' ', 'T') as stamp), typeof(amount) as type from '${cwd}/rows.parquet'`,
    );
    expect(read.map(asText)).toEqual(rows.map((row) => asText({ ...row, type: 'DECIMAL(24,4)' })));
  });

  test('in xlsx, where what Excel would round is text', async () => {
    const { cwd } = convert(kinds, '--to', 'xlsx', '--out', 'rows.xlsx');
    expect(await readSheet(join(cwd, 'rows.xlsx'))).toEqual([
      Object.keys(rows[0]),
      Object.values({ ...rows[0], amount: -0.5, day: new Date('2027-03-01') }),
      ...rows.slice(1).map(Object.values),
    ]);
  });
});

test('an absent cell has no key in JSONL', () => {
  expect(jsonRows(convert('note,count\na,\n', '--to', 'jsonl').stdout)).toEqual([
    { _record: 'row', _line: 2, note: 'a', count: null },
  ]);
});

test('an XML record that can stand in several others says which held it', () => {
  const cwd = folderWith({
    'layout.yaml': `format: xml
records:
  site: { path: site, fields: [{ name: id }, { record: load }, { record: job }] }
  load: { path: load, fields: [{ name: id }, { record: job }] }
  job: { path: job, fields: [{ name: id }] }`,
    'a.xml': '<site><id>S</id><load><id>L</id><job><id>1</id></job></load><job><id>2</id></job></site>',
  });
  const read = jsonRows(waybill(['convert', 'layout.yaml', 'a.xml', '--to', 'jsonl'], { cwd }).stdout);
  expect(read.map((row) => [row.id, row._in])).toEqual([
    ['S', undefined],
    ['L', undefined],
    ['1', 'load'],
    ['2', 'site'],
  ]);
});

test('rows far longer than the first buffer come out whole', () => {
  const notes = Array.from({ length: 300 }, (_, index) => '"\\é'.repeat(1 + index * 20));
  const text = `note,count\n${notes.map((note) => `"${note.replaceAll('"', '""')}",1\n`).join('')}`;
  expect(jsonRows(convert(text, '--to', 'jsonl').stdout).map((row) => row.note)).toEqual(notes);
  expect(parse(convert(text, '--to', 'csv').stdout, { columns: true }).map((row) => row.note)).toEqual(notes);
});

describe('text never runs as a formula', () => {
  const formulas = ['=1+1', '+A1', '-2+3', '@SUM(A1)', '＝1+1'];
  const text = `note,amount\n${[...formulas, '-12.50', 'a=b'].map((note) => `${note},-1\n`).join('')}`;

  test('in CSV it gets an apostrophe, and a negative number does not', () => {
    const read = parse(convert(text, '--to', 'csv').stdout, { columns: true });
    expect(read.map((row) => row.note)).toEqual([...formulas.map((formula) => `'${formula}`), '-12.50', 'a=b']);
    expect(read[0].amount).toBe('-1.0000');
  });

  test('in xlsx it is a text cell, unchanged', async () => {
    const sheet = await readSheet(join(convert(text, '--to', 'xlsx', '--out', 'rows.xlsx').cwd, 'rows.xlsx'));
    expect(sheet.slice(1).map((row) => row[1])).toEqual([...formulas, '-12.50', 'a=b']);
  });
});

test('what a sheet cannot hold is refused, and leaves nothing', () => {
  const { status, stderr, cwd } = convert(`note\na\n${'b'.repeat(32_768)}\n`, '--to', 'xlsx', '--out', 'rows.xlsx');
  expect([status, readdirSync(cwd)]).toEqual([1, ['layout.yaml', 'rows.csv']]);
  expect(stderr).toContain('an Excel cell holds 32,767 characters, and note on line 3 has more');
});

describe('a rejected file', () => {
  const spoilt = transactions.with(28, 'total', '+793.14');

  test.each([
    ['jsonl', 'rows'],
    ['csv', 'rows/'],
    ['parquet', 'rows'],
    ['xlsx', 'rows'],
  ])('leaves no %s in %s', (format, out) => {
    const { status, stdout, cwd } = convertHorizon(spoilt, '--to', format, '--out', out);
    expect([status, readdirSync(cwd)]).toEqual([1, [spoilt.name]]);
    expect(stdout).toContain('Nothing was written: the file is rejected.');
  });

  test('says on stderr that its printed rows are not to be used', () => {
    const { status, stdout, stderr } = convertHorizon(transactions.with(3, 'date', '20020230'), '--to', 'jsonl');
    expect(status).toBe(1);
    expect(jsonRows(stdout)[2]).toMatchObject({ _record: 'OTX', _line: 3, date: null });
    expect(stderr).toMatch(/error\[bad-date\].*Do not use the rows that were printed/s);
  });
});

describe('a table holds one record type', () => {
  test("the file's only type of detail is chosen", () => {
    const read = parse(convertHorizon(transactions, '--to', 'csv').stdout, { columns: true });
    expect(read).toHaveLength(20);
    expect(read[0]).toMatchObject({ _line: '3', org_unit: '599', start_time: '14:38:00.4', amount: '3.56' });
  });

  test('with several, it asks', () => {
    const { status, stdout, stderr } = convertHorizon(cashAccount, '--to', 'csv');
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/several types of record \(CAC, STX\).*--record CAC.*--out FOLDER\//s);
  });

  test('--record chooses', () => {
    expect(
      parse(convertHorizon(cashAccount, '--to', 'csv', '--record', 'STX').stdout, { columns: true }),
    ).toMatchObject([{ value: '815.64' }]);
    expect(convertHorizon(cashAccount, '--to', 'csv', '--record', 'STK').stderr).toContain('did you mean `STX`?');
  });

  test('a folder gets a file for each, which can be joined', async () => {
    const { cwd } = convertHorizon(transactions, '--to', 'parquet', '--out', 'rows/');
    const path = (type) => `'${cwd}/rows/W_093095.${type}.parquet'`;
    expect(readdirSync(join(cwd, 'rows'))).toHaveLength(5);
    const counts =
      await query(`select count(*)::integer as n from ${path('OTX')} o join ${path('SFH')} s on o._parent = s._ordinal
      group by sub_file_seq order by sub_file_seq`);
    expect(counts).toEqual([{ n: 4 }, { n: 8 }, { n: 8 }]);
  });
});

test("--out never replaces a store, which is not for other users' eyes", () => {
  const cwd = join(folderWith(), 'w');
  waybill(['init', cwd]);
  expect(shell('umask 022; waybill load payments samples/*', { cwd }).status).toBe(0);
  const { status, stderr } = waybill(['download', '1', '--out', '.waybill/store.duckdb'], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('belongs to a store')]);
  expect(waybill(['files', '--json'], { cwd }).json().files).toHaveLength(1);
  const modes = ['.waybill', '.waybill/store.duckdb'].map((path) => statSync(join(cwd, path)).mode & 0o777);
  expect(modes).toEqual([0o750, 0o640]);
});

test('--out never replaces the file being read, or a pipe', () => {
  const { status, cwd } = convert(kinds, '--to', 'csv', '--out', './rows.csv');
  expect([status, readFileSync(join(cwd, 'rows.csv'), 'utf8')]).toEqual([2, kinds]);
  shell('mkfifo pipe; cat pipe >copy & waybill convert layout.yaml rows.csv --to jsonl --out pipe; wait', { cwd });
  expect(statSync(join(cwd, 'pipe')).isFIFO()).toBe(true);
  expect(jsonRows(readFileSync(join(cwd, 'copy'), 'utf8'))).toHaveLength(3);
});

test('an output that cannot be finished is a fault outside, and leaves nothing', () => {
  const cwd = folderWith({ 'layout.yaml': layout, 'rows.csv': `note,count\n${'a,1\n'.repeat(50_000)}` });
  const { status, stderr } = shell('ulimit -f 64; waybill convert layout.yaml rows.csv --to jsonl --out rows.jsonl', {
    cwd,
  });
  expect([status, stderr]).toEqual([
    3,
    'error: rows.jsonl: the file would pass the size limit of this disk or process\n',
  ]);
  expect(existsSync(join(cwd, 'rows.jsonl'))).toBe(false);
  expect(readdirSync(cwd)).toHaveLength(2);
});
