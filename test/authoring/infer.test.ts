import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { root } from '../support/waybill.ts';
import { number, workbookOf } from '../support/workbook.ts';
import { workspaceWith } from '../support/workspace.ts';

async function inferred(files, options = {}) {
  const w = await workspaceWith('duckdb');
  const out = join(w.directory, 'draft.yaml');
  const result = await w.run('infer', {
    files: Object.entries(files).map(([name, text]) => w.write(name, text)),
    out,
    ...options,
  });
  const text = readFileSync(out, 'utf8');
  async function rows(name, contents?) {
    await w.run('convert', {
      contract: out,
      file: contents ? w.write(name, contents) : join(w.directory, name),
      to: 'jsonl',
    });
    return w
      .output()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }
  return { ...result, text: text.replace(/\n *# (?!Guess)/g, ' '), data: parse(text), rows };
}

const TABLES = {
  'aligned.txt': `
No.  Field Name     Start  End  Length  Format     Description
---  -------------  -----  ---  ------  ---------  -----------
 1   Branch Code        1    6       6  Numeric    The branch, in 6 digits, of which
                                                   2 are the region
 2   Paid On            7   14       8  Date       DDMMCCYY
 3   Payee             15   24      10  Alpha
 4   Amount            25   31       7  Numeric    2 implied decimals`,
  'spaces.txt': `Field Position Length Type Comments
Branch Code 1 6 N The branch
Paid On 7 8 N Format DDMMYYYY
Payee 15 10 AN Who is paid, cut to
10 characters
Amount 25 7 N In pence`,
  'markdown.md': `| **Pos** | Data element | Picture |
|---|---|---|
| 1-6 | Branch code | 9(6) |
| 7–14 | Paid on | DDMMCCYY |
| 15 - 24 | Payee | PIC X(10) |
| 25-31 | Amount | 9(5)V99 |`,
  'offsets.txt':
    'Offset\tSize\tName\tData type\r\n0\t6\tbranchCode\tCHAR\r\n6\t8\tpaidOn\tDATE DDMMYYYY\r\n14\t10\tpayee\tCHAR\r\n24\t7\tamount\tNUMBER(7,2)\r\n',
  'lengths.csv':
    '\uFEFFPayments file;;\nColumn name;Type;Notes\nBRANCH_CODE;CHAR(6);\nPAID_ON;DATE(8);"ddmmyyyy; never\nin the future"\nPAYEE;VARCHAR2(10);\nAMOUNT;N7.2;\n',
  'unheaded.txt': 'BRANCH-CODE 1 6 9(6)\nPAID-ON 7 14 DDMMCCYY\nPAYEE 15 24 X(10)\nAMOUNT 25 31 9(5)V99\n',
  'book.xlsx': workbookOf({
    Sheet1: [
      ['Field', 'From', 'To', 'Type', 'Dec'],
      ['Branch code', number(1), number(6), 'N'],
      ['Paid on', number(7), number(14), 'DDMMYYYY'],
      ['Payee', number(15), number(24), 'A'],
      ['Amount', number(25), number(31), 'N', number(2)],
    ],
  }),
};

describe('a field table', () => {
  it.each(Object.keys(TABLES))('in %s gives a layout that reads its file', async (name) => {
    const { from, rows } = await inferred({ [name]: TABLES[name] });
    expect(from).toBe('table');
    expect(await rows('data', '00492503042026Ash Books 0012550\n')).toMatchObject([
      { branch_code: '004925', paid_on: '2026-04-03', payee: 'Ash Books', amount: '125.50' },
    ]);
  });

  it('gives several records, with what it says of gaps, overlaps and doubtful dates', async () => {
    const { data, text, rows } = await inferred({
      'spec.txt': `3.1 Scope
Files are sent 2 times a day, 5 days a week.
3.2 File Header Record (type 00)
Name         Start  Len  Type  M/O  Notes
Record type  1      2    N     M
Created      3      6    Date  M
3.3 Payment Record Layout
Name         Start  Len  Type  M/O  Notes
Record type  1      2    N     M    Value = “10”
Reference    3      8    X     M
Prefix       3      2    X     O    The start of the
                                    reference
Payee        14     9    X     O
Page 4 of 9
Name         Start  Len  Type  M/O  Notes
Amount       20     6    N     M    With 2 decimal places
3.4 Trailer Record
Name         Start  Len  Type  M/O  Notes
Record type  1      2    N     M    '99'
Record count 3      3    N     M    Including the header and trailer
Total        6      8    N     M    Sum of amount, 2 decimal places
3.5 Volumes
Peak 12 40 thousand records`,
    });
    expect(data.structure).toBe('file_header payment* trailer');
    expect(data.records.trailer.map(({ equals }) => equals)).toEqual([undefined, 'count(*)', 'sum(payment.amount)']);
    expect(data.records.payment[2]).toMatchObject({
      redefines: 'reference',
      description: 'The start of the reference',
    });
    for (const guess of [
      'nothing of positions 11 to 13',
      'runs into "Amount"',
      'does not say how this date is written',
    ])
      expect(text).toContain(guess);
    expect(await rows('data', '00030426\n10AB123456   Ash   001250\n9900300001250\n')).toMatchObject([
      { created: '030426' },
      { reference: 'AB123456', prefix: 'AB', payee: 'Ash', amount: '12.50' },
      { record_count: 3 },
    ]);
  });

  it('keeps what it quotes as text', async () => {
    const note = `a: b, {c} # "d" 'e' &f`;
    const { data } = await inferred({
      't.tsv': `Name\tStart\tLength\tNotes\n- no: [x]\t1\t2\t${note.replaceAll('"', '')}\nnull\t3\t2\t\n`,
    });
    expect(data.records.draft).toMatchObject([
      { name: 'no_x', description: note.replaceAll('"', '') },
      { name: 'null' },
    ]);
  });
});

describe('sample CSV files', () => {
  it('give types, with codes as text and columns that some lack as optional', async () => {
    const { samples, rows, data } = await inferred({
      'a.csv':
        'Sales for March\n\nBranch;Sold On;Qty;Net Price;Paid\n004925;31.03.2026;2;1.234,50;Y\n120000;01.03.2026;-1;0,5;N\n',
      'b.csv': Buffer.from('Branch;Sold on;Qty;Net price;Paid;Café\n000001;02.04.2026;3;7;N;Noël\n', 'latin1'),
    });
    expect(samples.map(({ fault }) => fault)).toEqual([null, null]);
    expect(data.records.row.at(-1)).toEqual({ name: 'cafe', column: 'Café', optional: true });
    expect((await rows('a.csv'))[0]).toMatchObject({
      branch: '004925',
      sold_on: '2026-03-31',
      qty: 2,
      net_price: '1234.50',
      paid: true,
    });
  });

  it('never settle day and month, or thousands and decimals, in silence', async () => {
    const files = { 'a.csv': 'due,size\n03/04/2026,"1,234"\n01/01/2026,5\n' };
    const doubtful = await inferred(files);
    expect((await doubtful.rows('a.csv'))[0]).toMatchObject({ due: '03/04/2026', size: '1,234' });
    expect(doubtful.text).toMatch(
      /Guess: In 03\/04\/2026 either the day or the month.*Guess: 1,234 may have decimals/s,
    );
    expect((await (await inferred(files, { dateOrder: 'month-first' })).rows('a.csv'))[0].due).toBe('2026-03-04');
    const shown = await inferred({ 'a.csv': 'due,sent\n03/04/2026,13/04/2026\n' });
    expect((await shown.rows('a.csv'))[0].due).toBe('2026-04-03');
    expect(shown.text).toContain('as it does in another column');
  });

  it('must be of one kind', async () => {
    await expect(inferred({ 'a.csv': 'a,b\n1,2\n', 'b.csv': 'c,d\n1,2\n' })).rejects.toThrow('b.csv has other columns');
    await expect(inferred({ 'a.txt': 'H20270301\nP004925\n' })).rejects.toThrow('give the table of its fields');
  });
});

it('reads XML samples together, with their repeats, attributes and namespaces', async () => {
  const order = (lines) =>
    `<Orders xmlns="urn:a" xmlns:x="urn:b"><Order id="007"><x:Placed>2026-03-04</x:Placed>${lines}</Order></Orders>`;
  const line = (amount) => `<Line><Amt Ccy="GBP">${amount}</Amt></Line>`;
  const { rows } = await inferred({ 'a.xml': order(line('1.5')), 'b.xml': order(line('2') + line('3.25')) });
  expect(await rows('a.xml')).toMatchObject([
    { _record: 'order', id: '007', placed: '2026-03-04' },
    { _record: 'line', amt: '1.50', ccy: 'GBP' },
  ]);
  await expect(inferred({ 'a.xml': '<a><b></a>' })).rejects.toThrow(/a\.xml:1:\d+/);
});

it.each([
  'examples/bankbi/samples/measures_f1.csv',
  'examples/epod-ttm/samples/import_0001.xml',
  'examples/purchase-orders/samples/po_0001.xml',
  'formats/samples/camt053.xml',
  'formats/samples/nem12.csv',
])('drafts a layout that reads %s', async (path) => {
  const { samples } = await inferred({ [path]: readFileSync(join(root, path)) });
  expect(samples).toMatchObject([{ fault: null }]);
});
