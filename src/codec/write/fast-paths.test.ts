import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layoutOf } from '../../../test/support/codec.ts';
import { write } from '../../../test/support/writing.ts';

const decimal = (digits, scale, signed = true) =>
  fc
    .tuple(
      fc.stringMatching(new RegExp(`^[0-9]{1,${digits}}$`)),
      fc.stringMatching(new RegExp(`^[0-9]{${scale}}$`)),
      fc.boolean(),
    )
    .map(([whole, part, minus]) => `${minus && signed ? '-' : ''}${whole}${scale ? `.${part}` : ''}`);
const moment = (from, to, min = '0001', max = '9999') =>
  fc
    .date({ min: new Date(min), max: new Date(max), noInvalidDate: true })
    .map((at) => at.toISOString().slice(from, to));
const text = (units, maxLength) =>
  fc.string({ unit: fc.constantFrom(...units), maxLength: maxLength - 2 }).map((inside) => `a${inside}z`);

const FIELDS = [
  ['picture: 9(11).99', decimal(11, 2, false)],
  ['picture: S9(7)V999', decimal(7, 3)],
  ['picture: 9(7).9-', decimal(7, 1)],
  ['picture: +9(18)', decimal(18, 0)],
  ["type: decimal, scale: 5, width: 15, pad: '0'", decimal(8, 5)],
  ['type: decimal, scale: 9, width: 17', decimal(6, 9)],
  ['type: integer, width: 14, align: left, sign: leading', decimal(13, 0)],
  ['type: date, format: dd/MM/yyyy', moment(0, 10)],
  ['type: date, format: yyMMdd, century: 1950', moment(0, 10, '1950', '2049')],
  ['type: timestamp, format: yyyyMMddHHmmssSSS', moment(0, 23)],
  ['type: time', moment(11, 19)],
  ['width: 90', text('abc ,"<é¿ÿ', 40)],
];

const RAW_FIELDS = [
  ['picture: S9(9)V99, usage: packed', decimal(9, 2)],
  ['picture: 9(16), usage: packed', decimal(16, 0, false)],
  ['picture: S9(4), usage: binary', decimal(4, 0)],
  ['picture: S9(17), usage: binary', decimal(17, 0)],
];

// A field that has `means` always takes the exact path, which defines the result.
test.each([
  'format: fixed',
  'format: fixed\nwidths: characters',
  'format: fixed\nencoding: cp037\nline_end: none',
  'format: delimited',
  'format: delimited\nencoding: latin1',
])('the fast paths write what the exact one does, with %j', async (top) => {
  const fields = top.includes('cp037') ? [...FIELDS, ...RAW_FIELDS] : FIELDS;
  const sized = (keys) =>
    top.includes('fixed') ? keys : keys.replace(/, (pad|align): [^,]+|, width: \d+/g, '').replace('width', 'size');
  const layout = (more) =>
    layoutOf(`${top}\nrecords:\n  row: [${fields.map(([keys], at) => `{ name: f${at}, ${sized(keys)}${more} }`)}]`);
  const row = fc.record(Object.fromEntries(fields.map(([, value], at) => [`f${at}`, value])));
  const few = fc.sample(row, { seed: 1, numRuns: 150 });
  const exact = await write(layout(", means: { '~': null }"), few);
  expect(exact.findings).toEqual([]);
  // One file has enough text for it to be copied by words.
  const fast = await write(
    layout(''),
    Array(top.includes('cp037') ? 45 : 2)
      .fill(few)
      .flat(),
  );
  expect(fast.bytes.subarray(-1000).toString('latin1')).toBe(exact.bytes.subarray(-1000).toString('latin1'));
  expect(fast.bytes.subarray(0, exact.bytes.length).toString('latin1')).toBe(exact.bytes.toString('latin1'));
});
