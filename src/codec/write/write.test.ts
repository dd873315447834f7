import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { brief, layoutAt, layoutOf, read } from '../../../test/support/codec.ts';
import { jsonl, write } from '../../../test/support/writing.ts';
import { nameOfRows } from './write.ts';

const fixed = (fields, top = '') => `format: fixed\n${top}\nrecords:\n  row: [${fields}]`;
const faults = (findings) => findings.map(({ line, code, field }) => `${line} ${code} ${field}`);

describe('fixed width', () => {
  test.each([
    ['picture: 9(11).99', '2230', '00000002230.00'],
    ['picture: 9(5)V99', '1.5', '0000150'],
    ['picture: S9(3)V99', '-1.23', '0012L'],
    ['picture: S9(5)', 0, '0000{'],
    ['picture: 9(7)V99-', '-0.01', '000000001-'],
    ['picture: 9(3)-', 7, '007 '],
    ['picture: +9(4)', 12, '+0012'],
    ["picture: '-Z(3)9'", -12, '-  12'],
    ['picture: Z(4)9', 12, '   12'],
    ['type: decimal, scale: 2, width: 8, sign: leading', '3.56', '   +3.56'],
    ['type: decimal, scale: 2, width: 8', '-0.05', '   -0.05'],
    ["type: integer, width: 5, pad: '0'", -42, '-0042'],
    ['type: integer, width: 4, align: left', 177, '177 '],
    ['picture: 9(20)V99', '12345678901234567890.12', '1234567890123456789012'],
    ["width: 6, align: right, pad: '*'", 'AB', '****AB'],
    ['type: date, format: dd-MMM-yyyy', '2008-05-16', '16-MAY-2008'],
    ['type: date, format: yyDDD', '2024-12-31', '24366'],
    ['type: time, format: HHmmssS', '09:05:04.2', '0905042'],
    ['type: timestamp', '1969-12-31T23:59:59', '19691231235959'],
    ['type: timestamp', '9999-12-31T23:59:59', '99991231235959'],
    ['type: flag', false, 'N'],
    ["type: date, optional: true, means: { '00000000': null }", null, '00000000'],
  ])('%s writes %s as "%s"', async (keys, value, text) => {
    expect((await write(fixed(`{ name: a, ${keys} }, { is: '|' }`), [{ a: value }])).text).toBe(`${text}|\n`);
  });

  test.each([
    ['type: integer, width: 14', '123456789012345', 'overflow'],
    ['type: integer, width: 3', -123, 'overflow'],
    ['picture: 9(3)', -1, 'bad-number'],
    ['picture: 9(3).99', '1.005', 'too-many-decimals'],
    ['width: 3', 'four', 'overflow'],
    ['width: 3', 'été', 'overflow'],
    ['width: 9', 'two\nlines', 'unwritable'],
    ["width: 5, align: right, pad: '0'", '012', 'unwritable'],
    ['type: time', '10:00:00.5', 'overflow'],
    ['type: date, format: yyMMdd', '1950-01-01', 'overflow'],
    ['width: 1, codes: [A]', 'B', 'code'],
    ['width: 1', null, 'required'],
  ])('%s refuses %j, by line and field', async (keys, value, code) => {
    const { bytes, findings } = await write(fixed(`{ name: a, ${keys} }`), `\n${jsonl([{ a: value }])}`);
    expect([bytes, faults(findings)]).toEqual([undefined, [`2 ${code} a`]]);
  });

  test('a JSON number never passes through a float', async () => {
    const { text } = await write(fixed('{ name: a, picture: 9(17).99 }'), '{"a": 12345678901234567.89}');
    expect(text).toBe('12345678901234567.89\n');
  });

  test('mainframe records: EBCDIC, packed, binary, a reserved repeat and a descriptor word', async () => {
    const layout = fixed(
      `{ name: code, width: 3 }, { name: amount, picture: S9(3)V99, usage: packed }, { name: n, picture: S9(4), usage: binary, equals: count(part) },
       { name: part, repeat: n, max: 3, reserved: true, fields: [{ name: z, picture: S9(2) }] }`,
      'encoding: cp037\nlength_prefix: rdw',
    );
    const { bytes } = await write(layout, [
      { _record: 'row', code: 'Aé', amount: '-1.23' },
      { _record: 'part', z: 12 },
      { _record: 'part', z: -3 },
    ]);
    expect(bytes.toString('hex')).toBe('00120000' + 'c15140' + '00123d' + '0002' + 'f1c2' + 'f0d3' + '4040');
  });

  test('a repeat must have as many rows as its count says', async () => {
    const layout = fixed('{ name: n, picture: 9 }, { name: part, repeat: n, fields: [{ name: z, width: 1 }] }');
    const { findings } = await write(layout, [
      { _record: 'row', n: 2 },
      { _record: 'part', z: 'a' },
    ]);
    expect(faults(findings)).toEqual(['1 repeat-count null']);
  });

  test('widths in characters, and a wide encoding', async () => {
    const fields = '{ name: a, width: 3 }, { name: b, picture: 9(2) }';
    expect((await write(fixed(fields, 'widths: characters'), [{ a: 'é€', b: 1 }])).text).toBe('é€ 01\n');
    expect((await write(fixed(fields, 'encoding: utf-16le'), [{ a: 'é', b: 1 }])).bytes.toString('utf16le')).toBe(
      'é  01\n',
    );
    expect(faults((await write(fixed(fields, 'encoding: ascii'), [{ a: 'é', b: 1 }])).findings)).toEqual([
      '1 unwritable a',
    ]);
  });

  test('an overlay is written where its field has no value', async () => {
    const layout = fixed(
      "{ name: k, width: 1 }, { name: a, start: 2, width: 3, when: k = 'A' }, { name: b, redefines: a, picture: 9(3), when: k = 'B' }, { start: 5, is: '|' }",
    );
    expect(
      (
        await write(layout, [
          { k: 'A', a: 'x' },
          { k: 'B', b: 7 },
        ])
      ).text,
    ).toBe('Ax  |\nB007|\n');
    expect(faults((await write(layout, [{ k: 'B', a: 'x', b: 1 }])).findings)).toEqual(['1 unwritable a']);
  });
});

