import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import writeExcelFile from 'write-excel-file/node';
import { brief, layoutOf, rowsOf } from '../../../test/support/codec.ts';
import { number, partsOf, text, workbookOf, zipOf } from '../../../test/support/workbook.ts';
import { Reader } from '../reader.ts';

const folder = mkdtempSync(join(tmpdir(), 'waybill-workbook-'));
afterAll(() => rmSync(folder, { recursive: true }));

const FIELDS = 'row: [{ name: code }, { name: amount, type: decimal, scale: 2 }, { name: note, optional: true }]';
const HEADER = ['Code', 'Amount', 'Note'];
const table = (code) => [HEADER, [code, number(1)]];
const at = (reference, cell) => cell.replace('<c', `<c r="${reference}"`);

function readBook(bytes, keys = '', records = FIELDS) {
  const layout = layoutOf(`{ format: delimited, ${keys} records: { ${records} } }`);
  const path = join(folder, 'book.xlsx');
  writeFileSync(path, bytes);
  return rowsOf(layout, new Reader({ shareFrom: 0 }).read(layout, { name: 'book.xlsx', path }, { values: true }));
}

describe('rows', () => {
  test("another program's workbook is read, whatever the layout says about text files", async () => {
    const bytes = await writeExcelFile([HEADER, ['é;1', 12.5, 'x']]).toBuffer();
    const { rows, findings } = await readBook(bytes, "separator: ';', quote: null, encoding: utf-16le,");
    expect(findings).toEqual([]);
    expect(rows).toEqual([{ _record: 'row', _line: 2, code: 'é;1', amount: '12.50', note: 'x' }]);
  });

  test("skipped rows and cells are empty, and a finding gives the sheet's row and column", async () => {
    const { rows, findings } = await readBook(
      workbookOf({
        Data: [
          ['Balances_x000D_for March'],
          `<row r="3">${at('B3', text('Note'))}${text('Code')}${text('Amount')}</row>`,
          `<row r="4">${at('B4', text('one,\ntwo'))}${text('a')}<c t="e"><v>#REF!</v></c></row>`,
          `<row r="9">${at('C9', text('b'))}${number('2.5')}<c r="XFD9" s="0"/></row>`,
          `<row>${at('C10', text('c'))}</row>`,
          `<row>${at('C11', text('d'))}${number(1)}${at('G11', text('stray'))}</row>`,
          '<row r="1048576"><c r="A1048576"/></row>',
        ],
      }),
    );
    expect(rows[1]).toEqual({ _record: 'row', _line: 9, code: 'b', amount: '2.50', note: null });
    expect(brief(findings)).toEqual(['4:4 formula amount', '10:4 required amount', '11:5 cell-count']);
    expect(findings[0].found).toBe('#REF!');
    expect(JSON.stringify(findings)).not.toContain('\uFFFF');
  });

  test('the excerpt of a long row shows only what the sheet does', async () => {
    const names = Array.from({ length: 30 }, (_, i) => `n${i}`);
    const records = `row: [${names.map((name) => `{ name: ${name}, type: integer }`)}]`;
    const { findings } = await readBook(
      workbookOf({ Data: [names, names.map((_, i) => number(`${i}.5`))] }),
      '',
      records,
    );
    expect(findings.map(({ column }) => column)).toEqual(names.map((_, i) => i + 1));
    for (const { excerpt } of findings) expect(excerpt.text).not.toMatch(/[a-z:\uFFFF]/);
  });

  test('records of several types are told apart by number cells', async () => {
    const records = `head: [{ is: '1' }, { name: day, type: date, format: ddMMyy }],
      item: [{ is: '2' }, { name: amount, type: decimal, scale: 2 }, { name: note, optional: true }]`;
    const sheet = [
      [number(1), number(46115, 1)],
      [number(2), number('-0.5')],
    ];
    const { rows, findings } = await readBook(
      workbookOf({ Data: sheet }, { formats: [14] }),
      'structure: head item*,',
      records,
    );
    expect(findings).toEqual([]);
    expect(rows).toEqual([
      { _record: 'head', _line: 1, day: '2026-04-03' },
      { _record: 'item', _line: 2, amount: '-0.50', note: null },
    ]);
  });
});

