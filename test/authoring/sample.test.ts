import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Dice } from '../../src/authoring/sample/dice.ts';
import { spellerOf } from '../../src/authoring/sample/pattern.ts';
import { root } from '../support/waybill.ts';
import { workspaceWith } from '../support/workspace.ts';

const layoutsIn = (folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => `${folder}/${name}`);
const examples = readdirSync(join(root, 'examples')).filter((name) => !name.includes('.'));
const shipped = ['formats', 'template/layouts', ...examples.map((name) => `examples/${name}/layouts`)].flatMap(
  layoutsIn,
);

async function sampled(w, contract, options = {}) {
  const made = await w.run('sample', { contract, out: join(w.directory, `out${options.seed ?? ''}`), ...options });
  const check = async (files) => (await w.run('check', { contract, files: files.map(({ path }) => path) })).files;
  return { ...made, check, text: readFileSync(made.files[0].path, 'utf8') };
}

async function expectOwnReasons({ broken, check }) {
  const files = await check(broken);
  const found = files.map(({ findings }) => [
    ...new Set(findings.map(({ code, record, field }) => `${code} ${record} ${field}`)),
  ]);
  const expected = broken.map(({ found_by, finding: { code, record, field } }) =>
    found_by === 'check' ? [`${code} ${record} ${field}`] : [],
  );
  expect(found).toEqual(expected);
  // A folder's name comes from its rule, and not from what was found.
  for (const { path, finding } of broken) expect(path).toContain(`-${finding.code}`);
}

it.each(shipped)('%s: samples pass, and each broken one fails for its own reason', async (path) => {
  const w = await workspaceWith('duckdb');
  const texts = new Set();
  for (const [seed, records] of [
    [1, 1],
    [2, 30],
    [3, 200],
  ]) {
    const made = await sampled(w, join(root, path), { seed, records, broken: seed === 2 });
    expect(await made.check(made.files)).toMatchObject([{ status: 'accepted', findings: [] }]);
    expect(made.files[0].notes).toEqual([]);
    expect(made.files[0].records).toBeLessThan(records + 15);
    texts.add(made.text);
    if (seed !== 2) continue;
    await expectOwnReasons(made);
    expect(made.broken.length).toBeGreaterThan(8 * made.unbroken.length);
  }
  expect(texts.size).toBe(3);
});

const LEDGER = `
format: fixed
name: ledger_{day:yyyyMMdd}_{run:00}.dat
encoding: cp037
structure: header entry+ trailer
records:
  header: [{ is: H }, { name: day, type: date, equals: file.day }]
  entry:
    - { is: E }
    - { name: number, picture: 9(5), check: number > previous.number }
    - { name: card, width: 16, pattern: '4\\d{15}', check: luhn(card) }
    - { name: side, width: 1, codes: [C, D] }
    - { name: net, picture: 9(5)V99 }
    - { name: tax, picture: S9(5)V99, check: tax < net }
    - { name: gross, picture: 9(6)V99, check: gross - tax = net }
    - { name: parts, picture: '9', check: parts > 0 }
    - { name: part, repeat: parts, max: 4, fields: [{ name: code, width: 3 }] }
  trailer:
    - { is: T }
    - { name: entries, picture: 9(3), equals: count(entry) }
    - { name: total, picture: 9(7)V99, equals: sum(entry.net) }
rules:
  - check: sum(entry.net) filter (where entry.side = 'C') = sum(entry.net) filter (where entry.side = 'D')`;

