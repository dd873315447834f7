import { expect, test } from 'vitest';
import { layoutOf } from '../../test/support/codec.ts';
import { readStream } from './read.ts';

async function isCut(layout, text) {
  const reading = readStream(layout, 'file', [Buffer.from(text)].values());
  for await (const _ of reading);
  return reading.report.cutShort;
}

test.each([
  ['format: fixed\nstructure: row* end\nrecords: { row: [{ is: R }], end: [{ is: E }] }', 'R\n', 'R\nE\nR\nE\n'],
  ['format: fixed\nline_end: none\nrecords: { row: [{ name: a, width: 3 }] }', 'abcde', 'abcdef'],
  ['format: xml\nrecords: { row: { path: /a/b, fields: [{ name: c, path: c }] } }', '<a><b>', '<a><b></a>'],
])('a report tells a file that is cut short from one that is not: %s', async (yaml, cut, other) => {
  const layout = layoutOf(yaml);
  expect([await isCut(layout, cut), await isCut(layout, other)]).toEqual([true, false]);
});
