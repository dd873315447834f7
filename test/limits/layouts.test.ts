import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, root } from '../support/waybill.ts';
import { partsOf, workbookOf, zipOf } from '../support/workbook.ts';
import { capped, endless, MIB, verdicts } from './capped.ts';

/** Gives a function that checks files, under the layout with some more keys. */
function checker(layout, files = {}) {
  const folder = folderWith(files);
  const check = (names, keys = '') => {
    writeFileSync(join(folder, 'layout.yaml'), `${keys}\n${layout}`);
    return capped(folder, `check layout.yaml ${names.join(' ')}`);
  };
  return { folder, check };
}

test('a line, a held group and the findings kept', () => {
  const layout = `format: fixed
structure: (head item*)*
records:
  head: [{ is: H }, { name: items, value: count(item) }]
  item: [{ is: I }, { name: amount, type: integer, width: 1 }]`;
  const { check } = checker(layout, {
    line: `H\nI1${' '.repeat(MIB)}\n`,
    group: `H\n${`I1${' '.repeat(1021)}\n`.repeat(69 << 10)}`,
    faults: `H\n${'Ix\n'.repeat(50)}`,
  });
  const finite = ['line', 'group', 'faults'];
  const usual = check([...finite, endless('H\\nI', '1')]);
  expect(verdicts(usual)).toEqual(['max_record_size', 'max_group_size', 'rejected', 'max_record_size']);
  expect(usual.files[2].findings).toMatchObject([{ count: 50 }]);
  // The shortest records cost the most memory for each byte.
  expect(verdicts(check(['<(echo H; yes I1 2>&-)'], 'max_group_size: 8 MiB'))).toEqual(['max_group_size']);

  const raised = check(finite, 'max_record_size: 2 MiB\nmax_group_size: 70 MiB\nmax_findings: 50');
  expect(verdicts(raised)).toEqual(['accepted', 'accepted', 'rejected']);
  expect(raised.files[2].findings).toHaveLength(50);
});

test('a limit reaches the workers that share a large file', () => {
  const lines = `${'a'.repeat(99)}\n`.repeat(130_000);
  const layout = 'format: fixed\nrecords: { row: [{ name: text, width: 99 }] }';
  const { check } = checker(layout, { large: `${lines}${'a'.padEnd(200).concat('\n').repeat(60_000)}` });
  expect(check(['large'], 'max_record_size: 150').files[0].findings).toMatchObject([
    { code: 'too-long', line: 130_001 },
  ]);
});

test('cells, continuations and repeats', () => {
  const layout = `format: delimited
continuation: '+'
records:
  row: [{ is: R }, { name: note }, { name: more, repeat: rest, fields: [{ name: value, optional: true }] }]`;
  const { check } = checker(layout, { cell: `R,"${'a\n'.repeat(MIB)}"\n`, repeats: `R,a${',1'.repeat(100_001)}\n` });
  const usual = check(['cell', endless('R,"', 'a,'), endless('R,a', ',1'), '<(echo R,a; yes +,1 2>&-)', 'repeats']);
  expect(verdicts(usual)).toEqual([...Array(4).fill('max_record_size'), 'rejected']);
  expect(usual.files[4].findings[0].message).toContain("set the repeat's `max`");
  const wider = checker(layout.replace('rest,', 'rest, max: 200000,'), {
    cell: `R,"${'a\n'.repeat(MIB)}"\n`,
    repeats: `R,a${',1'.repeat(100_001)}\n`,
  });
  expect(verdicts(wider.check(['cell', 'repeats'], 'max_record_size: 3 MiB'))).toEqual(['accepted', 'accepted']);
});

const XML = 'format: xml\nunknown_elements: ignore\nrecords: { row: { path: a/b, fields: [{ name: text, path: c }] } }';
const around = (inside) => `<a><b><c>x</c></b>${inside}</a>`;
const numbered = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join('');

