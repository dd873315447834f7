import { expect, test } from 'vitest';
import { brief, everyFinding, layoutOf, read } from '../../../test/support/codec.ts';
import { forSeeds } from '../../../test/support/dice.ts';

const digits = (dice, count) => dice.text('0123456789', count);
const words = (dice, width) => dice.text('abc  ', dice.below(width + 1)).padEnd(width);

/** Each gives a field's keys, and a way to make its bytes. */
const FIELDS = [
  (dice, width) => [{ width, optional: true }, () => words(dice, width)],
  (dice, width) => [{ width, optional: true, align: 'right' }, () => words(dice, width)],
  (dice, width) => [{ width, sensitive: true }, () => dice.text('xyz', width)],
  (dice, width) => [{ width, type: 'integer', optional: true }, () => digits(dice, dice.below(width)).padStart(width)],
  (dice) => [{ picture: 'S9(3)V99' }, () => digits(dice, 4) + dice.pick('{AJR}')],
  (dice) => [{ type: 'date', format: 'yyMMdd', century: 2000 }, () => `270${dice.between(1, 9)}11`],
  (dice, width) => [{ width, optional: true, when: "kind = 'F'" }, (kind) => (kind === 'F' ? words(dice, width) : '')],
];

function randomType(dice, tag) {
  const count = dice.oneIn(6) ? 60 : dice.between(1, 6);
  const fields = dice.many(count, () => dice.pick(FIELDS)(dice, dice.between(1, 9)));
  const items = fields.map(([keys], at) => ({ name: `f${at}`, ...keys }));
  const line = (kind) => tag + kind + fields.map(([, make]) => make(kind)).join('');
  return { fields: [{ is: tag }, { name: 'kind', width: 1 }, ...items], line: () => line(dice.pick('FS')) };
}

const FORMED = {
  fields: [{ is: 'CC' }, { name: 'note', width: 6, optional: true }, { name: 'sum', picture: '9(4)' }],
  forms: [
    {
      pattern: '.{4}\\d+',
      fields: [
        { name: 'note', width: 2 },
        { name: 'sum', rest: true },
      ],
    },
  ],
};

const HARM = [
  (line) => line.trimEnd(),
  (line, at) => line.slice(0, at),
  (line, at, dice) => line.slice(0, at) + dice.pick('\n\r\t é#9') + line.slice(at + 1),
  (line, _, dice) => line + dice.pick([' ', '   x', '\r', '\r\r', '\n', '\n  ']),
];

// No line is swept in a layout whose reading depends on the file's name.
test('a sweep gives the rows and findings of reading line by line', () =>
  forSeeds(60, async (dice) => {
    const [a, b] = [randomType(dice, 'AA'), randomType(dice, dice.pick(['BB', 'B']))];
    const top = { format: 'fixed', extra: dice.pick(['reject', 'ignore']), structure: 'head? (a | b | c)*' };
    const layouts = ['mark', 'file.name'].map((steering) => {
      const head = [{ is: 'HH' }, { name: 'mark', width: 1 }, { name: 'more', width: 1, when: `${steering} = '!'` }];
      return layoutOf(JSON.stringify({ ...top, records: { head, a: a.fields, b: b.fields, c: FORMED } }));
    });
    const formed = () => dice.pick(['CCnote  0012', 'CCnote  0345', 'CCno7', 'CCno12345   ', 'CCno123456789']);
    const lines = dice.many(12, () => dice.many(dice.between(1, 20), dice.pick([a.line, b.line, formed]))).flat();
    const harmed = lines.map((line) => (dice.oneIn(8) ? dice.pick(HARM)(line, dice.below(line.length), dice) : line));
    const content = harmed.join(dice.pick(['\n', '\r\n'])) + dice.pick(['', '\n', '\n\x1a']);
    const batchBytes = dice.pick([300, undefined]);
    for (const look of [read, everyFinding]) {
      const swept = await look(layouts[0], content, { batchBytes });
      expect(swept).toEqual(await look(layouts[1], content, { batchBytes }));
    }
  }));

