import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { layoutOf, rowsOf } from '../../../test/support/codec.ts';
import { forSeeds } from '../../../test/support/dice.ts';
import { number, partsOf, workbookOf, zipOf } from '../../../test/support/workbook.ts';
import { Reader } from '../reader.ts';

function readBook(fields, bytes) {
  const layout = layoutOf(JSON.stringify({ format: 'delimited', header: false, records: { row: fields } }));
  const source = { name: 'book.xlsx', open: () => Readable.from([bytes]) };
  return rowsOf(layout, new Reader({ workers: 0 }).read(layout, source, { values: true }));
}

const WORDS = ['a', 'b c', 'é語𝄞', '&amp;lt;', '&quot;', '>', '_x0041_'];
const ODD_WORDS = ['&#65;', '\r\n', '\t', ']', '<![CDATA[</row></si><row>]]>', '<!--</row></si><row></row>-->'];

test('rows and strings that pass the parser by are read as it reads them', () =>
  forSeeds(4, async (dice) => {
    const words = () => dice.many(dice.below(4), () => dice.pick(dice.oneIn(20) ? ODD_WORDS : WORDS)).join('');
    const cells = [
      (place) => `<c${place} s="1"><v>${dice.below(50_000)}</v></c>`,
      (place) => `<c${place} t="n" s="1"><v>${dice.below(50_000)}</v></c>`,
      (place) => `<c${place}><f t="shared" si="0"/><v>${dice.pick(['', '1.5'])}</v></c>`,
      (place) => `<c${place} t="str"><f>A1&amp;"x"</f><v>${words()}</v></c>`,
      (place) => `<c${place} s="0" t="s"><v>${dice.below(2000)}</v></c>`,
      (place) => `<c${place} t="inlineStr"><is><t xml:space="preserve">${words()}</t></is></c>`,
      (place) => dice.pick([`<c${place}/>`, `<c${place}></c>`, `<c${place} t="b"><v>1</v></c>`]),
    ];
    const rows = dice.many(600, (at) => {
      const place = (letter) => (dice.oneIn(2) ? ` r="${letter}${2 * at + 1}"` : '');
      const inside = [...'ACE'].map((letter) => dice.pick(cells)(place(letter))).join('');
      const keys = dice.pick([` r="${2 * at + 1}" spans="1:5"`, ` ht="1.5" r="${2 * at + 1}"`, '']);
      return dice.oneIn(30)
        ? dice.pick([`<row${keys}/>`, `<!--<row></row><row>${number(1)}</row>-->`])
        : `<row${keys}>${inside}</row>`;
    });
    const strings = dice.many(2000, () => (dice.oneIn(20) ? `<r><t>${words()}</t></r>` : `<t>${words()}</t>`));
    const fields = [...'abcde'].map((name) => ({ name, optional: true }));
    const parts = (some, more) => partsOf({ Data: some }, { strings: more, formats: [14] });
    const parsed = parts(
      rows.filter((row) => !row.startsWith('<!--')).map((row) => `<?slow?>${row}`),
      strings.map((string) => `<?slow?>${string}`),
    );
    const plain = await readBook(fields, zipOf(parts(rows, strings)));
    expect(plain.rows.length).toBeGreaterThan(500);
    expect(plain).toEqual(await readBook(fields, zipOf(parsed)));
  }));

const SAVED = [
  '0.5',
  '-3',
  '-0.25',
  '12.345',
  '1234.5',
  '99999.99',
  '100000.5',
  '1E-3',
  '1.5E+3',
  '0.1000000000000001',
];
const LONG = ['123456789012.34', '1234567890123.45', '-123456789012345', '-1234567890123456', '0.30000000000000004'];
const SERIALS = ['0', '0.75', '59', '60', '61', '46000', '46000.5', '46000.000011574', '46000.123456', '2958465'];

// A field that has `means` always takes the exact path, which defines the result.
test.each([
  { type: 'integer' },
  { type: 'integer', sign: 'none', precision: 3 },
  { type: 'integer', codes: [-3, 59] },
  { type: 'decimal', scale: 2, precision: 7 },
  { type: 'decimal', scale: 3, precision: 30 },
  { picture: '9(5)V99' },
  { picture: '+9(5).99' },
  { type: 'date' },
  { type: 'date', format: 'yyyy-dd-MM' },
  { type: 'date', format: 'ddMMyy', century: 1950 },
  { type: 'time', format: 'HHmm' },
  { type: 'timestamp' },
])("a sheet's numbers and dates are read as the exact path reads them, for %j", async (keys) => {
  const formats = ['0.00', '000-000', 14, 21, 22, 'mmm-yy'];
  const cells = [...SAVED, ...LONG, ...SERIALS].flatMap((saved) => [
    ...[0, ...formats].map((_, style) => number(saved, style)),
    `<c><f>A1</f><v>${saved}</v></c>`,
  ]);
  const bytes = workbookOf({ Data: cells.map((cell) => ['a', cell, 'z']) }, { formats });
  const outcome = async (more) => {
    const { rows, findings } = await readBook([{ name: 'a' }, { name: 'it', ...keys, ...more }, { name: 'z' }], bytes);
    return [rows, findings.map(({ line, code, count }) => [line, code, count])];
  };
  const fast = await outcome({});
  expect(fast[0].filter(({ it }) => it !== 'INVALID')).not.toEqual([]);
  expect(fast).toEqual(await outcome({ means: { '~': null } }));
});
