import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { brief, layoutOf, read } from '../../../test/support/codec.ts';

const layout = (keys = '') =>
  `{ format: delimited, ${keys} records: { row: [{ name: note }, { name: count, type: integer }] } }`;

test('a finding after a line break in a cell gives the physical line', async () => {
  const { rows, findings } = await read(layout(), 'note,count\r\n"a\r\nb\nc",x\r\nd,y\r\n');
  expect(rows.map(({ _line, note }) => [_line, note])).toEqual([
    [2, 'a\r\nb\nc'],
    [5, 'd'],
  ]);
  expect(brief(findings)).toEqual(['4:4 bad-number count', '5:3 bad-number count']);
});

test('a bare quote spoils only its own cell, and can be kept', async () => {
  const content = 'note,count\n6" nail,1\n7" nail,2\n';
  expect(brief((await read(layout(), content)).findings)).toEqual(['2:1 malformed note', '3:1 malformed note']);
  const { rows } = await read(layout('bare_quotes: keep,'), content);
  expect(rows.map(({ note }) => note)).toEqual(['6" nail', '7" nail']);
});

test('a quote that is never closed refuses the file, from where it opens', async () => {
  const { findings, report } = await read(layout(), 'note,count\na,1\n"b,2\nc,3\n');
  expect(brief(findings)).toEqual(['3:1 malformed']);
  expect(report.broken).toBe(true);
});

test('a quote that a later cell closes by chance does not swallow the rows between', async () => {
  const { findings } = await read(layout('bare_quotes: keep,'), 'note,count\n"a,1\nb,2\n"c",3\n');
  expect(brief(findings)).toEqual(['2:1 malformed note']);
});

test('records of several types are read by position, between separators of several characters', async () => {
  const positional = `{ format: delimited, separator: '||', structure: head item* tail, records: {
    head: [{ is: H }, { name: day, type: date }],
    item: [{ is: D }, { name: note }, { name: amount, type: decimal, scale: 2 }],
    tail: [{ is: T }, { name: total, type: decimal, scale: 2, equals: sum(item.amount) }] } }`;
  const { rows, findings } = await read(positional, 'H||2026-04-03\nD||a|b||1.5\n"D"||"c||\nd"||2\nT||3.50\n');
  expect(findings).toEqual([]);
  expect(rows).toEqual([
    { _record: 'head', _line: 1, day: '2026-04-03' },
    { _record: 'item', _line: 2, note: 'a|b', amount: '1.50' },
    { _record: 'item', _line: 3, note: 'c||\nd', amount: '2.00' },
    { _record: 'tail', _line: 5, total: '3.50' },
  ]);
});

test('generated CSV reads as csv-parse reads it', async () => {
  const layouts = new Map();
  function layoutFor(separator, quote, header) {
    const fields = ['a', 'b', 'c'].map((name) => ({ name, optional: true, trim: false }));
    const source = JSON.stringify({ format: 'delimited', separator, quote, header, records: { row: fields } });
    if (!layouts.has(source)) layouts.set(source, layoutOf(source));
    return layouts.get(source);
  }
  const unit = fc.oneof(
    fc.constantFrom(...',;|~:"\'\t\r\n é¦§x1', '\r\n'),
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }),
  );
  const cell = fc.record({ text: fc.string({ unit, maxLength: 8 }), quoted: fc.boolean() });
  const file = fc.record({
    separator: fc.constantFrom(',', ';', '\t', '|', ' ', '¦', '||', '~|~'),
    quote: fc.constantFrom('"', "'"),
    lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
    header: fc.boolean(),
    ended: fc.boolean(),
    // A row of blanks is passed over by design.
    rows: fc.array(
      fc.tuple(cell, cell, cell).filter((cells) => cells.some(({ text }) => text.trim())),
      { minLength: 1 },
    ),
    piece: fc.integer({ min: 1, max: 64 }),
    batchBytes: fc.integer({ min: 1, max: 200 }),
  });
  const property = fc.asyncProperty(file, async ({ separator, quote, lineEnd, header, ended, rows, ...sizes }) => {
    const spelt = ({ text, quoted }) =>
      quoted || [...separator, quote, '\r', '\n'].some((mark) => text.includes(mark))
        ? quote + text.replaceAll(quote, quote + quote) + quote
        : text;
    const lines = [...(header ? [['a', 'b', 'c']] : []), ...rows.map((cells) => cells.map(spelt))];
    const content = lines.map((cells) => cells.join(separator)).join(lineEnd) + (ended ? lineEnd : '');
    const expected = parse(content, { delimiter: separator, quote, escape: quote, from: header ? 2 : 1 });
    const result = await read(layoutFor(separator, quote, header), content, sizes);
    expect(result.findings).toEqual([]);
    expect(result.rows.map(({ a, b, c }) => [a ?? '', b ?? '', c ?? ''])).toEqual(expected);
  });
  await fc.assert(property, { seed: 4180, numRuns: 500 });
});
