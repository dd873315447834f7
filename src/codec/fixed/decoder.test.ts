import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { brief, layoutAt, read } from '../../../test/support/codec.ts';

const fixed = (fields, more = '') => `format: fixed\n${more}\nrecords:\n  row: [${fields}]`;
const AMOUNT_NAME = fixed('{ name: amount, picture: 9(4) }, { name: name, width: 6 }');
const NAME_AMOUNT = '{ name: name, width: 6 }, { name: amount, picture: 9(4) }';

async function values(layout, content, options) {
  const { rows, findings } = await read(layout, content, options);
  expect(findings).toEqual([]);
  return rows.map(({ _record, _line, ...row }) => Object.values(row));
}
const faults = async (layout, content, options) => brief((await read(layout, content, options)).findings);

describe('harmless differences', () => {
  test.each(
    Object.entries({
      CRLF: '0012Ann   \r\n0345Robert\r\n',
      CR: '0012Ann   \r0345Robert\r',
      'a BOM': '\uFEFF0012Ann   \n0345Robert\n',
      'Ctrl-Z': '0012Ann   \r\n0345Robert\r\n\x1a',
      'Ctrl-Z with no last newline': '0012Ann   \n0345Robert\x1a',
      'blank lines at the end': '0012Ann   \n0345Robert\n\n   \r\n\n',
      'no last newline': '0012Ann   \n0345Robert',
      'trimmed blanks': '0012Ann\n0345Robert\n',
      'added blanks': '0012Ann     \n0345Robert  \n',
      'no line ends': '0012Ann   0345Robert',
    }),
  )('%s gives the rows of a clean file', async (_, content) => {
    for (const piece of [1, 1000])
      expect(await values(AMOUNT_NAME, content, { piece })).toEqual([
        ['12', 'Ann'],
        ['345', 'Robert'],
      ]);
  });

  test.each([
    ['a flag', '{ name: last, type: flag, flags: [YES, NO] }', 'NO', 'false'],
    ['a flag that is blank', "{ name: last, type: flag, flags: [X, ' '] }", '', 'false'],
    ['a date in a wider field', '{ name: last, type: date, width: 10 }', '20270301', '2027-03-01'],
    ['an optional number', '{ name: last, picture: 9(4), optional: true }', '', null],
  ])('blanks may be trimmed from %s', async (_, field, text, value) => {
    expect(await values(fixed(`{ is: R }, ${field}`), `R${text}\n`)).toEqual([[value]]);
  });

  test('blanks may be added after a number that takes the rest', async () => {
    expect(await values(fixed('{ is: R }, { name: n, type: integer, rest: true }'), 'R12  \nR 7\n')).toEqual([
      ['12'],
      ['7'],
    ]);
  });

  test('records that should have no line ends may have them', async () => {
    const layout = (encoding) => fixed('{ name: n, picture: 9(2) }', `line_end: none\nencoding: ${encoding}`);
    expect(await values(layout('ascii'), '12\r\n34\r\n')).toEqual([['12'], ['34']]);
    expect(await values(layout('cp037'), Buffer.from('f1f215f3f415', 'hex'))).toEqual([['12'], ['34']]);
  });

  test('a short line is not given a type by the bytes of the next', async () => {
    const layout = `format: fixed
records:
  marked: [{ name: a, width: 1 }, { is: X, start: 4 }]
  plain: { otherwise: true, fields: [{ name: a, width: 1 }] }`;
    const { rows, findings } = await read(layout, 'a\nbX\nc  X\n');
    expect(rows.map((row) => row._record)).toEqual(['plain', 'plain', 'marked']);
    expect(brief(findings)).toEqual(['2:2 record-length']);
  });
});

