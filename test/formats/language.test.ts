// What other national formats ask of the layout language, each in a cut-down record of that format.
import { expect, it } from 'vitest';
import { layoutOf, read } from '../support/codec.ts';
import { write } from '../support/writing.ts';
import { faults } from './samples.ts';

const payment =
  'payment: { otherwise: true, fields: [{ name: account, width: 4 }, { is: 0 }, { name: reference, width: 6 }] }';
const contra = 'contra: { otherwise: true, fields: [{ name: account, width: 4 }, { is: 0 }, { is: CONTRA }] }';
const labelled = (...records) => `{ format: fixed, records: { label: [{ is: VOL1 }, { width: 7 }], ${records} } }`;

it('tries `otherwise` types in order, as BACS needs', async () => {
  const { rows } = await read(labelled(contra, payment), 'VOL10CONTRA\n11110RENT\n22220CONTRA\n');
  expect(rows.map((row) => row._record)).toEqual(['label', 'payment', 'contra']);
});

it('refuses an `otherwise` type that an earlier one hides', () => {
  expect(() => layoutOf(labelled(payment, contra))).toThrow('`payment` would take every `contra` record');
});

const SEGMENTS = `
format: fixed
structure: (lot (a b?)+)+
families: { segment: [a, b] }
field_sets:
  numbered: [{ name: number, picture: 9(2), equals: running_count(segment) }]
records:
  lot: [{ is: L }]
  a: [{ is: A }, { include: numbered }]
  b: [{ is: B }, { include: numbered }]`;

it('numbers records across a family, as CNAB 240 does', async () => {
  const file = 'L\nA01\nB02\nA03\nL\nA01\n';
  expect(faults(await read(SEGMENTS, file))).toEqual([]);
  expect(faults(await read(SEGMENTS, file.replace('A03', 'A02')))).toEqual(['error 4 total number']);
  expect(
    (
      await write(
        SEGMENTS,
        ['lot', 'a', 'b', 'a', 'lot', 'a'].map((_record) => ({ _record })),
      )
    ).text,
  ).toBe(file);
});

it('scales by a count of decimals and keeps a running balance, as CFONB 120 needs', async () => {
  const layout = `
format: fixed
records:
  movement:
    - { name: decimals, picture: 9 }
    - { name: units, picture: S9(4) }
    - { name: amount, value: 'round(units / power(10, decimals), 3)' }
    - { name: balance, value: running_sum(movement.amount) }`;
  const { rows } = await read(layout, '2125{\n0000K\n3000A\n');
  expect(rows.map((row) => row.balance)).toEqual(['12.500', '10.500', '10.501']);
});

it.each([
  ["weighted_sum(reverse('120'), 1, 2, 3)", '7'],
  ["split_part('HALIFAX*NS', '*', 2)", 'NS'],
  ["strpos('HALIFAX*NS', '*')", '8'],
  ["translate('A1-J2', 'AJ-', '11')", '1112'],
  ["rpad('7', 3, '0')", '700'],
])('works out %s', async (value, expected) => {
  const { rows } = await read(
    `{ format: fixed, records: { row: [{ is: X }, { name: result, value: "${value}" }] } }`,
    'X',
  );
  expect(rows[0].result).toBe(expected);
});

it.each([
  ['{ include: numberd }', 'no field set is named `numberd`; did you mean `numbered`?'],
  ['{ include: numbered, optional: true }', '`include` stands alone'],
])('refuses %s', (item, message) => {
  expect(() => layoutOf(SEGMENTS.replace('{ include: numbered }', item))).toThrow(message);
});

it('refuses a field set that includes itself', () => {
  expect(() => layoutOf(SEGMENTS.replace('numbered: [', 'numbered: [{ include: numbered }, '))).toThrow(
    'includes itself',
  );
});
