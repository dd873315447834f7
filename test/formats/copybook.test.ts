import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sketchCopybook } from '../../src/authoring/copybook/infer.ts';
import { layoutText } from '../../src/authoring/sketch.ts';
import { read } from '../support/codec.ts';
import { folderWith, waybill } from '../support/waybill.ts';
import { write } from '../support/writing.ts';
import { faults } from './samples.ts';

const inferred = (copybook, options = {}) =>
  layoutText(sketchCopybook('book.cpy', copybook, { encoding: 'ascii', ...options }));
const record = (...entries) => ['01 R.', ...entries].join('\n  ');
const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');

async function rowsFrom(layout, content) {
  const { rows, findings } = await read(layout, content);
  expect(findings).toEqual([]);
  return rows.map(({ _line, ...row }) => row);
}

describe('source', () => {
  it('passes over sequence numbers, labels and comments, and joins continuations', async () => {
    const cards = [
      '000100* A COMMENT. 05 NO-FIELD PIC X.',
      '000200 01  ORDER-LINE.',
      '000300     05  ITEM-CO',
      '000400-        DE',
      "000500         PICTURE IS X(3), VALUE 'A. B",
      "000600-        'C'.",
      '000700/',
    ].map((line, i) => `${line.padEnd(72)}ORD${i}`);
    const layout = inferred([...cards, '\t\t05\tquantity pic 99. *> two digits', '       EJECT'].join('\r\n'));
    expect(await rowsFrom(layout, 'ABC07')).toEqual([{ _record: 'order_line', item_code: 'ABC', quantity: '7' }]);
  });

  it('takes entries with no 01 level as one record, named after the file', async () => {
    expect(await rowsFrom(inferred('05 :TAG:-ID PIC X.\n05 2ND PIC X.'), 'AB')).toEqual([
      { _record: 'book', tag_id: 'A', n_2nd: 'B' },
    ]);
  });

  it('tells duplicate names apart by their groups, and passes over fillers', async () => {
    const layout = inferred(
      record('05 HOME. 10 CITY PIC X.', '05 FILLER PIC X.', '05 PIC X OCCURS 2.', '05 WORK. 10 CITY PIC X.'),
    );
    expect(await rowsFrom(layout, 'A---B')).toEqual([{ _record: 'r', home_city: 'A', work_city: 'B' }]);
  });

  it('describes conditions and values, and does not hold the data to them', async () => {
    const layout = inferred(
      record("05 STATE PIC X VALUE 'O'.", "88 SHUT VALUES 'S', 'T' THRU 'V'.", '66 OTHER RENAMES STATE.'),
    );
    expect(layout).toContain("SHUT is 'S' 'T' THRU 'V'. Its initial value is 'O'.");
    expect(layout).toContain('# OTHER renames STATE');
    expect(await rowsFrom(layout, 'Q')).toEqual([{ _record: 'r', state: 'Q' }]);
  });
});

describe('values', () => {
  it.each([
    ['S9(3)V9', 'f1f2f3d4', '-123.4'],
    ['S99 SIGN LEADING', 'd1f2', '-12'],
    ['S999 SIGN IS LEADING SEPARATE CHARACTER', '60f0f1f2', '-12'],
    ['S99 TRAILING SEPARATE', 'f1f24e', '12'],
    ['S9(3)V99 USAGE IS COMPUTATIONAL-3', '12345d', '-123.45'],
    ['9(4) PACKED-DECIMAL', '01234f', '1234'],
    ['S9(4) COMP SYNC', 'fffe', '-2'],
    ['9(5) COMP-4', '00010000', '65536'],
    ['S9(16)V99 BINARY', '0de0b6b3a763ffff', '9999999999999999.99'],
    ['9(4) COMP-5', 'ffff', '65535'],
    ['ZZ9.99-', '4040f14bf5f060', '-1.50'],
    ['ZZ.ZZ', '4040404040', '0.00'],
    ['99 BLANK WHEN ZERO', '4040', '0'],
    ['$Z,ZZ9CR', '5bf16bf2f3f4c3d9', '$1,234CR'],
    ['XXX JUSTIFIED RIGHT', '4040c1', 'A'],
  ])('reads and writes PIC %s', async (clauses, bytes, value) => {
    const layout = inferred(record(`05 N PIC ${clauses}.`, '05 E PIC X.'), { encoding: 'cp037' });
    const rows = await rowsFrom(layout, hex(`${bytes} e9`));
    expect(rows).toEqual([{ _record: 'r', n: value, e: 'Z' }]);
    expect(await rowsFrom(layout, (await write(layout, rows)).bytes)).toEqual(rows);
  });

  it("gives a group's usage to its fields, and reads COMP-5 of an ASCII machine from its low byte", async () => {
    const layout = inferred(record('05 G COMP-3. 10 A PIC 9. 10 B PIC S999.', '05 C PIC 9(4) COMP-5.'));
    expect(await rowsFrom(layout, hex('1f 234d 0201'))).toEqual([{ _record: 'r', a: '1', b: '-234', c: '258' }]);
  });

  it('reports letters, blanks and bad packed digits in numbers', async () => {
    const layout = inferred(record('05 A PIC 99.', '05 B PIC 99.', '05 C PIC 9 COMP-3.'));
    expect(faults(await read(layout, hex('4142 2020 af')))).toEqual([
      'error 1 bad-number a',
      'error 1 required b',
      'error 1 bad-number c',
    ]);
  });
});

