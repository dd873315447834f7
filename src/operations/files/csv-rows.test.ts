import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/support/waybill.ts';
import { csvRows } from './csv-rows.ts';

test('a row keeps its empty cells, however many end it, and a short row stays short', async () => {
  const folder = folderWith({ 'rows.csv': 'a,b,c,d\r\n1,,,\r\n2,"x,",,""\r\n,,3,\r\n4,5\r\n6,7,,' });
  const rows = [];
  for await (const { cells } of csvRows(join(folder, 'rows.csv'))) rows.push(cells.join('|'));
  expect(rows).toEqual(['a|b|c|d', '1|||', '2|x,||', '||3|', '4|5', '6|7||']);
});
