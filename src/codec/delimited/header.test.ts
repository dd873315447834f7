import { describe, expect, test } from 'vitest';
import { brief, read } from '../../../test/support/codec.ts';

const layout = (keys = '') => `{ format: delimited, ${keys} records: { row: [
  { name: branch_code }, { name: amount, type: decimal, scale: 2 }, { name: region, optional: true }] } }`;
const CLEAN = 'branch_code,amount,region\n001,1234.50,"Môn, North"\n002,-7,\n';
const ROWS = [
  { branch_code: '001', amount: '1234.50', region: 'Môn, North' },
  { branch_code: '002', amount: '-7.00', region: null },
];

async function valuesOf(content, keys?, options?) {
  const { rows, findings } = await read(layout(keys), content, options);
  expect(findings).toEqual([]);
  return rows.map(({ _record, _line, ...values }) => values);
}

describe('a harmless form gives the rows of the clean file', () => {
  test.each(
    Object.entries({
      'CRLF, with a final Ctrl-Z': `${CLEAN.replaceAll('\n', '\r\n')}\x1a`,
      'CR alone': CLEAN.replaceAll('\n', '\r'),
      'no last line end': CLEAN.trimEnd(),
      'a BOM before a quoted name': `\uFEFF${CLEAN.replace('branch_code', '"branch_code"')}`,
      'semicolons and decimal commas': 'branch_code;amount;region\n001;1.234,50;Môn, North\n002;-7;\n',
      tabs: 'branch_code\tamount\tregion\n001\t1 234.5\tMôn, North\n002\t(7)\t\n',
      'a sep= line': 'sep=~\r\nbranch_code~amount~region\r\n001~1234.5~Môn, North\r\n002~7-~\r\n',
      'a title that names a column': `Amount,,\n"Run on\rMonday",,\n\n${CLEAN}`,
      'empty rows': `${CLEAN.replace('002', ',,\n  \n"",""\n002')},,\n\n`,
      'other names and order': 'REGION, Amount ,Branch Code\n"Môn, North", "1,234.50" , 001\n,-7,002\n',
      'empty columns around': ',branch_code,amount,region,\n,001,1234.5,"Môn, North",\n,002,-7,,\n',
    }),
  )('%s', async (_, content) => {
    expect(await valuesOf(content)).toEqual(ROWS);
    expect(await valuesOf(content, '', { piece: 1, batchBytes: 1 })).toEqual(ROWS);
  });
});

describe('the header', () => {
  test.each([
    ['001,5,x\n', ['1:1 missing-header']],
    ['001,5,x\nbranch_code,amount,region\n', ['1:1 missing-header']],
    ['title\nbranch_code,region\n001,x\n', ['2:1 missing-column amount']],
    ['branch_code,amount,regoin\n001,5,x\n', ['1:1 missing-column region']],
    ['branch_code,amount,Amount\n001,5,6\n', ['1:1 repeated-column amount']],
    ['branch_code,amount,colour\n001,5,x\n', ['1:1 unknown-column']],
    ['branch_code,,amount\n001,x,5\n', ['1:1 unknown-column']],
    ['branch_code,amount,\n001,5,x\n', ['2:7 cell-count']],
    ['branch_code,amount,region\r001,5,x\r\n002,6,y\r\n', ['1:1 missing-header']],
    [CLEAN + CLEAN, ['4:1 misplaced-record']],
  ])('%j gives %j', async (content, findings) => {
    expect(brief((await read(layout(), content)).findings)).toEqual(findings);
  });
});

test('a row of totals is named as the cause of its faults', async () => {
  const { findings } = await read(layout(), `${CLEAN}Grand total,,1227.50\n`);
  expect(findings).toMatchObject([{ line: 4, code: 'required', cause: expect.stringContaining('row of totals') }]);
});

describe('the wrong encoding is refused with its line and key, and read once that is set', () => {
  const wide = Buffer.from(`\uFEFF${CLEAN}`, 'utf16le');
  test.each([
    ['utf-8', 'windows-1252', Buffer.from(CLEAN, 'latin1'), 2],
    ['utf-8', 'utf-16le', wide, 1],
    ['utf-8', 'utf-16le', wide.subarray(2), 1],
    ['utf-8', 'utf-16be', Buffer.from(wide).swap16(), 1],
    ['utf-16be', 'utf-16le', wide, 1],
    ['windows-1252', 'utf-8', Buffer.from(CLEAN), 2],
    ['windows-1252', 'utf-8', Buffer.from(`\uFEFF${CLEAN}`), 1],
    ['ascii', 'utf-8', Buffer.from(CLEAN), 2],
    ['utf-16le', 'utf-8', Buffer.from(CLEAN), 1],
  ])('%s declared, %s sent', async (declared, real, bytes, line) => {
    const { findings } = await read(layout(`encoding: ${declared},`), bytes);
    const message = expect.stringContaining(`\`encoding: ${real}\``);
    expect(findings).toMatchObject([{ code: 'wrong-encoding', line, message }]);
    expect(await valuesOf(bytes, `encoding: ${real},`)).toEqual(ROWS);
  });

  test('windows-1252 text that is also valid UTF-8 by chance is read', async () => {
    const bytes = Buffer.from('branch_code,amount,region\n1,1,JOS\xc9\x92S\n', 'latin1');
    expect(await valuesOf(bytes, 'encoding: windows-1252,')).toMatchObject([{ region: 'JOSÉ’S' }]);
  });

  test.each(['Ynys Môn', '5 €', 'Веми', '还记', 'ok 👍'])('UTF-8 %s is not taken for windows-1252', async (region) => {
    const { findings } = await read(layout('encoding: windows-1252,'), `branch_code,amount,region\n1,1,${region}\n`);
    expect(brief(findings)).toEqual(['2:5 wrong-encoding region']);
  });
});