describe('REDEFINES', () => {
  it('reads a view that fits every record as an overlay', async () => {
    const layout = inferred(record('05 D PIC 9(6).', '05 P REDEFINES D. 10 Y PIC 9(4). 10 M PIC 99.', '05 E PIC X.'));
    expect(await rowsFrom(layout, '202703Z')).toEqual([{ _record: 'r', d: '202703', y: '2027', m: '3', e: 'Z' }]);
  });

  it('reads text over a packed number as hex', async () => {
    const layout = inferred(record('05 N PIC 999 COMP-3.', '05 T REDEFINES N PIC XX.'));
    expect(await rowsFrom(layout, hex('001f'))).toEqual([{ _record: 'r', n: '1', t: '001F' }]);
  });

  it('holds a record to every other view, until each is given its condition', async () => {
    const layout = inferred(
      record(
        '05 KIND PIC X.',
        '05 FIRM. 10 TITLE PIC X(3).',
        '05 SUMS REDEFINES FIRM. 10 LOW PIC 9. 10 HIGH PIC 99.',
        '05 E PIC X.',
      ),
    );
    const file = 'FABCZ\nS123Z\n';
    expect((await read(layout, file)).report.errors).toBeGreaterThan(0);
    const told = layout.replace('&firm true', "&firm kind = 'F'").replace('&sums true', "&sums kind = 'S'");
    const rows = await rowsFrom(told, file);
    expect(rows).toEqual([
      { _record: 'r', kind: 'F', title: 'ABC', e: 'Z' },
      { _record: 'r', kind: 'S', low: '1', high: '23', e: 'Z' },
    ]);
    expect((await write(told, rows)).text).toBe(file);
  });

  it('reads a table that redefines a field', async () => {
    const layout = inferred(record('05 ALL-DAYS PIC XX.', '05 DAYS REDEFINES ALL-DAYS PIC X OCCURS 2.', '05 E PIC X.'));
    const rows = await rowsFrom(layout, 'YNZ');
    expect(rows).toMatchObject([{ all_days: 'YN', e: 'Z' }, { days: 'Y' }, { days: 'N' }]);
    expect((await write(layout, rows)).text).toBe('YNZ\n');
  });
});

describe('OCCURS', () => {
  const counted = record(
    '05 H. 10 REST PIC 9.',
    '05 T OCCURS 0 TO 3 TIMES DEPENDING ON REST OF H',
    'ASCENDING KEY IS V INDEXED BY I. 10 V PIC X.',
    '05 E PIC X.',
  );
  const expected = [{ rest: '2', e: 'Z' }, { v: 'A' }, { v: 'B' }, { rest: '0', e: 'Y' }];

  it.each([
    [{ framing: 'fixed' }, '2AB?Z0???Y'],
    [{ framing: 'fixed', occurs: 'variable' }, '2ABZ0Y'],
    [{ framing: 'lines' }, '2ABZ\n0Y\n'],
    [{ framing: 'rdw' }, '\0\x08\0\x002ABZ\0\x06\0\x000Y'],
  ])('reads a table that depends on a count with %j', async (options, content) => {
    expect(await rowsFrom(inferred(counted, options), content)).toMatchObject(expected);
  });

  it('reports a count above the maximum', async () => {
    expect(faults(await read(inferred(counted, { framing: 'fixed' }), '4ABCZ'))).toEqual(['error 1 repeat-count']);
  });

  it('nests tables, with a count from the record', async () => {
    const layout = inferred(record('05 N PIC 9.', '05 ROW OCCURS 2. 10 ID PIC X. 10 CELL PIC 9 OCCURS 3 DEPENDING N.'));
    expect(await rowsFrom(layout, '1A7B8')).toMatchObject([
      { n: '1' },
      { id: 'A' },
      { cell: '7' },
      { id: 'B' },
      { cell: '8' },
    ]);
  });
});

