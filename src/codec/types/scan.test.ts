import { expect, test } from 'vitest';
import { everyFinding, layoutOf, read } from '../../../test/support/codec.ts';
import { forSeeds } from '../../../test/support/dice.ts';
import { INVALID, spelledField } from '../../../test/support/plain-fields.ts';

function mutated(dice, text) {
  const characters = [...text];
  if (dice.oneIn(2))
    characters.splice(dice.below(characters.length + 1), dice.below(2), dice.text('0159+-.:/ A{', dice.below(2)));
  return characters.join('');
}

const FRAMINGS = {
  delimited: {
    source: (items) => ({ format: 'delimited', header: false, records: { row: [{ is: 'R' }, ...items] } }),
    row: (texts, dice) =>
      ['R', ...texts.map((text) => (text === text.trim() && dice.oneIn(3) ? `"${text}"` : text))].join(','),
    file: (rows) => rows.join('\n'),
  },
  xml: {
    source: (items) => ({ format: 'xml', records: { row: { path: 'all/row', fields: items } } }),
    row: (texts) => `<row>${texts.map((text, i) => `<f${i}>${text}</f${i}>`).join('')}</row>`,
    file: (rows) => `<all>${rows.join('\n')}</all>`,
  },
};

test.each(Object.keys(FRAMINGS))('%s values are those of a plain reading', (format) =>
  forSeeds(120, async (dice) => {
    const framing = FRAMINGS[format];
    const fields = dice.many(dice.between(1, 6), () => spelledField(dice, false, 'é€😀'));
    const items = fields.map(({ keys }, i) => ({ name: `f${i}`, optional: true, ...keys }));
    const layout = layoutOf(JSON.stringify(framing.source(items)));
    const records = dice.many(40, () => fields.map((field) => mutated(dice, field.make())));
    const content = framing.file(records.map((texts) => framing.row(texts, dice)));
    const expected = records.map((texts) => texts.map((text, i) => (text.trim() ? fields[i].read(text.trim()) : null)));

    const { rows } = await read(layout, content, { batchBytes: dice.pick([1, 1 << 20]) });
    const context = `${JSON.stringify(items)}\n${content}`;
    expect(
      rows.map((row) => items.map(({ name }) => row[name])),
      context,
    ).toEqual(expected);
    const findings = await everyFinding(layout, content, { values: false });
    expect(
      findings.map(({ line, field }) => `${line} ${field}`),
      context,
    ).toEqual(
      expected.flatMap((values, line) => values.flatMap((value, i) => (value === INVALID ? `${line + 1} f${i}` : []))),
    );
  }),
);
