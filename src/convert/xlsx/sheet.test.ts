import { expect, test } from 'vitest';
import { Sheet } from './sheet.ts';

test('more rows than a sheet holds are refused, counting those that it has', () => {
  const sheet = new Sheet('row', [{ label: 'note', type: 'text' }], { advice: 'use csv', placeOf: () => '' });
  expect(sheet.rows([['a']])).toContain('<c r="A2"');
  expect(() => sheet.rows(Array(1_048_575))).toThrow('an Excel sheet holds 1,048,575 rows, and row has more; use csv');
  expect(() => sheet.rows(Array(1_048_574))).not.toThrow();
});
