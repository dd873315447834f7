import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { inputOf } from '../../src/codec/input.ts';
import { Masks } from '../../src/codec/inspect/masks.ts';
import { forInspection } from '../../src/codec/inspect/places.ts';
import { openFile } from '../../src/codec/open.ts';
import { readStream } from '../../src/codec/read.ts';
import { charsetNamed } from '../../src/contract/charset.ts';
import { layoutOf } from '../support/codec.ts';
import { forSeeds } from '../support/dice.ts';
import { workspaceWith } from '../support/workspace.ts';

const FIELDS = `{ name: n, type: integer, W6 }, { name: payee, W60 }, { name: card, W16, pattern: '\\w{16}', sensitive: true },
      { name: amount, type: decimal, scale: 2, W8, check: amount < 50 }`;
const fixed = (head, lead = '') =>
  `format: fixed\n${head}\nrecords:\n  row: [${lead}${FIELDS.replace(/W(\d+)/g, 'width: $1')}]`;
const loose = FIELDS.replace(/, W\d+/g, '');
const xml = `format: xml
records:
  batch: { path: all/batch, fields: [{ name: id, path: '@id' }, { record: row }] }
  row: { path: row, fields: [${loose}] }`;

const PAYEE = 'Zoe'.padEnd(60, '-');
const fixedRow = (n, card, amount) => `${String(n).padStart(6, '0')}${PAYEE}${card}${amount.padStart(8, '0')}`;
const xmlRow = (n, card, amount) =>
  `<row><n>${n}</n><payee>é</payee><card>${card}</card><amount>${amount}</amount></row>`;
const inBatches = (rows, between) =>
  `<all>${rows.map((row, at) => (at % 100 ? '' : `${at ? '</batch>' : ''}<batch id="b${at}">`) + row).join(between)}</batch></all>`;

/** Each is a layout, a row, the whole file from its rows, and the line of the nth row. */
const FORMATS = {
  lines: [fixed('encoding: ascii'), fixedRow, (rows) => `${rows.join('\r\n')}\r\n`, (n) => n],
  ebcdic: [
    fixed('encoding: cp037\nline_end: none'),
    fixedRow,
    (rows) => charsetNamed('cp037').encode(rows.join('')),
    (n) => n,
  ],
  steered: [
    `${fixed('structure: head row*', `{ is: R }, { name: extra, width: 2, when: head.wide = 'Y' }, `)}\n  head: [{ is: H }, { name: wide, width: 1 }]`,
    (...values) => `Rxx${fixedRow(...values)}`,
    (rows) => `HY\n${rows.join('\n')}\n`,
    (n) => n + 1,
  ],
  csv: [
    `format: delimited\nrecords:\n  row: [${loose}]`,
    (n, card, amount) => `${n},"é,\n${PAYEE.slice(3)}",${card},${amount}`,
    (rows) => `n,payee,card,amount\n${rows.join('\n')}\n`,
    (n) => 2 * n,
  ],
  xml: [xml, xmlRow, (rows) => inBatches(rows, '\n  '), (n) => n],
  'one-line': [xml, xmlRow, (rows) => inBatches(rows, ''), () => 1],
  'utf-16': [xml, xmlRow, (rows) => Buffer.from(`\ufeff${inBatches(rows, '\n')}`, 'utf16le'), (n) => n],
};
const CARD = '4929000011112222';
const contractOf = (name) => ({
  [`layouts/${name}.yaml`]: FORMATS[name][0],
  [`interfaces/${name}.yaml`]: `layout: ${name}`,
});
const partOf = ({ text }, { from, width }) => text.slice(from, from + width);

