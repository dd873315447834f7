import { expect, test } from 'vitest';
import { forSeeds } from '../../../test/support/dice.ts';
import { write } from '../../../test/support/writing.ts';
import { charsetNamed } from '../../contract/charset.ts';

const RECORDS = `
  whole: [{ is: W }, { name: a, width: 7, optional: true }, { width: 2 }, { name: n, type: decimal, scale: 2, width: 15, optional: true },
    { name: z, start: 30, width: 3, align: right, optional: true }]
  open: [{ is: O }, { name: a, width: 7, optional: true }, { name: tail, rest: true, optional: true }]
  long: [{ is: L }, { name: a, width: 9000, optional: true }]
  sized: [{ is: S }, { name: size, picture: 9(1) }, { name: a, width: size, optional: true }, { name: z, width: 3, optional: true }]
  either: [{ is: E }, { name: k, width: 1 }, { name: a, width: 7, when: k = 'A', optional: true },
    { name: n, redefines: a, picture: 9(3), when: k = 'N' }, { start: 10, is: '|' }]
  list: [{ is: R }, { name: size, picture: 9(1) },
    { name: part, repeat: size, max: 3, reserved: true, fields: [{ name: p, width: 7, optional: true }] },
    { name: z, width: 3, optional: true }]`;

/** Each gives some rows and their line. */
function makersFor(dice, letters, lengthOf) {
  const text = (most) => {
    const made = dice.text(letters, dice.below(most + 1));
    return lengthOf(made) > most ? '' : made;
  };
  const blanks = (value, width) => ' '.repeat(width - lengthOf(value));
  const left = (value, width) => value + blanks(value, width);
  const usual = [
    (a, z) => {
      const n = dice.pick(['', '0.05', '-21474836.47', '21474836.48', '42949672.96', '999999999999.99']);
      return [[{ _record: 'whole', a, n, z }], `W${left(a, 9)}${n.padStart(15)}    ${blanks(z, 3)}${z}`];
    },
    (a, _, tail = text(dice.oneIn(30) ? 12_000 : 40)) => [[{ _record: 'open', a, tail }], `O${left(a, 7)}${tail}`],
    (a, z) => [[{ _record: 'sized', size: 8, a, z }], `S8${left(a, 8)}${left(z, 3)}`],
    (a) => [[{ _record: 'either', k: 'A', a }], `EA${left(a, 7)}|`],
    () => [[{ _record: 'either', k: 'N', n: 12 }], 'EN012    |'],
    (_, z, parts = dice.many(dice.below(4), () => text(7))) => [
      [{ _record: 'list', size: parts.length, z }, ...parts.map((p) => ({ _record: 'part', p }))],
      `R${parts.length}${left(parts.map((p) => left(p, 7)).join(''), 21)}${left(z, 3)}`,
    ],
  ];
  const long = (a) => [[{ _record: 'long', a }], `L${left(a, 9000)}`];
  return () => (dice.oneIn(40) ? long : dice.pick(usual))(text(7), text(3));
}

const rdw = (bytes) => [Buffer.of((bytes.length + 4) >> 8, bytes.length + 4, 0, 0), bytes];

test.each([
  ['utf-8', 'line_end: crlf', (bytes) => [bytes, Buffer.from('\r\n')]],
  ['utf-8', 'widths: characters', (bytes) => [bytes, Buffer.from('\n')]],
  ['latin1', 'line_end: lf', (bytes) => [bytes, Buffer.from('\n')]],
  ['cp037', 'length_prefix: rdw', rdw],
])('what a record leaves unwritten is blank, in %s with %s', (encoding, key, framed) =>
  forSeeds(2, async (dice) => {
    const charset = charsetNamed(encoding);
    const lengthOf = (text) => (key.includes('characters') ? text.length : charset.encode(text).length);
    const made = dice.many(1500, makersFor(dice, 'abcdefgé', lengthOf));
    const layout = `format: fixed\nencoding: ${encoding}\n${key}\nstructure: (whole|open|long|sized|either|list)*\nrecords:${RECORDS}`;
    const rows = made.flatMap(([some]) => some);
    const { bytes, findings } = await write(layout, rows, { batchBytes: dice.pick([3000, 30_000]) });
    expect(findings).toEqual([]);
    const expected = Buffer.concat(made.flatMap(([, line]) => framed(charset.encode(line))));
    expect(bytes.findIndex((byte, at) => byte !== expected[at])).toBe(-1);
    expect(bytes.length).toBe(expected.length);
  }),
);

test('zero-filled numbers either side of 32 bits keep their digits', async () => {
  const values = [2 ** 31 - 1, 2 ** 31, 2 ** 32 + 5, 99_999_999, 1e8, 1e15 - 1].map(String);
  const layout = "{ format: fixed, records: { row: [{ name: n, picture: 9(15) }, { name: d, picture: '9(13).99' }] } }";
  const pointed = (digits) => `${digits.slice(0, -2)}.${digits.slice(-2)}`;
  const { text } = await write(
    layout,
    values.map((n) => ({ n, d: pointed(n) })),
  );
  expect(text).toBe(values.map((n) => `${n.padStart(15, '0')}${pointed(n).padStart(16, '0')}\n`).join(''));
});
