import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { brief, layoutOf, lineageOf, read } from '../../../test/support/codec.ts';
import { readStream } from '../read.ts';

const orders = (more = '') => `format: xml
${more}
records:
  order:
    path: orders/order
    fields:
      - { name: id, path: '@id', type: integer }
      - { name: town, path: ship/town, optional: true }
      - { name: note, optional: true }
      - { record: line }
  line:
    path: lines/line
    fields:
      - { name: quantity, path: ., type: integer }
      - { name: order_id, value: order.id }
      - { name: order_note, value: order.note, optional: true }`;

const inside = (content) => `<orders>\n<order id="1">${content}</order>\n</orders>`;
const faults = async (content, more, options) => brief((await read(orders(more), content, options)).findings);

describe('values', () => {
  test("nested records have their parents and their ancestors' values, even one that comes after them", async () => {
    const document = `<orders>
      <order id="7"><lines><line>1</line>
        <line>2</line></lines><note>late</note></order>
      <order id="8"><ship><town> Ayr </town></ship><lines><line>3</line></lines></order></orders>`;
    expect((await read(orders(), document, { batchBytes: 1 })).rows).toEqual([
      { _record: 'order', _line: 2, id: '7', note: 'late' },
      { _record: 'line', _line: 2, quantity: '1', order_id: '7', order_note: 'late' },
      { _record: 'line', _line: 3, quantity: '2', order_id: '7', order_note: 'late' },
      { _record: 'order', _line: 4, id: '8', town: 'Ayr' },
      { _record: 'line', _line: 4, quantity: '3', order_id: '8', order_note: null },
    ]);
    const layout = layoutOf(orders());
    const { lineage } = await lineageOf(layout, readStream(layout, 'file', [Buffer.from(document)], { values: true }));
    expect(lineage).toEqual(['1<0', '2<1', '3<1', '4<0', '5<4']);
  });

  test.each([
    ['', undefined],
    ['<note/>', null],
    ['<note> \n </note>', null],
    ['<note><![CDATA[a <b> &amp;]]> &amp; c<!-- d -->e</note>', 'a <b> &amp; & ce'],
  ])('"%s" gives the note %s', async (content, note) => {
    const { rows, findings } = await read(orders(), inside(content));
    expect([rows[0].note, findings]).toEqual([note, []]);
  });

  test('a namespace is matched by its name, whatever the prefix', async () => {
    const more = "namespace: 'urn:a'";
    expect(await faults('<x:orders xmlns:x="urn:a"><order xmlns="urn:a" id="1"/></x:orders>', more)).toEqual([]);
    const { findings } = await read(orders(more), '<orders xmlns="urn:b"/>');
    expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining("urn:b, is not the layout's")]);
  });

  test.each([
    ['ISO-8859-1', 'latin1', 'Orléans'],
    ['Shift_JIS', 'shift_jis', '東京'],
    ['UTF-16', 'utf-16', 'Łódź 😀'],
  ])('a document declared as %s is read so', async (declared, encoding, town) => {
    const text = `<?xml version="1.0" encoding="${declared}"?>${inside(`<ship><town>${town}</town></ship>`)}`;
    expect((await read(orders(), iconv.encode(text, encoding), { piece: 1 })).rows[0].town).toBe(town);
  });
});

describe('findings', () => {
  test.each([
    ['a bad value', inside('<lines>\n  <line>\n é1</line></lines>'), '4:2 bad-number quantity'],
    ['a bad attribute', '<orders>\n<order\n  id="x"/></orders>', '3:7 bad-number id'],
    ['a missing attribute', '<orders>\n  <order/></orders>', '2:3 required id'],
    ['an unknown element', inside('\n <nope><deep/></nope>'), '3:2 unknown-element'],
    ['stray text', '<orders>\n\n  text<order id="1"/></orders>', '3:3 unknown-element'],
    [
      'a bad value where lines end in CR',
      inside('<lines>\n <line>x</line></lines>').replaceAll('\n', '\r'),
      '3:8 bad-number quantity',
    ],
    ['a repeated element', inside('<note>a</note>\n<note>b</note>'), '3:7 repeated-element note'],
    ['an element inside a value', inside('<note>a<b/></note>'), '2:22 unknown-element'],
    ['the wrong closing tag', inside('\n<note>é</town>'), '3:8 malformed'],
    ['a bare ampersand', inside('<note>a\nb & c</note>'), '3:3 malformed'],
    ['a file that was cut off', '<orders>\n<order id="1">\n<no', '3:4 malformed'],
    ['two documents', '<orders/>\n<orders/>', '2:1 malformed'],
    ['another document', '\n<invoices/>', '2:1 unknown-record'],
    ['a DOCTYPE', '<?xml version="1.0"?>\n<!DOCTYPE orders>\n<orders/>', '2:1 doctype'],
    ['Latin-1 that is not declared', Buffer.from(inside('<note>\xe9 </note>'), 'latin1'), '2:21 wrong-encoding'],
  ])('%s is one finding, at its line and column', async (_, document, finding) => {
    expect(await faults(document)).toEqual([finding]);
    expect(await faults(document, '', { batchBytes: 1, values: false })).toEqual([finding]);
  });

  test('an unknown element warns, refuses or passes, as the layout says', async () => {
    const severities = async (setting) =>
      (await read(orders(`unknown_elements: ${setting}`), inside('<notes/>'))).findings.map(({ severity }) => severity);
    expect(await Promise.all(['warn', 'reject', 'ignore'].map(severities))).toEqual([['warning'], ['error'], []]);
  });

  test('columns are right in a document of one line and several megabytes', async () => {
    const good = '<order id="1"><note>é</note></order>'.repeat(50_000);
    const document = `<orders>${good}<order id="x"/>${good}<nope/>${good}<order id="2"></orders>`;
    const column = (text) => document.indexOf(text) + 1;
    expect(await faults(document, '', { values: false })).toEqual([
      `1:${column('x"')} bad-number id`,
      `1:${column('<nope')} unknown-element`,
      `1:${column('</orders>')} malformed`,
    ]);
  });

  test('an element that comes after megabytes of nested records is refused, and not lost', async () => {
    const lines = '<line>1</line>'.repeat(200_000);
    expect(await faults(inside(`<lines>${lines}</lines>\n<note>a\nb</note>`), '', { values: false })).toEqual([
      '3:7 late-element',
    ]);
  });

  test('nesting without end is refused', async () => {
    expect(await faults(inside('<a>'.repeat(5000)), 'unknown_elements: ignore')).toEqual([
      `2:${15 + 3 * 254} too-long`,
    ]);
  });
});