test('any line of a large file is reached from a landmark, with its fields and its bad bytes in their places', async () => {
  const space = await workspaceWith('duckdb', Object.assign({}, ...Object.keys(FORMATS).map(contractOf)));
  const [count, bad] = [27_000, 25_050];
  for (const [name, [, row, whole, lineOf]] of Object.entries(FORMATS)) {
    const amountOf = (n) => ({ 5: '99.00', [bad]: '1x.00', [bad + 1]: '60.00' })[n] ?? '12.50';
    const bytes = whole(Array.from({ length: count }, (_, at) => row(at + 1, CARD, amountOf(at + 1))));
    const { id, findings } = await space.loadOne(name, 'big', bytes);
    const outlines = await space.rows(
      `select outline from waybill.outline o join waybill.file f using (content) where f.id = ${id}`,
    );
    expect(JSON.parse(outlines[0][0]).landmarks.length, name).toBeGreaterThan(0);

    const { ordinal } = findings.find(({ code }) => code === 'bad-number');
    const start = name === 'one-line' ? { ordinal } : { line: lineOf(bad) };
    const first = await space.run('inspect', { id, ...start, count: 1 });
    const second = await space.run('inspect', { id, line: first.next, skip: first.skip, count: 1, role: 'viewer' });
    const [[broken], [failing]] = [first.records, second.records];
    expect([broken.line, failing.line, broken.record], name).toEqual([lineOf(bad), lineOf(bad + 1), 'row']);
    const field = (record, name) => record.fields.find((one) => one.name === name);
    expect([field(broken, 'n').value, field(failing, 'n').value], name).toEqual([`${bad}`, `${bad + 1}`]);
    expect(partOf(broken, field(broken, 'card')), name).toBe(CARD);
    expect(field(broken, 'amount'), name).toMatchObject({ state: 'invalid', value: expect.stringMatching(/1x\.00/) });
    const marked = (record) =>
      record.marks.map((mark) => [mark.finding.code, mark.finding.line, partOf(record, mark).slice(-5)]);
    const under = name === 'csv' ? 1 : 0;
    expect(marked(broken), name).toEqual([['bad-number', lineOf(bad) + under, '1x.00']]);
    expect(marked(failing), name).toEqual([['check', lineOf(bad + 1) + under, '60.00']]);
    expect([partOf(failing, field(failing, 'card')), field(failing, 'card').state], name).toEqual([
      '*'.repeat(16),
      'masked',
    ]);
    expect(JSON.stringify(second), name).not.toContain('4929');
    expect(first.lines, name).toBe(lineOf(count));
    expect(await space.run('inspect', { id, line: 3 * count }), name).toMatchObject({ records: [], next: null });
  }
});

test("a rule's finding marks its field, which in XML need not be on its record's first line", async () => {
  const rule = 'layout: xml\nrules: [{ field: row.amount, check: amount <> 7 }]';
  const space = await workspaceWith('duckdb', { ...contractOf('xml'), 'interfaces/xml.yaml': rule });
  const rows = ['1.00', '7.00', '2.00'].map((amount, at) => xmlRow(at, CARD, amount).replaceAll('><', '>\n<'));
  await space.loadOne('xml', 'ruled.xml', inBatches(rows, '\n'));
  const { records } = await space.run('inspect', { id: 1 });
  const marked = records.flatMap((record) => record.marks.map((mark) => [record.line, partOf(record, mark)]));
  expect(marked).toEqual([[11, '7.00']]);
});

test('what no layout can read is shown as raw lines, and to a viewer not at all', async () => {
  const space = await workspaceWith('duckdb', { ...contractOf('csv'), ...contractOf('xml') });
  const texts = async (id, role) =>
    (await space.run('inspect', { id, role })).records.map(({ line, text }) => `${line} ${text}`);
  await space.loadOne('csv', 'headless.csv', `1,Ann,${CARD},1.00\n2,Bob,${CARD},2.00`);
  expect(await texts(1)).toEqual([`1 1,Ann,${CARD},1.00`, `2 2,Bob,${CARD},2.00`]);
  expect(await texts(1, 'viewer')).toEqual(['1 ***', '2 ***']);
  await space.loadOne('xml', 'broken.xml', `<all>\n<batch id="b">\n</wrong>${CARD}\n</all>\n`);
  expect(await texts(2)).toEqual(['1 <all>', '2 <batch id="b">', `3 </wrong>${CARD}`, '4 </all>']);
  expect(await texts(2, 'viewer')).toEqual(['1 <all>', '2 <batch id="b">', '3 ***', '4 ***']);
  for (const id of [1, 2])
    await expect(space.run('download', { id, role: 'viewer' })).rejects.toThrow(/cannot be masked/);

  const packed = gzipSync(`Payments to ${CARD}\nn,payee,card,amount\n1,Ann,${CARD},1.00\n`);
  await space.loadOne('csv', 'packed.csv.gz', packed);
  expect(await texts(3, 'viewer')).toEqual(['2 n,payee,card,amount', '3 1,Ann,****************,1.00']);
  expect((await space.run('download', { id: 3 })).name).toBe('packed.csv.gz');
});

test.each(['lines', 'csv', 'xml'])(
  'no part of a sensitive value shows through a mask, whatever the damage: %s',
  (name) => {
    const [source, row, whole] = FORMATS[name];
    const layout = forInspection(layoutOf(source));
    return forSeeds(150, async (dice) => {
      const secret = () => dice.text('QJW', 16);
      const text = whole([1, 2, 3].map((n) => row(n, secret(), '12.50')));
      const at = dice.between(0, text.length);
      const bytes = Buffer.from(
        text.slice(0, at) + dice.pick(['', '', ' ', ',', '\n', '"', '<', 'é']) + text.slice(at + dice.between(0, 12)),
      );
      const { dialect } = await openFile(layout, inputOf([bytes].values()));
      for await (const batch of readStream(layout, 'file', [bytes], { values: true }))
        expect(new Masks(layout, dialect, batch).bytes.subarray(batch.start).toString()).not.toMatch(/[QJW]{2}/);
    });
  },
);
