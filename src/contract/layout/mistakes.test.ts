import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { layoutOf, read } from '../../../test/support/codec.ts';
import { forSeeds } from '../../../test/support/dice.ts';
import { mutated } from '../../../test/support/mutated-yaml.ts';
import { ContractFailure } from '../../finding/failure.ts';

function compiled(yaml) {
  try {
    return { layout: layoutOf(yaml), problems: [] };
  } catch (error) {
    if (error instanceof ContractFailure) return { problems: error.problems };
    throw new Error(`${error.stack}\n${yaml}`);
  }
}

const row = (...fields) => `format: fixed\nrecords:\n  row:\n${fields.map((field) => `    - { ${field} }\n`).join('')}`;
const TWO = 'format: fixed\nrecords:\n  head: [{ is: H }]\n  tail: [{ is: T }]\n';

// Each layout has ‸ where its one problem should be reported.
test.each([
  ['an unknown key', row('name: a, ‸widht: 3'), /widht.*`width`/],
  ['an unknown key at the top', `${TWO}‸encodng: ascii`, /`encoding`/],
  ['an unknown type', row('name: a, width: 3, type: ‸interger'), /integer/],
  ['an unknown encoding', `${TWO}encoding: ‸windows1225`, /windows-1252/],
  ["another format's key", `${TWO}‸separator: ';'`, /delimited/],
  ['a key that would do nothing', row('name: a, width: 3, ‸sign: none'), /type: integer/],
  ['an expression that is cut short', row("name: a, width: 3, check: 'a = ‸'"), /expected a value/],
  ['an unknown name', row('name: amount, picture: 9(3), check: 0 < ‸amuont'), /amount/],
  ['an unknown function', row('name: a, width: 3, check: ‸lenght(a) > 1'), /length/],
  ['a comparison of text with a number', row('name: a, width: 3, check: a ‸> 1'), /text/],
  ['a check that is no condition', row('name: a, picture: 9(3), check: ‸a + 1'), /condition|flag|true/],
  ['overlapping fields', row('name: a, width: 3', 'name: b, start: ‸3, width: 2'), /overlaps `a` \(columns 1-3\)/],
  ['a field with no width', row('name: a').replace('{', '‸{'), /needs a `width`/],
  ['a width past any record', row('name: a, width: 99999999999').replace('{', '‸{'), /max_record_size/],
  ['a name that comes twice', row('name: a, width: 1', 'name: ‸a, width: 1'), /`a`/],
  ['a decimal with no scale', row('name: a, type: decimal, width: 5').replace('{', '‸{'), /`scale`/],
  ['a bad picture', row('name: a, picture: ‸9(3)Q'), /picture/],
  ['minutes for months', row('name: a, type: date, format: ‸yyyymmdd'), /MM is the month/],
  ['a date that is wider than its field', row('name: a, type: date, width: ‸6'), /yyyyMMdd/],
  ['a bad pattern', row("name: a, width: 3, pattern: '‸(a'"), /regular expression/],
  ['a constant that is wider than its field', row('is: ‸ABC, width: 2'), /wider/],
  ['a count that reads a later field', row('name: a, width: ‸n', 'name: n, picture: 9(1)'), /not been read yet/],
  ['an unknown record in the structure', `${TWO}structure: head ‸tial`, /tail/],
  ['a bracket that is never closed', `${TWO}structure: (head tail‸`, /\)/],
  [
    'a detail with no identifier before a trailer',
    'format: fixed\nstructure: detail* trailer\nrecords:\n  ‸detail: [{ name: a, width: 9 }]\n  trailer: [{ is: T }]',
    /`detail` cannot be told apart from `trailer`/,
  ],
  ['a key that comes twice', `${TWO}‸format: xml`, /unique/],
])('%s is reported at its line and column', (_, marked, message) => {
  const before = marked.split('‸')[0].split('\n');
  expect(compiled(marked.replace('‸', '')).problems).toMatchObject([
    {
      file: 'layout.yaml',
      line: before.length,
      column: before.at(-1).length + 1,
      message: expect.stringMatching(message),
    },
  ]);
});

const shipped = ['examples', 'formats', 'template']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path}`))
  .filter((path) => /^formats\/.*\.yaml$|layouts\/.*\.yaml$/.test(path))
  .sort()
  .map((path) => readFileSync(path, 'utf8').replace(/^ *#.*\n/gm, ''));

test('a mutated layout is refused with places in its file, or compiles to a reader that runs', () =>
  forSeeds(150, async (dice) => {
    const yaml = mutated(dice, dice.pick(shipped));
    const { layout, problems } = compiled(yaml);
    for (const { line, source } of problems) expect(source).toBe(yaml.split('\n')[line - 1]);
    if (!layout) return;
    const header = layout.records[0].fields.map(({ location }) => location.columns[0]).join(',');
    const starts = layout.records.map(({ identifiers }) => identifiers[0]?.constants[0] ?? '');
    const lines = [header, ...starts.map((start) => `${start}${dice.pick([',1', '1', ' ']).repeat(60)}`)];
    const reading = read(
      layout,
      layout.framing.format === 'xml' ? '<a/>' : lines.slice(Number(!layout.framing.header)).join('\n'),
    );
    await expect(reading, yaml).resolves.toHaveProperty('report');
  }));

const HOSTILE = [
  '"+(globalThis.broken=1)+"',
  "'+(globalThis.broken=1)+'",
  '`${globalThis.broken=1}`',
  '*/broken=1/*',
  '\\',
  '\\u0041$&',
];

test.each(HOSTILE)('%s stays text in constants, codes, flags, expressions and messages', async (text) => {
  const literal = `'${text.replaceAll("'", "''")}'`;
  const said = text.replace(/[{}]/g, '');
  const fields = [
    { is: text },
    { name: 'constructor', width: text.length, codes: [text], check: `constructor <> ${literal}`, message: said },
    { name: 'valueOf', type: 'flag', flags: [text, 'N'] },
    { name: 'toString', value: literal },
  ];
  const yaml = JSON.stringify({ format: 'fixed', description: text, records: { hasOwnProperty: fields } });
  const { rows, findings, report } = await read(yaml, `${text.repeat(3)}\n`, { name: text });
  expect(Object.values(rows[0])).toEqual(['hasOwnProperty', 1, text, 'true', text]);
  expect(findings.map(({ message }) => message)).toEqual([said]);
  expect([Object.entries(report.records), globalThis.broken]).toEqual([[['hasOwnProperty', 1]], undefined]);
});