test('the depth, names, text and markup of XML', () => {
  const declarations = numbered(1000, (i) => ` xmlns:p${i}="u"`);
  const files = {
    depth: around(`${'<d>'.repeat(300)}${'</d>'.repeat(300)}`),
    names: around(numbered(51_000, (i) => `<n${i}/>`)),
    namespaces: around(`${`<d${declarations}>`.repeat(51)}${'</d>'.repeat(51)}`),
    text: `<a><b><c>${'x'.repeat(2 * MIB)}</c></b></a>`,
    attribute: around(`<d e="${'x'.repeat(2 * MIB)}"/>`),
  };
  const { check } = checker(XML, files);
  const inValue = ['x', '&amp;', '<!---->', '<![CDATA[x]]>'].map((unit) => endless('<a><b><c>', unit));
  const inMarkup = ['<a><', '<a b="', '<a><!--'].map((opening) => endless(opening, 'x'));
  expect(verdicts(check([...Object.keys(files), endless('', '<a>'), ...inValue, ...inMarkup]))).toEqual([
    ...['max_depth', 'max_names', 'max_names', 'max_record_size', 'max_record_size', 'max_depth'],
    ...Array(7).fill('max_record_size'),
  ]);
  const raised = check(Object.keys(files), 'max_depth: 301\nmax_names: 52000\nmax_record_size: 3 MiB');
  expect(verdicts(raised)).toEqual(Array(5).fill('accepted'));
});

test('200 MB of XML streams, and so does a long run of comments', () => {
  const order = `<PURCHASE_ORDER><PO_REFERENCE>1</PO_REFERENCE><ITEM_DESCRIPTION>${'a'.repeat(400)}</ITEM_DESCRIPTION></PURCHASE_ORDER>`;
  const within = (line, count) => `<(echo '<OBS_POM_IN><EVENT><EVENT_DETAIL><PURCHASE_ORDERS>'
    yes '${line}' 2>&- | head -n ${count}; echo '${order}</PURCHASE_ORDERS></EVENT_DETAIL></EVENT></OBS_POM_IN>')`;
  const layout = join(root, 'examples', 'purchase-orders', 'layouts', 'orders.yaml');
  const comments = within(`<!-- ${'a'.repeat(1000)} -->`, 70_000);
  const { files } = capped(folderWith(), `check "${layout}" ${within(order, 399_999)} ${comments}`);
  expect(files.map(({ status, records }) => [status, records.order])).toEqual([
    ['accepted', 400_000],
    ['accepted', 1],
  ]);
});

test('the size of a document that an XSD checks', () => {
  const schema = '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="a"/></schema>';
  const { folder, check } = checker(`xsd: a.xsd\n${XML}`, { 'a.xsd': schema, small: around(''), sparse: around('') });
  truncateSync(join(folder, 'sparse'), 101 * MIB);
  expect(verdicts(check(['small', 'sparse']))).toEqual(['accepted', 'max_xsd_size']);
  expect(verdicts(check(['small', '<(cat small)'], 'max_xsd_size: 20'))).toEqual(['max_xsd_size', 'max_xsd_size']);
});

test('what a workbook unpacks to', () => {
  const table = [['note'], ['a']];
  const runs = `<c t="inlineStr"><is>${`<r><t>${'x'.repeat(1000)}</t></r>`.repeat(1100)}</is></c>`;
  const files = {
    'bomb.xlsx': workbookOf({ Data: [...table, `<x>${' '.repeat(MIB)}</x>`.repeat(33)] }),
    'runs.xlsx': workbookOf({ Data: [['note'], [runs]] }),
    'sheet.xlsx': workbookOf({ Data: [...table, ' '.repeat(20_000)] }),
    'strings.xlsx': workbookOf({ Data: table }, { strings: [`<t>${'x'.repeat(20_000)}</t>`] }),
    'parts.xlsx': zipOf({ ...partsOf({ Data: table }), ...[...'abcdefghijklmnopqrstuvwxyz'] }),
  };
  const { check } = checker('format: delimited\nrecords: { row: [{ name: note }] }', files);
  const [large, small] = [Object.keys(files).slice(0, 2), Object.keys(files).slice(2)];
  expect(verdicts(check(large))).toEqual(['max_workbook_ratio', 'max_record_size']);
  const piped = endless('PK\\3\\4', 'x');
  expect(verdicts(check([...small, piped], 'max_sheet_size: 16 KiB\nmax_workbook_size: 16 KiB'))).toEqual([
    'max_sheet_size',
    ...Array(3).fill('max_workbook_size'),
  ]);
  const raised = check(Object.keys(files), 'max_workbook_ratio: 2000\nmax_record_size: 2 MiB');
  expect(verdicts(raised)).toEqual(Array(5).fill('accepted'));
});