describe('what is computed', () => {
  const batches = `
format: fixed
record_length: 8
filler: { character: '9', block: 4 }
structure: head (open item* close)* tail
records:
  head: [{ is: H }, { name: items, picture: 9(2), equals: count(item) }]
  open: [{ is: O }, { name: number, picture: 9, equals: row_number() }]
  item: [{ is: I }, { name: batch, picture: 9, equals: open.number }, { name: amount, picture: 9(3) }]
  close: [{ is: C }, { name: total, picture: 9(3), equals: sum(item.amount) }]
  tail: [{ is: T }, { name: total, picture: 9(4), equals: sum(close.total) }, { name: lines, picture: 9(2), equals: count(*) }]`;
  const item = (amount) => ({ _record: 'item', amount });
  const lines = (text) => text.split('\n').map((line) => line.trimEnd());

  test.each([1, 1 << 20])('headers, trailers, totals and filler, in batches of %i bytes', async (batchBytes) => {
    const { text } = await write(batches, [item(1), item(20), { _record: 'open' }, item(300)], { batchBytes });
    expect(lines(text)).toEqual([
      'H03',
      'O1',
      'I1001',
      'I1020',
      'C021',
      'O2',
      'I2300',
      'C300',
      'T032109',
      '99999999',
      '99999999',
      '99999999',
      '',
    ]);
  });

  test('a stale total is replaced, and a value that must match is not', async () => {
    expect(lines((await write(batches, [item(5), { _record: 'close', total: 999 }])).text)).toContain('C005');
    expect(faults((await write(batches, [{ ...item(5), batch: 7 }])).findings)).toEqual(['1 mismatch batch']);
  });

  test('a total that outgrows its field is an error', async () => {
    expect(faults((await write(batches, [item(999), item(1)])).findings)).toEqual(['3 overflow total']);
  });

  test('a record that only the rows can give is asked for', async () => {
    const layout = layoutAt('examples/polfs-sapads/layouts/payments.yaml');
    const row = { _record: 'content', branch: '004925', item_id: 1, line: '1028', value: '1.00' };
    const { findings } = await write(layout, [row], { name: 'pf20040804001.pay' });
    expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('header is missing')]);
  });

  test("the file's name comes from the rows and the given fields", async () => {
    const layout = layoutAt('examples/polfs-sapads/layouts/payments.yaml');
    const rows = [
      { _record: 'header', created: '2004-08-05' },
      { _record: 'content', trading_date: '2004-08-04' },
    ];
    const source = () => [Buffer.from(jsonl(rows))];
    expect(await nameOfRows(layout, source)).toBe('pf20040804001.pay');
    expect(await nameOfRows(layout, source, { sequence: '12' })).toBe('pf20040804012.pay');
    expect(await nameOfRows(layout, source, { sequence: '1000' })).toMatchObject({
      cause: 'its `sequence` does not fit',
    });
  });

  test('a value cannot steer the name out of its folder', async () => {
    const layout = layoutOf(fixed('{ name: site, width: 9, equals: file.site }', "name: '{site}.dat'"));
    expect(await nameOfRows(layout, () => [Buffer.from('{"site":"../x"}')])).toMatchObject({
      cause: expect.stringContaining('slash'),
    });
  });
});