describe('a layout with rules between fields and records', () => {
  it('gets as many records as were asked for, the same each time, and they obey its rules', async () => {
    const w = await workspaceWith('duckdb', { 'layouts/ledger.yaml': LEDGER });
    const asked = { records: 502, seed: 4, date: '2028-02-29' };
    const { files, text } = await sampled(w, 'ledger', asked);
    expect(basename(files[0].path)).toBe('ledger_20280229_04.dat');
    expect((await sampled(w, 'ledger', asked)).text).toBe(text);

    await w.run('convert', { contract: 'ledger', file: files[0].path, to: 'jsonl', record: 'entry' });
    const rows = w
      .output()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const pence = (amount) => Math.round(Number(amount) * 100);
    const luhn = (card) =>
      [...card]
        .reverse()
        .reduce((sum, digit, i) => sum + (i % 2 ? [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][digit] : Number(digit)), 0) % 10;
    expect(rows.length - 500).toBeOneOf([0, 1, 2, 3]);
    expect(
      rows.filter(({ card, gross, net, tax }) => luhn(card) !== 0 || pence(gross) !== pence(net) + pence(tax)),
    ).toEqual([]);
    expect(rows.reduce((sum, { side, net }) => sum + (side === 'C' ? 1 : -1) * pence(net), 0)).toBe(0);
    expect(new Set(rows.map(({ net }) => net)).size).toBeGreaterThan(400);
  });

  it('has a broken file for every one of them', async () => {
    const w = await workspaceWith('duckdb', { 'layouts/ledger.yaml': LEDGER });
    const made = await sampled(w, 'ledger', { broken: true });
    await expectOwnReasons(made);
    expect(made.broken.map(({ rule }) => rule)).toEqual(
      expect.arrayContaining([
        'entry: luhn(card)',
        'entry: number > previous.number',
        'entry: gross - tax = net',
        'trailer: total equals sum(entry.net)',
        'the file is named ledger_{day:yyyyMMdd}_{run:00}.dat',
        expect.stringMatching(/^the file: sum\(entry.net\)/),
      ]),
    );
    expect(readFileSync(made.list, 'utf8')).toContain('| entry: luhn(card) | error `check` |');
  });

  it('keeps no file whose count does not fit', async () => {
    const w = await workspaceWith('duckdb', { 'layouts/ledger.yaml': LEDGER });
    await expect(sampled(w, 'ledger', { records: 1100 })).rejects.toThrow(/entries does not fit.*fewer --records/s);
    expect(readdirSync(join(w.directory, 'out'))).toEqual([]);
  });
});

it('names a rule that it cannot meet, and meets it with an example', async () => {
  const layout = (more) => `
format: delimited
structure: row+
records: { row: [{ name: word, size: 9, check: "reverse(word) || word = 'SDRAWKCABBACKWARDS'"${more} }] }`;
  const w = await workspaceWith('duckdb', {
    'layouts/hard.yaml': layout(''),
    'layouts/helped.yaml': layout(', example: BACKWARDS'),
  });
  await expect(sampled(w, 'hard')).rejects.toThrow(/no values were found for row: reverse\(word\).*`example`/s);
  expect((await sampled(w, 'helped', { records: 2 })).text).toBe('word\nBACKWARDS\nBACKWARDS\n');
});

it.each(['[A-Z]{2}\\d{2}[a-z]{1,30}', '(?:AB|C+)?-\\w*\\.(x|[^\\d])', '^(?!0)\\p{Lu}{3,}\\u0041$', '[а-я]+|\\s'])(
  'spells text for %s',
  (pattern) => {
    const dice = new Dice(1);
    const texts = Array.from({ length: 50 }, () => spellerOf(pattern)(dice));
    expect(texts.filter((text) => !new RegExp(`^(?:${pattern})$`, 'u').test(text))).toEqual([]);
  },
);

describe("an interface's samples", () => {
  it.each([
    ['bankbi', 'bankbi', 6],
    ['epod-ttm', 'epod-import', 1],
    ['horizon-mi', 'horizon-mi', 1],
    ['purchase-orders', 'purchase-orders', 1],
  ])('load in %s', async (example, contract, count) => {
    const w = await workspaceWith('duckdb', {}, example);
    const { files } = await sampled(w, contract, { records: 60 });
    const loaded = await w.run('load', { interface: contract, files: files.map(({ path }) => path) });
    expect(loaded.files.map(({ status, findings }) => [status, findings])).toEqual(Array(count).fill(['accepted', []]));
  });

  it('use reference rows while they last, and break each rule that needs them', async () => {
    const w = await workspaceWith('duckdb', {}, 'polfs-sapads');
    const { files, broken } = await sampled(w, 'sapads-payments', { records: 500, broken: true });
    expect(files).toMatchObject([{ records: 53, notes: [expect.stringContaining('branch, item_id is unique')] }]);
    const onLoad = broken.filter(({ found_by }) => found_by === 'load');
    expect(onLoad.map(({ finding }) => finding.code)).toEqual(['not-found', 'not-found', 'check', 'repeated']);
    for (const { path, finding } of onLoad) {
      const [{ status, findings }] = (await w.run('load', { interface: 'sapads-payments', files: [path] })).files;
      expect([status, findings]).toMatchObject(['rejected', [{ code: finding.code, field: finding.field }]]);
    }
    await w.run('load', { interface: 'sapads-payments', files: [files[0].path] });
    expect(await w.rows('select count(distinct item_id) from sapads_payment')).toEqual([[51]]);
  });
});
