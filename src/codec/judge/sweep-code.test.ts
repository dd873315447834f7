import { expect, test } from 'vitest';
import { everyFinding, layoutOf, read } from '../../../test/support/codec.ts';
import { forSeeds } from '../../../test/support/dice.ts';
import { write } from '../../../test/support/writing.ts';

const number = (name, keys?) => ({ name, type: 'integer', width: 4, ...keys });

/** What an item may have after its `n`, `m` and `code`. Those with a width are blank in most records. */
const EXTRAS = [
  number('serial', { optional: true, equals: 'row_number()' }),
  number('filled', { default: 'n + 1' }),
  number('chained', { default: 'coalesce(previous.n, 0) * 101' }),
  number('twice', { default: 'm', equals: 'n', else: 'warn' }),
  number('sometimes', { required: 'n = 99' }),
  { name: 'label', width: 4, default: "code || 'x'", check: "label <> 'Qx' or n < 90" },
  { name: 'product', type: 'integer', precision: 3, value: 'n * m' },
  { name: 'joined', value: "code || '-' || head.id" },
  { name: 'large', type: 'flag', value: 'n > 50' },
  { name: 'place', type: 'integer', value: 'line_number()' },
  { name: 'running', type: 'integer', value: 'running_sum(item.n)' },
];

const RULES = [
  { check: 'n < 97', message: '{n} follows {previous.n}' },
  { check: 'n <> previous.n', else: 'warn' },
  { check: 'head.id <> 3' },
  { check: 'm <> head.id' },
];

const some = (dice, choices) => choices.filter(() => dice.oneIn(2));

/** No record is swept in the second, which calls a function of the user's. */
function layoutsOf(dice) {
  const extras = some(dice, EXTRAS);
  const records = {
    head: [{ is: 'H' }, number('id'), number('items', { optional: true, equals: 'count(item)' })],
    item: {
      fields: [{ is: 'I' }, number('n'), number('m', { optional: true }), { name: 'code', width: 1 }, ...extras],
      rules: some(dice, RULES),
    },
    foot: [
      { is: 'F' },
      number('sum', { equals: "sum(item.n) filter (where item.code = 'P')" }),
      number('most', { equals: 'coalesce(max(item.m), 0)' }),
      number('lines', { equals: 'count(*)' }),
      { name: 'latest', type: 'integer', value: 'item.n' },
    ],
    end: [{ is: 'E' }, { name: 'sum', type: 'integer', width: 6, equals: 'sum(item.n)' }],
  };
  const source = { format: 'fixed', structure: '(head item* foot)* end', records };
  const layouts = ['true', 'yes(1)'].map((check) =>
    layoutOf(JSON.stringify({ ...source, module: 'own', functions: { yes: 'flag' }, rules: [{ check }] }), {
      module: () => ({ yes: () => true }),
    }),
  );
  return { layouts, located: extras.filter(({ width }) => width).map(({ name }) => name) };
}

function rowsFor(dice, located, most) {
  const item = () => ({
    _record: 'item',
    n: dice.below(most),
    m: dice.oneIn(5) ? null : dice.between(4, 11),
    code: dice.pick('PQ'),
    ...Object.fromEntries(located.map((name) => [name, dice.oneIn(most) ? '7' : null])),
  });
  const group = () => [
    { _record: 'head', id: dice.below(most === 100 ? 6 : 3), items: null },
    ...dice.many(dice.below(25), item),
    { _record: 'foot', sum: 1, most: 11, lines: 9 },
  ];
  return [...dice.many(4, group).flat(), { _record: 'end', sum: 1 }];
}

function lineOf({ _record, ...cells }) {
  const width = (name) => (name === 'code' ? 1 : _record === 'end' ? 6 : 4);
  const texts = Object.entries(cells).map(([name, value]) => String(value ?? '').padStart(width(name)));
  return _record[0].toUpperCase() + texts.join('');
}

test('a sweep gives the findings, totals and values of visiting each record', () =>
  forSeeds(50, async (dice) => {
    const { layouts, located } = layoutsOf(dice);
    const harm = (line) => dice.pick([`${line.slice(0, 3)}x${line.slice(4)}`, line.slice(0, 3), '', '?', `${line}x`]);
    const lines = rowsFor(dice, located, 100).map(lineOf);
    const content = lines.map((line) => (dice.oneIn(70) ? harm(line) : line)).join('\n');
    const options = { parents: true, batchBytes: dice.pick([400, undefined]) };
    for (const look of [read, everyFinding])
      expect(await look(layouts[0], content, options)).toEqual(await look(layouts[1], content, options));
  }));

test('a sweep computes for writing what visiting each record does', async () => {
  let written = 0;
  await forSeeds(40, async (dice) => {
    const { layouts, located } = layoutsOf(dice);
    const rows = rowsFor(dice, located, dice.pick([80, 80, 100]));
    const swept = await write(layouts[0], rows);
    const visited = await write(layouts[1], rows);
    expect([swept.text, swept.report]).toEqual([visited.text, visited.report]);
    if (swept.text) written++;
  });
  expect(written).toBeGreaterThan(10);
});

test('a record that a sweep gives up is judged afresh, with its cells as they were given', async () => {
  const layout = `{ format: fixed, records: { row: [
    { name: n, picture: 9(1), equals: row_number() },
    { name: given, type: integer, value: n, check: given < 9, else: warn } ] } }`;
  const rows = [0, 0, 9, 0, 0].map((n) => ({ n }));
  const { text, findings } = await write(layout, rows);
  expect([text, findings.map(({ line }) => line)]).toEqual(['1\n2\n3\n4\n5\n', [3]]);
});

test("no record is given another's derived value, though it is derived further down", async () => {
  const layout = `{ format: fixed, records: { row: [
    { name: n, picture: 9(1) },
    { name: total, type: integer, value: running_sum(row.twice) },
    { name: m, picture: 9(1), default: next, message: 'twice is {twice}' },
    { name: k, picture: 9(1), default: '1' },
    { name: twice, type: integer, value: n * 2 },
    { name: next, type: integer, value: n + k } ] } }`;
  const { rows, findings } = await read(layout, '1  \n2  \n3 5\n4  \n5x \n6  \n');
  expect(rows.map(({ total, m }) => `${total} ${m}`)).toEqual(['2 2', '6 3', '12 8', '20 5', '30 INVALID', '42 7']);
  expect(findings.map(({ message }) => message)).toEqual(['twice is ?']);
});
