// What the fuzzer has found, each as its shortest input.
import { expect, test } from 'vitest';
import { layoutOf, read } from '../support/codec.ts';

test('a record with no place in the structure has no parent, whatever was read before', async () => {
  const layout = layoutOf(
    'format: fixed\nstructure: (h d*) t\nrecords: { h: [{ is: H }], d: [{ is: D }], t: [{ is: T }] }',
  );
  await read(layout, 'H\nD\nD\nD\nT\n');
  const { rows } = await read(layout, 'H\nT\nT\nT\n', { parents: true });
  expect(rows.map(({ _in }) => _in)).toEqual(Array(4).fill(undefined));
});

test("in EBCDIC, only EBCDIC's blank pads a value", async () => {
  const layout = `{ format: fixed, encoding: cp037, line_end: none,
    records: { row: [{ name: paid, type: flag, flags: [T, NO], width: 2 }] } }`;
  const { rows } = await read(layout, Buffer.from('e340e320d5d6', 'hex'));
  expect(rows.map(({ paid }) => paid)).toEqual(['true', 'INVALID', 'false']);
});

test('a stray record after a held group leaves its derived fields alike, wherever the batch ends', async () => {
  const layout = layoutOf(`{ format: delimited, structure: h (g d*)*,
    records: { h: [{ is: H }], g: [{ is: G }, { name: n, value: count(d) }], d: [{ is: D }] } }`);
  for (const batchBytes of [1, 1000]) {
    const { rows } = await read(layout, 'H\nG\nD\nD\nH\n', { batchBytes });
    expect(rows[1].n).toBe('2');
  }
});

test('a record with no place in the structure has no derived values', async () => {
  const layout = layoutOf(`{ format: delimited, structure: d t,
    records: { d: [{ is: D }, { name: n, value: 1 + 1 }], t: [{ is: T }] } }`);
  const { rows } = await read(layout, 'D\nT\nD\n');
  expect(rows.map(({ n }) => n)).toEqual(['2', undefined, 'INVALID']);
});