describe('the sheet', () => {
  const codesIn = async (bytes, keys?) => (await readBook(bytes, keys)).rows.map(({ code }) => code);

  test('is the only visible one that fits', async () => {
    const sheets = { Notes: [['Read me']], Old: table('old'), Blank: [], Now: table('now') };
    expect(await codesIn(workbookOf(sheets, { hidden: ['Old'] }), 'empty: allow,')).toEqual(['now']);
  });

  test('must be named where several fit', async () => {
    const bytes = workbookOf({ March: table('m'), April: table('a') });
    const { rows, findings } = await readBook(bytes);
    expect(rows).toEqual([]);
    expect(findings).toMatchObject([
      { code: 'sheet', message: 'Several sheets fit the layout; set `sheet` to "March" or "April"' },
    ]);
    expect(await codesIn(bytes, 'sheet: april,')).toEqual(['a']);
    expect((await readBook(bytes, 'sheet: May,')).findings[0].message).toContain('no sheet "May"');
  });

  test('that nearly fits is reported, whether or not another does', async () => {
    const Near = [['Code', 'Note']];
    const alone = await readBook(workbookOf({ Notes: [['Read me']], Near }));
    expect(brief(alone.findings)).toEqual(['1:1 missing-column amount']);
    const beside = await readBook(workbookOf({ Near, Data: table('d') }));
    expect(beside.findings).toMatchObject([{ severity: 'warning', code: 'sheet' }]);
    expect(beside.rows).toHaveLength(1);
  });
});

describe('damage', () => {
  const parts = partsOf({ Data: table('a') });
  const ofSheet = (lie) => (name) => (name === 'xl/sheet0.xml' ? lie : {});
  const withRows = (...rows) => workbookOf({ Data: [HEADER, ...rows] });

  test.each([
    ['a zip of something else', zipOf({ 'data.csv': 'a,b' }), 'binary-file', 'not an .xlsx workbook'],
    ['half a workbook', zipOf(parts).subarray(0, 500), 'malformed', 'cut short'],
    ['a wrong checksum', zipOf(parts, ofSheet({ sum: 1 })), 'malformed', 'checksum'],
    ['a part larger than it says', zipOf(parts, ofSheet({ size: 10 })), 'malformed', 'sheet0.xml'],
    ['a huge part', zipOf(parts, () => ({ size: 2 ** 30 })), 'too-long', '256 MiB'],
    ['broken XML', withRows('<row>'), 'malformed', 'sheet0.xml'],
    ['a missing string', withRows(['<c t="s"><v>7</v></c>']), 'malformed', 'no shared string 7'],
    ['rows out of order', withRows('<row r="1"/>'), 'malformed', 'row 1 is out of place'],
    ['an endless cell', withRows(['x'.repeat(5 << 20)]), 'too-long', 'max_record_size'],
    ['an overlong row', withRows(['x'.repeat(2 << 20)]), 'too-long', 'max_record_size'],
  ])('%s refuses the file', async (_, bytes, code, words) => {
    const { findings, report } = await readBook(bytes);
    expect(findings).toMatchObject([{ code, message: expect.stringContaining(words) }]);
    expect(report.broken).toBe(true);
  });

  test('a wrong checksum refuses a long sheet whose rows have all been read', async () => {
    const long = partsOf({ Data: [HEADER, ...Array.from({ length: 4000 }, (_, i) => ['c'.repeat(99), number(i)])] });
    const { rows, findings, report } = await readBook(zipOf(long, ofSheet({ sum: 1 })));
    expect(rows.at(-1)).toMatchObject({ _line: 4001, amount: '3999.00' });
    expect(findings).toMatchObject([{ code: 'malformed' }]);
    expect(report.broken).toBe(true);
  });

  test('no changed byte crashes the reader, or changes a value unnoticed', async () => {
    const clean = zipOf(parts);
    for (let place = 4; place < clean.length; place += 3) {
      const { rows, report } = await readBook(Buffer.from(clean).fill(clean[place] ^ 0x41, place, place + 1));
      if (!report.errors) expect(rows).toEqual([{ _record: 'row', _line: 2, code: 'a', amount: '1.00', note: null }]);
    }
  });
});
