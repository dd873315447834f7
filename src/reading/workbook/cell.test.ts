import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { layoutOf, rowsOf } from '../../../test/support/codec.ts';
import { number, text, workbookOf } from '../../../test/support/workbook.ts';
import { Reader } from '../reader.ts';

/** The value of one cell under a field with these keys, or the code of its finding. */
async function cellAs(keys, cell, { layoutKeys = '', header = true, ...options } = {}) {
  const layout = layoutOf(
    `{ format: delimited, header: ${header}, ${layoutKeys} records: { row: [{ name: id }, { name: it, optional: true, ${keys} }] } }`,
  );
  const bytes = workbookOf({ Data: [...(header ? [['id', 'it']] : []), ['a', cell]] }, options);
  const source = { name: 'book.xlsx', open: () => Readable.from([bytes]) };
  const { rows, findings } = await rowsOf(layout, new Reader({ workers: 0 }).read(layout, source, { values: true }));
  return findings.some(({ severity }) => severity === 'error') ? findings[0].code : rows[0].it;
}

describe('text', () => {
  test('a shared string joins its runs, and leaves out its phonetic guide', async () => {
    const strings = ['<t>no</t>', '<r><rPr><b/></rPr><t>東</t></r>\n<r><t>京 &amp; co</t></r><rPh><t>トウ</t></rPh>'];
    expect(await cellAs('', '<c t="s"><v>1</v></c>', { strings })).toBe('東京 & co');
  });

  test.each([
    ['<c t="inlineStr"><is><r><t>a,</t></r><r><t>"b"</t></r></is></c>', 'a,"b"'],
    [text('one_x000D_\ntwo'), 'one\r\ntwo'],
    [text('one_x000D_two'), 'one\rtwo'],
    [text('_x005F_x000D_'), '_x000D_'],
    [text('_xFFFF_flag:_xFFFF_TRUE'), '\uFFFDflag:\uFFFDTRUE'],
    [text(' 007 '), '007'],
    ['<c t="str"><f>A1</f><v>x</v></c>', 'x'],
    ['<c t="str"><f>""</f><v></v></c>', null],
    ['<c s="0"/>', null],
  ])('%s is %j', async (cell, value) => expect(await cellAs('', cell)).toBe(value));

  test('a number is cut as it is shown', async () => {
    expect(await cellAs('size: 4, cut: true', number('12.375'))).toBe('12.3');
  });
});

describe('formulas', () => {
  const kinds = ['', 'type: decimal, scale: 2', 'type: date'];
  test.each([
    '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>',
    '<c t="e"><v>#N/A</v></c>',
    '<c><f>A1*2</f></c>',
    '<c><f>A1*2</f><v/></c>',
    '<c t="str"><f t="shared" si="0"/></c>',
  ])('%s is a finding, and never an empty value', async (cell) => {
    for (const keys of kinds) expect(await cellAs(keys, cell)).toBe('formula');
  });

  test('a result of 0 is believed, unless the workbook says that it was never calculated', async () => {
    const cell = '<c><f>A1-A1</f><v>0</v></c>';
    expect(await cellAs('type: integer', cell)).toBe('0');
    expect(await cellAs('type: integer', cell, { settings: '<calcPr fullCalcOnLoad="1"/>' })).toBe('formula');
  });

  test('`means` can make an error empty', async () => {
    expect(await cellAs("type: integer, means: { '#N/A': null }", '<c t="e"><v>#N/A</v></c>')).toBe(null);
  });
});

