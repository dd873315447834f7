import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { waybill } from '../support/waybill.ts';
import { example, fieldOf } from './files.ts';
import { generated } from './workspace.ts';

const textOf = ({ paths }) => paths.map((path) => readFileSync(path, 'utf8')).join('');

test('a day has the count and sum that it reports, and the stated mix', () => {
  const day = generated({ records: 50_000, files: 'single' });
  const records = textOf(day)
    .split('\n')
    .filter((line) => line.startsWith('OTX'));
  const pence = records.map((record) => Number(fieldOf(record, 'amount').replace('.', '')));
  expect([records.length, pence.reduce((a, b) => a + b)]).toEqual([
    day.records.OTX,
    Number(day.amount.replace('.', '')),
  ]);
  const percent = (list, holds) => Math.round((100 * list.filter(holds).length) / 50_000);
  expect(percent(records, (record) => Number(fieldOf(record, 'mode')) === 20)).toBe(5);
  expect(percent(records, (record) => record.length > 130)).toBe(10);
  expect(percent(pence, (amount) => amount < 0)).toBe(8);
});

test('the seed decides the bytes', () => {
  const [first, again, other] = [1, 1, 2].map((seed) => textOf(generated({ records: 500, seed })));
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});

test.each([
  [0, '2027-01-01'],
  [100, '2028-12-31'],
  [30_000, '2027-03-01'],
])('a day of %d transactions on %s passes check', (records, date) => {
  const { status, json } = waybill([
    '-C',
    example,
    'check',
    'horizon-mi',
    '--json',
    ...generated({ records, date }).paths,
  ]);
  expect([status, json().files.length]).toEqual([0, 129]);
});
