import { describe, expect, test } from 'vitest';
import { read } from '../../../test/support/codec.ts';
import { SAMPLE_BYTES } from '../limits.ts';

const layoutWith = (field, keys = '') =>
  `{ format: delimited, ${keys} records: { row: [{ name: id }, { name: it, optional: true, ${field} }] } }`;

/** Each cell's value, or the code of its finding. */
async function column(field, cells, { keys = '', separator = '\t' } = {}) {
  const content = ['it', ...cells].map((cell) => `id${separator}${cell}\n`).join('');
  const { rows, findings } = await read(layoutWith(field, keys), content);
  return rows.map(({ it, _line }) => findings.find(({ line }) => line === _line)?.code ?? it);
}

describe('numbers', () => {
  const decimal = (scale) => `type: decimal, scale: ${scale}`;

  test.each([
    ['1,234.5', '1234.500'],
    ['1.234,5', '1234.500'],
    ["1'234.5", '1234.500'],
    ['1\u00A0234,5', '1234.500'],
    ['12,34,567', '1234567.000'],
    ['0,123', '0.123'],
    ['(5)', '-5.000'],
    ['5-', '-5.000'],
    ['\u22125', '-5.000'],
    ['1.234', '1.234'],
    ['1e-03', '0.001'],
    ['-1.2500050E+05', '-125000.500'],
    ['1,234', 'ambiguous'],
    ['1.25E+05', 'spreadsheet-damage'],
    ['1.23457E+11', 'spreadsheet-damage'],
    ['1,23,4', 'bad-number'],
    ['12 34', 'bad-number'],
    ['(-5)', 'bad-number'],
    ['-5-', 'bad-number'],
    ['5%', 'bad-number'],
    ['£5', 'bad-number'],
    ['#DIV/0!', 'formula'],
    ['1.2345', 'too-many-decimals'],
  ])('%s alone is %s', async (cell, value) => expect(await column(decimal(3), [cell])).toEqual([value]));

  test.each([
    ['a decimal comma settles a comma', ['1,234', '2,5'], ['1.234', '2.500']],
    ['thousands settle a comma', ['1,234', '1,000,000'], ['1234.000', '1000000.000']],
    ['thousands settle a point', ['1.234', '1.000,5'], ['1234.000', '1000.500']],
    ['a decimal point does not settle a comma', ['1,234', '2.5'], ['ambiguous', '2.500']],
    ['a decimal comma puts a point in doubt', ['1.234', '2,5'], ['ambiguous', '2.500']],
    ['mixed marks settle nothing', ['1.234', '2,5', '2.5'], ['ambiguous', '2.500', '2.500']],
  ])('%s', async (_, cells, values) => expect(await column(decimal(3), cells)).toEqual(values));

  test('a point before three digits is in doubt among semicolons, and in a field with fewer decimals', async () => {
    expect(await column(decimal(3), ['1.234'], { separator: ';' })).toEqual(['ambiguous']);
    expect(await column(decimal(2), ['12.500'])).toEqual(['ambiguous']);
    expect(await column(decimal(2), ['12.500', '1.5'])).toEqual(['12.50', '1.50']);
  });

  test('a whole number has thousands only where the other mark is the decimal one', async () => {
    expect(await column('type: integer', ['1,234', '1.000'])).toEqual(['1234', 'ambiguous']);
    expect(await column('type: integer', ['1,000'], { separator: ';' })).toEqual(['ambiguous']);
  });

  test('`decimal_mark` settles both marks, and refuses the other spelling', async () => {
    const cells = ['1,234', '1.234', '2.5'];
    expect(await column(decimal(3), cells, { keys: "decimal_mark: ','," })).toEqual(['1.234', '1234.000', 'ambiguous']);
    expect(await column(decimal(3), cells, { keys: "decimal_mark: '.'," })).toEqual(['1234.000', '1.234', '2.500']);
  });

  test('evidence far down is found, whatever the other columns hold', async () => {
    const layout = layoutWith(decimal(3)).replace('name: id', 'name: id, type: date');
    const { rows } = await read(
      layout,
      `id\tit\n2026-01-01\t1.234\n${'2026-01-01\t\n'.repeat(200)}2026-01-01\t1.000,5`,
    );
    expect(rows[0].it).toBe('1234.000');
  });

  test('a number that the end of the sample cuts is no evidence', async () => {
    const [before, cut] = ['id;it\nx;1,234\n', ';1,23'];
    const content = `${before}${'x'.repeat(SAMPLE_BYTES - before.length - cut.length)}${cut}4\n`;
    const { rows } = await read(layoutWith(decimal(3)), content);
    expect(rows.map(({ it }) => it)).toEqual(['INVALID', 'INVALID']);
  });
});

describe('dates', () => {
  test.each([
    ['31/12/2026', '2026-12-31'],
    ['12/31/2026 12:00:00 AM', '2026-12-31'],
    ['2026/4/3', '2026-04-03'],
    ['20260403', '2026-04-03'],
    ['Friday, April 3, 2026', '2026-04-03'],
    ['3-Apr-2026', '2026-04-03'],
    ['4.4.2026', '2026-04-04'],
    ['03/04/2026', 'ambiguous'],
    ['3-Apr-26', 'ambiguous'],
    ['31/04/2026', 'bad-date'],
    ['2026-04-03 09:00', 'bad-date'],
    ['46115', 'bad-date'],
  ])('%s alone is %s', async (cell, value) => expect(await column('type: date', [cell])).toEqual([value]));

  test('the order comes from the contract, or else from the other dates', async () => {
    expect(await column('type: date', ['03/04/2026', '13/04/2026'])).toEqual(['2026-04-03', '2026-04-13']);
    expect(await column('type: date', ['03/04/2026', '04/13/2026'])).toEqual(['2026-03-04', '2026-04-13']);
    expect(await column('type: date, format: dd/MM/yy', ['3/4/26'])).toEqual(['2026-04-03']);
    const keys = 'date_order: month-first,';
    expect(await column('type: date', ['03/04/2026', '13/04/2026'], { keys })).toEqual(['2026-03-04', 'bad-date']);
  });

  test('dates of both orders, and one that stands for no date, settle nothing', async () => {
    expect((await column('type: date', ['03/04/2026', '13/04/2026', '04/13/2026']))[0]).toBe('ambiguous');
    const field = "type: date, means: { '31/12/9999': null }";
    expect(await column(field, ['03/04/2026', '31/12/9999'])).toEqual(['ambiguous', null]);
  });
});

test('a refusal names the key that settles it', async () => {
  const messageFor = async (field, cell) => (await read(layoutWith(field), `id;it\nx;${cell}`)).findings[0].message;
  expect(await messageFor('type: date', '03/04/2026')).toContain('`date_order: day-first`');
  expect(await messageFor('type: decimal, scale: 3', '1,234')).toContain("`decimal_mark: ','`");
  expect(await messageFor('type: date', '3-Apr-26')).toContain('`century`');
});

test("a spreadsheet's leavings in a code are findings, and what only looks like them is text", async () => {
  const cells = ['1.23457E+11', '"1,23457E+11"', '1e+15', '#N/A', ' #REF!', '#NORTH', 'GMT+01', '1E5'];
  const [damage, formula] = ['spreadsheet-damage', 'formula'];
  expect(await column('', cells)).toEqual([damage, damage, damage, formula, formula, '#NORTH', 'GMT+01', '1E5']);
});