describe('several 01 levels', () => {
  const two =
    "01 HEAD. 05 FILLER PIC X VALUE 'H'. 05 A PIC X.\n01 BODY. 05 KIND PIC X. 88 IS-BODY VALUE 'B' 'C'. 05 N PIC 99.";

  it('tells them apart by their values', async () => {
    expect(await rowsFrom(inferred(two), 'HX\nC12\n')).toEqual([
      { _record: 'head', a: 'X' },
      { _record: 'body', kind: 'C', n: '12' },
    ]);
  });

  it('says so when nothing does, and reads the first', async () => {
    const layout = inferred(two.replace(" VALUE 'H'", ''));
    expect(layout).toContain('# Guess: Nothing in the copybook tells its records apart');
    expect(await rowsFrom(layout, 'HX')).toEqual([{ _record: 'head', a: 'X' }]);
  });

  it('keeps the one that is asked for', async () => {
    expect(await rowsFrom(inferred(two, { record: 'body' }), 'Z12')).toEqual([{ _record: 'body', kind: 'Z', n: '12' }]);
  });
});

it.each([
  ['05 F COMP-1.', '3:8: COMP-1 is floating point'],
  ['05 F USAGE COMPUTATIONAL-2.', '3:14: COMP-2 is floating point'],
  ['05 F PIC S9(4) COMP SYNC.', '3:23: SYNC puts slack bytes'],
  ['05 F PIC 99PP.', '3:12: P in a picture'],
  ['05 F PIC X(0).', '3:12: X(0) is not a picture'],
  ['05 F PIC X 05 G PIC X.', '3:14: the entry before this one lacks its period'],
  ['05 F REDEFINES B PIC X.', '3:18: B is not the entry just before'],
  ['05 F PIC X OCCURS 3 DEPENDING ON A.', '3:36: A is not a whole number'],
  ['05 F.', '3:3: F has neither a picture nor entries'],
  ['COPY OTHER.', '3:3: COPY is not followed'],
])('refuses %s at its place', (entry, message) => {
  expect(() => inferred(record('05 A PIC X.', entry))).toThrow(`book.cpy:${message}`);
});

describe('waybill infer', () => {
  const files = {
    'book.cpy': record('05 N PIC S999 COMP-3.', '05 T PIC X.'),
    data: hex('012d c1'),
    'rows.csv': 'id,name\n1,A\n',
  };

  it('writes a layout that lints and reads EBCDIC', () => {
    const cwd = folderWith(files);
    expect(waybill(['infer', 'book.cpy', '--out', 'book.yaml'], { cwd }).stdout).toContain('r: 2 fields, 3 bytes');
    expect(waybill(['lint', 'book.yaml'], { cwd }).status).toBe(0);
    expect(waybill(['convert', 'book.yaml', 'data', '--to', 'jsonl'], { cwd }).json()).toMatchObject({
      n: -12,
      t: 'A',
    });
  });

  it('replaces a layout only when told to', () => {
    const cwd = folderWith({ ...files, 'book.yaml': '# edited' });
    expect(waybill(['infer', 'book.cpy', '--out', 'book.yaml'], { cwd }).status).toBe(2);
    expect(readFileSync(join(cwd, 'book.yaml'), 'utf8')).toBe('# edited');
    expect(waybill(['infer', 'book.cpy', '--out', 'book.yaml', '--force'], { cwd }).status).toBe(0);
  });

  it('refuses a file that is no copybook', () => {
    const { status, stderr } = waybill(['infer', 'rows.csv', '--from', 'copybook', '--out', 'book.yaml'], {
      cwd: folderWith(files),
    });
    expect([status, stderr]).toEqual([2, expect.stringContaining('expected a COBOL copybook')]);
  });
});