describe('rows', () => {
  const layout = fixed('{ name: amount, picture: 9(3) }, { name: note, width: 5, optional: true, sensitive: true }');

  test.each([
    ['{"amuont": 1, "amount": 2}', '1:3 unknown-column', 'did you mean `amount`'],
    ['{"amount": 1, "amount": 2}', '1:16 repeated-column', 'twice'],
    ['{"amount": 1}\n{"amount": [1]}', '2:12 malformed', 'a value is'],
    ['{"amount": 1,}', '1:14 malformed', 'a key'],
    ['[{"amount": 1}]', '1:1 malformed', 'one JSON object'],
    ['{"_record": "rwo"}', '1:14 unknown-record', 'did you mean `row`'],
    ['{"amount": 1e2}', '1:12 bad-number amount', 'not a valid number'],
  ])('%s is refused at its place', async (text, where, words) => {
    const { findings } = await write(layout, text);
    expect([brief(findings), findings[0].message]).toEqual([[where], expect.stringContaining(words)]);
  });

  test('a BOM, CRLF, blank lines, escapes and any key order are read alike', async () => {
    const { text } = await write(
      layout,
      '\uFEFF{ "note" : "a\\u0042\\"", "_line": 9, "amount": "7" }\r\n\r\n{"amount":8}',
      { piece: 1 },
    );
    expect(text).toBe('007aB"  \n008     \n');
  });

  test('a sensitive value is not shown', async () => {
    const { report } = await write(layout, '{"amount": "x", "note": "secret value"}\n{"amount": 1, "note": "s\\ncrt"}');
    expect(report.errors).toBe(2);
    expect(JSON.stringify(report)).not.toMatch(/secret|crt/);
  });

  test('a file that would not read back is refused', async () => {
    const twins =
      'format: fixed\nrecords:\n  end: [{ is: END }]\n  line: { otherwise: true, fields: [{ name: text, width: 9 }] }';
    const { findings } = await write(twins, [{ _record: 'line', text: 'END GAME' }]);
    expect(findings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^The file would not read back, at its line 1/),
    ]);
  });
});

