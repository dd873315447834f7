import { expect, test } from 'vitest';
import { groups, matching } from '../bench/choice.mjs';
import { chart } from '../bench/report/chart.mjs';
import { worstFirst } from '../bench/report/listing.mjs';
import { matrixTables, targetsTable } from '../bench/report/tables.mjs';

const names = (cases) => cases.map(({ name }) => name);
const taking = (seconds, peers) => ({
  seconds,
  peers: Object.entries(peers).map(([name, seconds]) => ({ name, seconds })),
});

test('a word chooses a case by its name, or the cases that have all its parts', () => {
  expect(names(matching('check-day'))).toEqual(['check-day']);
  expect(names(matching('large/http/wide/check'))).toEqual([
    'wide-fixed/check/http/large',
    'wide-csv/check/http/large',
  ]);
  expect(names(matching('targets/duckdb'))).toEqual(['load-duckdb-day', 'load-duckdb-single']);
});

test('the default cells have each operation of each subject, and each operation by each interface at each size', () => {
  for (const keyOf of [({ job }) => job, ({ operation, through, size }) => `${operation} ${through} ${size}`]) {
    const keys = (cases) => new Set(cases.map(({ cell }) => keyOf(cell)));
    expect(keys(groups.cover)).toEqual(keys(groups.matrix));
  }
});

test('a case is judged against its fastest peer, and a near miss is not rounded up', () => {
  const results = { 'check-csv': taking(1, { Slow: 5, Quick: 1.999 }) };
  expect(targetsTable(matching('check-csv'), results)).toContain('Quick, 2.00 s | 1.99× | 1.2× met | 2× **missed** |');
  expect(chart(matching('check-csv'), results)).toContain('against Quick');
});

test('the listing and the page put the worst cell first', () => {
  const results = {
    'csv/load/duckdb/cli/large': taking(1, { DuckDB: 2 }),
    'csv/load/postgres/cli/large': taking(4, { psql: 1 }),
  };
  expect(worstFirst(groups.matrix, results)).toMatch(/0.25× \| csv\/load\/postgres.*\n\| 2× \| csv\/load\/duckdb/);
  expect(matrixTables(groups.matrix, results)).toContain('| `csv` |  |  |  | **0.25×** postgres |  |');
});