describe('numbers', () => {
  test.each([
    ['7.0095000000000001', 4, '7.0095'],
    ['0.30000000000000004', 2, '0.30'],
    ['0.30000000000000004', 18, '0.300000000000000000'],
    ['0.1000000000000000055511151231257827', 2, '0.10'],
    ['1234567890123.1101', 4, '1234567890123.1100'],
    ['1234567890.1200001', 4, '1234567890.1200'],
    ['9.9999999999994316E-2', 2, '0.10'],
    ['-5.5511151231257827E-17', 2, '0.00'],
    ['1.5E-3', 4, '0.0015'],
    ['-1.23457E+11', 2, '-123457000000.00'],
    ['999999999999999', 2, '999999999999999.00'],
    ['1.005', 2, 'too-many-decimals'],
    ['1.00000000000001', 2, 'too-many-decimals'],
    ['0.33333333333333331', 4, 'too-many-decimals'],
    ['12345678901234.561', 2, 'spreadsheet-damage'],
    ['900000000000000.01', 2, 'spreadsheet-damage'],
    ['1234567890.123456', 6, 'spreadsheet-damage'],
    ['4111111111111110', 2, 'spreadsheet-damage'],
    ['1E+21', 2, 'spreadsheet-damage'],
  ])('%s at scale %i is %s', async (saved, scale, value) => {
    expect(await cellAs(`type: decimal, precision: 30, scale: ${scale}`, number(saved))).toBe(value);
  });

  test.each([
    ['123', '000000', '000123'],
    ['1234567', '000000', '1234567'],
    ['12345', '00\\-00\\-00', '01-23-45'],
    ['1.1', '0.00', '1.10'],
    ['1.125', '0.00', '1.125'],
    ['1000', '#,##0.00 "days"', '1000'],
    ['1.2345678901E+11', 'General', '123456789010'],
    ['4111111111111110', '0', 'spreadsheet-damage'],
  ])('%s formatted %s is the text %s', async (saved, format, value) => {
    expect(await cellAs('', number(saved, 1), { formats: [format] })).toBe(value);
  });

  test('a format does not change a number', async () => {
    const formats = ['00\\-00', '[Red][$€-407]#,##0.00;\\-0', '0.00E+00', 10];
    for (const style of [1, 2, 3, 4]) expect(await cellAs('type: integer', number(12, style), { formats })).toBe('12');
  });

  test.each([true, false])("a number cell takes no notice of the layout's spelling (header: %s)", async (header) => {
    const options = { layoutKeys: "decimal_mark: ',',", header };
    const keys = 'type: decimal, scale: 3, point: exact, sign: leading';
    expect(await cellAs(keys, number('1.234'), options)).toBe('1.234');
    expect(await cellAs(keys, number('5'), options)).toBe('5.000');
    expect(await cellAs(keys, '+1,234', options)).toBe('1.234');
  });

  test('text in a number column can still be ambiguous', async () => {
    expect(await cellAs('type: decimal, scale: 3', '1,234')).toBe('ambiguous');
  });

  test('a boolean is a flag of any spelling', async () => {
    expect(await cellAs('type: flag, flags: [J, N]', '<c t="b"><v>1</v></c>')).toBe('true');
    expect(await cellAs('type: flag', '<c t="b"><v>0</v></c>')).toBe('false');
    expect(await cellAs('type: integer', '<c t="b"><v>1</v></c>')).toBe('bad-number');
  });
});

describe('dates and times', () => {
  test.each([
    ['date', '46115', 14, '2026-04-03'],
    ['date', '46115', '[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy', '2026-04-03'],
    ['date', '46115', 17, '2026-04-03'],
    ['date', '59', 14, '1900-02-28'],
    ['date', '60', 14, 'bad-date'],
    ['date', '61', 14, '1900-03-01'],
    ['date', '0', 14, 'bad-date'],
    ['date', '-1', 14, 'bad-date'],
    ['date', '1E+12', 14, 'bad-date'],
    ['date', '46115.5', 14, 'bad-date'],
    ['date', '46115', 0, 'bad-date'],
    ['timestamp', '46115.586805555555', 22, '2026-04-03T14:05:00'],
    ['timestamp', '46115.999999999', 22, '2026-04-04T00:00:00'],
    ['timestamp', '46115.500001423614', 'yyyy-mm-dd hh:mm:ss.000', '2026-04-03T12:00:00.123'],
    ['time', '0.39583333333333331', 'h:mm AM/PM', '09:30:00'],
    ['time', '1.5', '[h]:mm', 'bad-time'],
    ['text', '46115', 14, '2026-04-03'],
    ['text', '46115', 16, 'spreadsheet-damage'],
    ['integer', '46115', 14, 'spreadsheet-damage'],
  ])('as %s, %s formatted %s is %s', async (type, saved, format, value) => {
    expect(await cellAs(`type: ${type}`, number(saved, 1), { formats: [format] })).toBe(value);
  });

  test('a workbook may count from 1904', async () => {
    const options = { formats: [14], settings: '<workbookPr date1904="1"/>' };
    expect(await cellAs('type: date', number(44653, 1), options)).toBe('2026-04-03');
    expect(await cellAs('type: date', number(0, 1), options)).toBe('1904-01-01');
  });

  test.each([true, false])('a date cell is read under any format (header: %s)', async (header) => {
    for (const format of ['MM/dd/yy', 'yyyy-dd-MM', 'yyyyMMdd']) {
      const keys = `type: date, format: ${format}`;
      expect(await cellAs(keys, number(46115, 1), { formats: [14], header })).toBe('2026-04-03');
      expect(await cellAs(keys, '<c t="d"><v>2026-04-03T00:00:00Z</v></c>', { header })).toBe('2026-04-03');
    }
  });
});