describe('records of the wrong length', () => {
  test.each([
    ['zero-filled', 'picture: 9(4)', '001'],
    ['aligned left', 'type: integer, width: 4, align: left', '12'],
    ['short of its trailing sign', 'picture: 9(3)-', '123'],
    ['optional', 'picture: 9(4), optional: true', '00'],
  ])('a number that is %s and was cut is never padded', async (_, keys, text) => {
    const { rows, findings } = await read(fixed(`{ is: R }, { name: n, ${keys} }`), `R${text}\nR${text}`);
    expect(brief(findings)).toEqual(['1:2 record-length n', '2:2 record-length n']);
    expect(rows.map(({ n }) => n)).toEqual(['INVALID', 'INVALID']);
  });

  test('bytes after the last field are refused unless the layout ignores them', async () => {
    expect(await faults(AMOUNT_NAME, '0012Ann   XX\n0012Ann\n')).toEqual(['1:11 record-length']);
    expect(await values(fixed(NAME_AMOUNT, 'extra: ignore'), 'Ann   0012XX\nBo    0001\n')).toHaveLength(2);
  });

  test('two short lines that add up to one record stay two', async () => {
    expect(await values(AMOUNT_NAME, '0001A\n0002B\n0003C\n')).toEqual([
      ['1', 'A'],
      ['2', 'B'],
      ['3', 'C'],
    ]);
  });

  test.each(['', 'line_end: none'])('thirty bytes are three records, and 29 are refused (%s)', async (more) => {
    const content = 'Ann   0001Bob   0002Cy    0003';
    expect(await values(fixed(NAME_AMOUNT, more), content)).toEqual([
      ['Ann', '1'],
      ['Bob', '2'],
      ['Cy', '3'],
    ]);
    expect(await faults(fixed(NAME_AMOUNT, more), content.slice(0, 29))).toEqual(['3:7 record-length amount']);
  });

  test('a line with no end in sight stops the reading', async () => {
    const layout = fixed('{ is: R }, { name: rest, rest: true }');
    expect(await faults(layout, `Ra\nR${'x'.repeat(3 << 20)}`)).toEqual(['2:1 too-long']);
  });

  test('a blank line between records is one finding', async () => {
    expect(await faults(AMOUNT_NAME, '0012Ann\n\n\n0013Bob\n')).toEqual(['2:1 unknown-record']);
  });
});

describe('encodings', () => {
  test('é counts as two bytes, or as one character where the layout says so', async () => {
    expect(await values(fixed(NAME_AMOUNT), 'René 0012\n')).toEqual([['René', '12']]);
    expect(await values(fixed(NAME_AMOUNT, 'widths: characters'), 'René😀 0012\n')).toEqual([['René😀', '12']]);
    expect(await faults(fixed(NAME_AMOUNT, 'widths: characters'), 'René  00x2\n')).toEqual(['1:7 bad-number amount']);
  });

  test.each([NAME_AMOUNT, '{ name: name, width: 6 }, { name: town, width: 4 }'])(
    'a sender who counts characters gets one finding that names the shift: %s',
    async (fields) => {
      const { findings } = await read(fixed(fields), 'René  0012\n');
      expect(findings).toHaveLength(1);
      expect(findings[0].cause).toContain('every field after `name` is one byte late: `é` takes two bytes');
    },
  );

  test('double-byte text in CP932 is counted in bytes or in characters', async () => {
    const sent = (text) => iconv.encode(text, 'cp932');
    expect(await values(fixed(NAME_AMOUNT, 'encoding: cp932'), sent('表示ｱ 0012\n'))).toEqual([['表示ｱ', '12']]);
    const characters = sent('表示    0012\n');
    expect(await values(fixed(NAME_AMOUNT, 'encoding: cp932\nwidths: characters'), characters)).toEqual([
      ['表示', '12'],
    ]);
    const { findings } = await read(fixed(NAME_AMOUNT, 'encoding: cp932'), characters);
    expect(findings.map(({ cause }) => cause)).toEqual([expect.stringContaining('two bytes late')]);
  });

  test('a byte that is not valid on line 500 does not hide a bad date on line 600', async () => {
    const lines = Array(700).fill('Ann   20270301');
    [lines[499], lines[599]] = ['A\xffn   20270301', 'Ann   20271301'];
    const layout = fixed('{ name: name, width: 6 }, { name: day, type: date }');
    expect(await faults(layout, Buffer.from(lines.join('\n'), 'latin1'))).toEqual([
      '500:1 wrong-encoding name',
      '600:7 bad-date day',
    ]);
  });

  test('a BOM before a quoted first cell reads the same one byte at a time', async () => {
    const layout = 'format: delimited\nrecords:\n  row: [{ name: a }, { name: b }]';
    expect(await values(layout, '\uFEFF"a",b\n"x,y",z\n', { piece: 1 })).toEqual([['x,y', 'z']]);
  });
});

describe('numbers and dates', () => {
  test.each([
    ['picture: 9(7)V99-', '000000001-', '-0.01'],
    ['picture: S9(5)', '0000{', '0'],
    ['picture: S9(5)', '0000}', '0'],
    ['picture: S9(3)V99', '0012R', '-1.29'],
    ['picture: 9(1)', 'D', 'INVALID'],
    ['picture: 9(18)V99', '12345678901234567890', '123456789012345678.90'],
    ['type: date', '20270229', 'INVALID'],
    ['type: date', '20270431', 'INVALID'],
    ['type: date', '20280229', '2028-02-29'],
    ["type: date, optional: true, means: { '00000000': null }", '00000000', null],
  ])('{ %s } reads %s as %s', async (keys, text, value) => {
    const { rows, report } = await read(fixed(`{ name: n, ${keys} }`), `${text}\n`);
    expect([rows[0].n, report.errors]).toEqual([value, Number(value === 'INVALID')]);
  });
});