test('a type that must be told from another by trying both is not swept past it', async () => {
  const layout = `{ format: fixed, structure: (special | usual)*, records: {
    special: [{ is: AB }, { name: n, width: 1 }],
    usual: { otherwise: true, fields: [{ is: A }, { name: n, width: 2 }] } } }`;
  const { rows } = await read(layout, 'Axy\nAxy\nABz\nAxy\nAxy\n');
  expect(rows.map(({ _record }) => _record)).toEqual(['usual', 'usual', 'special', 'usual', 'usual']);
});

test('a trimmed line takes nothing from the next', async () => {
  const layout = `{ format: fixed, records: { row: [
    { name: a, width: 2 }, { name: b, width: 1, optional: true }, { name: c, width: 2, optional: true } ] } }`;
  const { rows } = await read(layout, 'ab\ncdefg\nhi\njk\n');
  expect(rows.map(({ c }) => c)).toEqual([null, 'fg', null, null]);
});

test('a line that ends in two carriage returns is quoted without them', async () => {
  const layout = `{ format: fixed, extra: ignore, records: { row: [{ name: n, picture: 9(1), check: n < 5 }] } }`;
  const lines = ['1', '2', '3', '7', '4', '1'];
  const [clean, doubled] = await Promise.all(['\n', '\r\r\n'].map((end) => read(layout, lines.join(end))));
  expect(brief(clean.findings)).toEqual(['4:1 check n']);
  expect(doubled.findings).toEqual(clean.findings);
});

test.each([{}, { align: 'right' }, { trim: true }])('text of any width loses only its padding, with %j', (keys) =>
  forSeeds(2, async (dice) => {
    const widths = dice.many(66, (at) => at + 1);
    const row = widths.map((width) => ({ name: `f${width}`, width, optional: true, ...keys }));
    const cell = (width) => (' '.repeat(dice.below(width)) + words(dice, width - dice.below(width))).padEnd(width);
    const lines = dice.many(30, () => widths.map((width) => cell(width).slice(0, width).replace('c', dice.pick('!~'))));
    const layout = JSON.stringify({ format: 'fixed', records: { row: [{ is: 'R' }, ...row] } });
    const { rows } = await read(layout, lines.map((cells) => `R${cells.join('')}\n`).join(''));
    const bare = (text) => (keys.trim ? text.trim() : keys.align ? text.trimStart() : text.trimEnd()) || null;
    expect(rows.map(({ _record, _line, ...cells }) => Object.values(cells))).toEqual(
      lines.map((cells) => cells.map(bare)),
    );
  }),
);

test.each([1, 2, 3, 4, 5, 7, 64, 65])('a stray byte is found at each place in text of %i bytes', async (width) => {
  const lines = ['\x01', '\x1f', '\x80', '\xff'].flatMap((stray) =>
    Array.from({ length: width }, (_, at) => `R${`${'a'.repeat(at)}${stray}`.padEnd(width, 'a')}\n`),
  );
  const layout = layoutOf(`{ format: fixed, records: { row: [{ is: R }, { name: it, width: ${width} }] } }`);
  const sound = `R${'a'.repeat(width)}\n`.repeat(2000);
  const findings = await everyFinding(layout, Buffer.from(sound + lines.join(''), 'latin1'));
  expect(findings.map(({ line }) => line)).toEqual(lines.map((_, at) => 2001 + at));
});

test("a field is placed and masked where its record's trimmed end would lie past the batch's memory", async () => {
  const layout = `{ format: fixed, records: { row: [
    { name: size, picture: 9(1) }, { name: lead, width: size },
    { name: card, width: 8, sensitive: true }, { name: n, picture: 9(1), check: n > 1 },
    { name: note, width: 100000, optional: true } ] } }`;
  const { findings } = await read(layout, '2ab424242421\n', { batchBytes: 100 });
  expect(brief(findings)).toEqual(['1:12 check n']);
  expect(JSON.stringify(findings)).not.toContain('4242');
});
