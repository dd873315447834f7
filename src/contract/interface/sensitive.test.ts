import { expect, test } from 'vitest';
import { Document } from '../document.ts';
import { compileLayout } from '../layout/compile.ts';
import { compileInterface } from './compile.ts';
import { sensitiveColumns } from './sensitive.ts';

const LAYOUT = `format: delimited
header: false
records:
  row:
    - { name: id }
    - { name: pay, type: integer, sensitive: true, as_sent: true }
    - { name: again, redefines: pay }
    - { name: usual, type: integer, default: pay }
    - { name: so_far, value: running_sum(row.pay) }
    - { name: seen, value: running_count(row.pay) }`;

function columnsOf(table, ...steps) {
  const layout = compileLayout(new Document('pay.yaml', LAYOUT), 'pay');
  const contract = compileInterface(new Document('feed.yaml', `layout: pay\nload: [${steps}]`), () => layout);
  return [...sensitiveColumns([contract]).get(table)];
}

test('a column is sensitive if its field overlays, defaults to or sums a sensitive one', () => {
  expect(columnsOf('t', '{ from: row, into: t }')).toEqual(['pay', 'again', 'usual', 'so_far']);
  expect(columnsOf('t', '{ from: row, into: t, fields: [id, pay], as_sent: true }')).toEqual(['pay']);
});

test('a column is sensitive if it takes the greatest of a sensitive column, and not if it counts them', () => {
  const copy = '{ from: row, into: u, fields: [], set: { most: max(t.pay), many: count(t.pay) } }';
  expect(columnsOf('u', '{ from: row, into: t }', copy)).toEqual(['most']);
});