test('a packed number, or bytes that are none, can stand for no value', async () => {
  const field = `{ name: n, picture: S9(3), usage: packed, optional: true, means: { '999': null, "X'FFFF'": null } }`;
  const content = Buffer.from('999cffff123d', 'hex');
  expect(await values(fixed(field, 'line_end: none'), content)).toEqual([[null], [null], ['-123']]);
});

describe('length prefixes', () => {
  const prefixed = (prefix) =>
    fixed('{ name: n, picture: 9(2) }, { name: note, rest: true, optional: true }', `length_prefix: ${prefix}`);

  test.each([
    ['rdw', '\0\x08\0\x0001ab\0\x06\0\x0002'],
    ['{ form: little-endian, width: 2 }', '\x04\x0001ab\x02\x0002'],
    ['{ form: digits, width: 3, includes_itself: true }', '00701ab00502'],
  ])('%s gives each record its end', async (prefix, content) => {
    expect(await values(prefixed(prefix), content, { piece: 1, batchBytes: 1 })).toEqual([
      ['1', 'ab'],
      ['2', null],
    ]);
  });

  test('a prefix that is no length stops the reading, and one past the end is reported', async () => {
    const layout = prefixed('{ form: digits, width: 2 }');
    expect(await faults(layout, '0401abxx02')).toEqual(['2:1 malformed']);
    expect(await faults(layout, '0401ab0902a')).toEqual(['2:4 record-length']);
  });
});

describe('repeats and overlays', () => {
  const occurs = (more, framing) =>
    fixed(
      `{ name: n, picture: 9(1) }, { name: part, repeat: n, max: 3, ${more} fields: [{ name: code, picture: 9(2) }] }, { name: last, width: 1 }`,
      framing,
    );
  const ROWS = [['2', 'A'], ['11'], ['22'], ['0', 'B']];

  test('OCCURS DEPENDING ON moves the fields after it, unless its room is reserved', async () => {
    expect(await values(occurs(''), '21122A\n0B\n')).toEqual(ROWS);
    expect(await values(occurs('', 'line_end: none'), '21122A0B')).toEqual(ROWS);
    expect(await values(occurs('reserved: true,'), '21122xxA\n0      B\n')).toEqual(ROWS);
  });

  test.each([
    ['past the most', '411223344A', '1:2 repeat-count'],
    ['no number', 'x11A', '1:1 bad-number n'],
    ['more than the record holds', '3112', '1:5 record-length last'],
  ])('a count that is %s is one finding', async (_, line, finding) => {
    expect(await faults(occurs(''), `${line}\n0B\n`)).toEqual([finding]);
  });

  test('REDEFINES reads the same bytes as the type that a condition chooses', async () => {
    const layout = fixed(`{ name: kind, width: 1 }, { name: body, width: 8 },
      { name: day, redefines: body, type: date, when: "kind = 'D'" },
      { name: n, redefines: body, picture: 9(3), when: "kind = 'N'" }, { name: last, width: 1 }`);
    expect(await values(layout, 'D20270301x\nN042     y\n')).toEqual([
      ['D', '20270301', '2027-03-01', 'x'],
      ['N', '042', '42', 'y'],
    ]);
  });
});

describe('forms', () => {
  const layout = layoutAt('examples/polfs-sapads/layouts/payments.yaml');
  const name = 'pf20040804001.pay';
  const file = (content) => `PAYHRPOLFS20040805${name}\nPAYCR20040804004925${content}\nPAYTR0000000003\n`;
  const FULL = '55631028      00000001510.00';

  test.each([FULL, `${FULL}  `, '556310281510.00', '556310281510.00  '])(
    '"%s" is 1510.00 on line 1028',
    async (content) => {
      expect((await values(layout, file(content), { name }))[1]).toEqual([
        '2004-08-04',
        '004925',
        '5563',
        '1028',
        '1510.00',
      ]);
    },
  );

  test('a full record that was cut never passes as a short one', async () => {
    for (let length = 0; length < FULL.length; length++)
      expect(await faults(layout, file(FULL.slice(0, length)), { name })).toEqual([
        expect.stringMatching(/^2:\d+ record-length/),
      ]);
  });

  test("the fields of the file's name are typed, and a name that does not fit is one finding", async () => {
    const { report } = await read(layout, file(FULL), { name });
    expect([report.file.trading_date.value, report.file.sequence.value]).toEqual([
      Date.UTC(2004, 7, 4) / 86_400_000,
      1,
    ]);
    for (const wrong of ['pf20040231001.pay', 'pf2004080401.pay', 'PF20040804001.PAY'])
      expect(await faults(layout, file(FULL), { name: wrong })).toEqual(['null:null file-name']);
  });
});
