import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { brief, layoutOf, lineageOf } from '../../test/support/codec.ts';
import { diceFrom, forSeeds } from '../../test/support/dice.ts';
import { folderWith } from '../../test/support/waybill.ts';
import { Reader } from './reader.ts';

const alone = new Reader({ workers: 0 });
const shared = new Reader({ workers: 2, shareFrom: 0 });
afterAll(() => shared.close());

const grouped = (head, width) =>
  layoutOf(`${head}
structure: (batch entry* total)*
records:
  batch: [{ is: B }, { name: id, type: integer${width} }]
  entry: [{ is: E }, { name: note${width} }]
  total: [{ is: T }, { name: count, type: integer${width}, equals: count(entry) }]`);

/** Batches of entries as [type, value], with a few bad values, lost records and unknown ones. */
const records = (dice, notes, count) =>
  dice
    .many(count, (id) => {
      const entries = dice.many(dice.below(20), () => ['E', dice.pick(notes)]);
      return [['B', dice.oneIn(30) ? 'x' : id], ...entries, ['T', entries.length]];
    })
    .flat()
    .filter(() => !dice.oneIn(200))
    .map(([type, value]) => [dice.oneIn(300) ? '?' : type, String(value)]);
const padded = (dice, count) => records(dice, ['abc', 'de f'], count).map(([type, value]) => type + value.padStart(9));

const CASES = {
  lines: [
    grouped('format: fixed', ', width: 9'),
    (dice, count) => padded(dice, count).join(dice.pick(['\n', '\r\n', '\r'])) + dice.pick(['', '\n\n\n', '\x1a']),
  ],
  'lines in UTF-16': [
    grouped('format: fixed\nencoding: utf-16le', ', width: 9'),
    (dice, count) => Buffer.from(`\uFEFF${padded(dice, count).join('\n')}`, 'utf16le'),
  ],
  'unbroken records': [
    grouped('format: fixed\nline_end: none', ', width: 9'),
    (dice, count) => dice.pick(['', '\uFEFF']) + padded(dice, count).join('') + dice.pick(['', '\n', 'B  ']),
  ],
  'cells with line ends': [
    grouped('format: delimited', ''),
    (dice, count) => records(dice, ['é', '"a\nE,b\n"', '"\n""\n"'], count).join('\n'),
  ],
  XML: [
    layoutOf(`format: xml
records:
  batch: { path: all/B, fields: [{ name: id, path: '@id', type: integer }, { record: entry }] }
  entry: { path: E, fields: [{ name: note, path: . }] }`),
    (dice, count) =>
      `<all>${dice.many(count, (id) => `<B id="${dice.oneIn(20) ? 'x' : id}">${'<E>é</E>'.repeat(dice.below(20))}</B>${dice.pick(['', '\n', '<odd/>'])}`).join('')}${dice.pick(['</all>', '</al>'])}`,
  ],
};

const sourceOf = (content) => ({ name: 'file', path: join(folderWith({ file: content }), 'file') });
const openFiles = () => readdirSync('/dev/fd').length;

test.each(Object.keys(CASES))('workers give the sequential rows, parents and findings for %s', (name) =>
  forSeeds(5, async (dice) => {
    const [layout, content] = CASES[name];
    const source = sourceOf(content(dice, 150));
    const expected = await lineageOf(layout, alone.read(layout, source, { values: true }));
    expect(expected.rows.length).toBeGreaterThan(1000);
    const batchBytes = dice.pick([97, 1000, 9001]);
    expect(await lineageOf(layout, shared.read(layout, source, { values: true, batchBytes }))).toEqual(expected);
  }),
);

test('files that are checked together each get their own report, in order', async () => {
  const dice = diceFrom(1);
  for (const [layout, content] of Object.values(CASES)) {
    const sources = dice.many(5, (i) => sourceOf(content(dice, 40 * i + 1)));
    expect(await shared.check(layout, sources)).toEqual(await alone.check(layout, sources));
  }
});

test('stopping early closes the file, and leaves the workers fit for the next', async () => {
  for (const [layout, content] of Object.values(CASES)) {
    const source = sourceOf(content(diceFrom(2), 400));
    const expected = await alone.check(layout, [source, source]);
    await shared.check(layout, [source, source]);
    const before = openFiles();
    for await (const _ of shared.read(layout, source, { batchBytes: 500 })) break;
    expect(openFiles()).toBe(before);
    expect(await shared.check(layout, [source, source])).toEqual(expected);
  }
});

test('a fault that halts the reading is the last finding, whatever later ranges hold', async () => {
  const layout = grouped('format: fixed\nmax_record_size: 1000', ', width: 9');
  const source = sourceOf(`B        1\n${'E      abc\n'.repeat(500)}${'E'.repeat(50_000)}\n${'?\n'.repeat(9000)}`);
  const { findings, rows } = await lineageOf(layout, shared.read(layout, source, { values: true, batchBytes: 400 }));
  expect([brief(findings), rows.length]).toEqual([['502:1 too-long'], 501]);
});

test('a file that is not there fails the check, and nothing is left waiting', async () => {
  const source = sourceOf('B        1\nT        0\n');
  await expect(
    shared.check(CASES.lines[0], [source, { name: 'gone', path: `${source.path}.gone` }, source]),
  ).rejects.toThrow(/ENOENT/);
});
