import { expect, test } from 'vitest';
import { everyFinding, read } from '../../../test/support/codec.ts';
import { forSeeds } from '../../../test/support/dice.ts';
import { randomFile } from '../../../test/support/plain-records.ts';

async function agrees(dice, count) {
  const { layout, content, expected, items } = randomFile(dice, count);
  const sizes = () => ({ piece: dice.pick([61, 4096, 1 << 20]), batchBytes: dice.pick([1, 300, 1 << 20]) });
  const { rows } = await read(layout, content, sizes());
  const context = count < 20 ? JSON.stringify(items) : undefined;
  expect(rows, context).toEqual(expected.map(({ row }, i) => ({ _record: 'row', _line: i + 1, ...row })));

  for (const values of [true, false]) {
    const findings = await everyFinding(layout, content, { values, ...sizes() });
    for (const [i, { faulty }] of expected.entries()) {
      const own = findings.filter(({ line }) => line === i + 1);
      // Several faults that one shift would explain are told as one.
      if (faulty.length > 1 && own.length === 1 && /out of step/.test(own[0].message)) continue;
      expect(own.map(({ field }) => field).sort(), context).toEqual(faulty.toSorted());
    }
  }
}

test('compiled readers give the values and the faulty fields of a plain reading', () =>
  forSeeds(150, (dice) => agrees(dice, dice.between(1, 8))));

test('so do the readers of records with 200 fields', () => forSeeds(4, (dice) => agrees(dice, 200)));
