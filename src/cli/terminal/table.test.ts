import { expect, test } from 'vitest';
import { lineText } from './line.ts';
import { drawTable } from './table.ts';

const columns = [{ title: 'name' }, { title: 'amount', align: 'right' }];
const drawn = (rows, width) => drawTable(columns, rows, { width }).map((line) => lineText(line, false));

test('columns line up by the cells that their characters take', () => {
  expect(
    drawn(
      [
        ['漢字✅', '1.00'],
        ['a\nb', '-120.50'],
      ],
      80,
    ),
  ).toEqual(['name     amount', '──────  ───────', '漢字✅     1.00', 'a␊b     -120.50']);
});

test('a narrow screen cuts text and never a number', () => {
  const row = ['abcdefghijklmnopqrstuvwxyz', '12345678901234567890.12'];
  expect(drawn([row], 40)[2]).toBe('abcdefghijklmn…  12345678901234567890.12');
  expect(drawn([row], Number.POSITIVE_INFINITY)[2]).toBe(row.join('  '));
});
