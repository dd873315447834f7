import { expect, test } from 'vitest';
import { read } from '../../../test/support/codec.ts';
import { forSeeds } from '../../../test/support/dice.ts';
import { bySaxes, documentOf, foolsSaxes, layout, NOISE } from '../../../test/support/plain-xml.ts';

async function agrees(dice, document) {
  const sizes = { piece: dice.pick([7, 1 << 20]), batchBytes: dice.pick([1, 50, 1 << 20]) };
  const { rows, report } = await read(layout, document, sizes);
  const ours = report.errors ? undefined : rows.map(({ _record, _line, ...row }) => row);
  expect(ours, `${JSON.stringify(document.slice(0, 2000))} ${report.findings[0]?.message}`).toEqual(bySaxes(document));
}

test('long documents give the text and attributes that saxes gives, wherever their bytes are cut', () =>
  forSeeds(6, (dice) => agrees(dice, documentOf(dice, 600))));

test('a mutated document is well-formed exactly when saxes says so', () =>
  forSeeds(1200, (dice) => {
    const characters = [...documentOf(dice, dice.between(1, 3))];
    for (let left = dice.below(3); left > 0; left--)
      characters.splice(dice.below(characters.length), dice.pick([0, 0, 1, 3]), dice.oneIn(3) ? '' : dice.pick(NOISE));
    const document = characters.join('');
    return foolsSaxes(document) ? undefined : agrees(dice, document);
  }));