describe('delimited', () => {
  const csv = (top = '') =>
    `format: delimited\n${top}\nrecords:\n  row: [{ name: id, type: integer }, { name: a, optional: true }, { name: b, optional: true }]`;

  test('csv-parse reads back exactly what was written', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab ,;|\t"\r\n=é€😀\''), minLength: 1 });
    const rows = fc.array(fc.record({ id: fc.integer(), a: text, b: text }), { minLength: 1 });
    const property = fc.asyncProperty(rows, fc.constantFrom(',', ';', '\t', '||'), async (given, separator) => {
      const layout = csv(`separator: ${JSON.stringify(separator)}`);
      const { bytes } = await write(layout, given);
      const expected = given.map((row) => ({ ...row, id: String(row.id) }));
      expect(parse(bytes, { columns: true, delimiter: separator, record_delimiter: '\n' })).toEqual(expected);
      expect((await read(layout, bytes)).rows).toMatchObject(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("a partner's file keeps values that look like formulas", async () => {
    expect((await write(csv(), [{ id: -1, a: '=1+1', b: '#N/A' }])).text).toBe('id,a,b\n-1,=1+1,#N/A\n');
  });

  test('a decimal comma is quoted where it is also the separator', async () => {
    const layout =
      "format: delimited\ndecimal_mark: ','\nline_end: crlf\nrecords:\n  row: [{ name: a, type: decimal, scale: 3 }]";
    expect((await write(layout, [{ a: '1.234' }])).text).toBe('a\r\n"1,234"\r\n');
  });

  test('text that needs quotes is refused where there are none', async () => {
    expect(faults((await write(csv('quote: null'), [{ id: 1, a: 'x,y' }])).findings)).toEqual(['1 unwritable a']);
  });

  test('no rows give the header alone', async () => {
    expect((await write(csv(), [])).text).toBe('id,a,b\n');
  });
});

describe('XML', () => {
  const layout = `
format: xml
namespace: urn:test
records:
  order:
    path: Orders/Order
    fields:
      - { name: count, path: Head/Count, type: integer, equals: count(line) }
      - { name: amount, path: Head/Amt, type: decimal, scale: 2, optional: true }
      - { name: currency, path: Head/Amt/@Ccy, optional: true }
      - { record: line }
      - { name: note, path: Note, optional: true }
  line: { path: Lines/Line, fields: [{ name: text, path: ., optional: true }] }`;

  test.each([1, 1 << 20])(
    'nesting, attributes, escapes, empty and absent, in batches of %i bytes',
    async (batchBytes) => {
      const rows = [
        { _record: 'order', amount: '1.5', currency: 'a"\n<', note: 'x & ]]> é' },
        { _record: 'line', text: 'one' },
        { _record: 'line' },
        { _record: 'order', note: null },
      ];
      expect((await write(layout, rows, { batchBytes })).text).toBe(`<?xml version="1.0" encoding="UTF-8"?>
<Orders xmlns="urn:test">
  <Order>
    <Head>
      <Count>2</Count>
      <Amt Ccy="a&quot;&#10;&lt;">1.50</Amt>
    </Head>
    <Lines>
      <Line>one</Line>
      <Line/>
    </Lines>
    <Note>x &amp; ]]&gt; é</Note>
  </Order>
  <Order>
    <Head>
      <Count>0</Count>
    </Head>
    <Note/>
  </Order>
</Orders>
`);
    },
  );

  test('no rows give an empty document', async () => {
    expect((await write(layout, [])).text).toContain('<Orders xmlns="urn:test"/>');
  });

  test('a character that XML forbids is refused', async () => {
    expect(faults((await write(layout, [{ _record: 'order', note: 'a\u0001' }])).findings)).toEqual([
      '1 unwritable note',
    ]);
  });

  test('a character that the encoding lacks becomes a reference', async () => {
    const { bytes } = await write(`encoding: iso-8859-1${layout}`, [{ _record: 'order', note: 'é€' }]);
    expect(bytes.toString('latin1')).toMatch(/encoding="ISO-8859-1".*<Note>é&#8364;</s);
  });
});
