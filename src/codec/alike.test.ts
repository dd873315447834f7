import { expect, test } from 'vitest';
import { everyFinding, layoutOf, read } from '../../test/support/codec.ts';
import { forSeeds } from '../../test/support/dice.ts';
import { write } from '../../test/support/writing.ts';

/** Each gives a field's keys and a sound value. */
const KINDS = [
  [{}, (dice) => dice.text('abé', dice.between(1, 3))],
  [{ optional: true }, (dice) => dice.pick([null, 'x', 'y,z'])],
  [{ sensitive: true, pattern: '\\d+' }, (dice) => String(dice.below(999))],
  [{ type: 'integer', precision: 3 }, (dice) => String(dice.below(999))],
  [{ type: 'integer', precision: 3, check: 'SELF < 990' }, (dice) => String(dice.below(990))],
  [{ type: 'integer', precision: 3, equals: 'row_number()' }, () => undefined],
  [{ type: 'decimal', scale: 2, optional: true }, (dice) => dice.pick([null, `${dice.below(99)}.25`])],
  [{ type: 'date', format: 'yyyyMMdd' }, (dice) => `2027-03-1${dice.below(9)}`],
];

/** The second layout's fields share nothing, since each has a message of its own. */
function layoutsOf(dice, format, kinds) {
  const fields = kinds.map(([keys], at) => ({
    name: `f${at}`,
    ...keys,
    ...(keys.check && { check: keys.check.replace('SELF', `f${at}`) }),
    ...(format === 'fixed' && !keys.format && { width: dice.between(6, 8) }),
    ...(format === 'xml' && dice.oneIn(3) && { path: `@f${at}` }),
  }));
  const apart = fields.map((field) => ({ ...field, message: { 'not-blank': field.name } }));
  const row = (own) => ({ fields: own, ...(format === 'xml' && { path: 'rows/row' }) });
  return [fields, apart].map((own) => layoutOf(JSON.stringify({ format, records: { row: row(own) } })));
}

test.each(['fixed', 'delimited', 'xml'])('alike %s fields are written and read as if each had its own code', (format) =>
  forSeeds(3, async (dice) => {
    const kinds = dice.many(60, () => dice.pick(KINDS));
    const [shared, apart] = layoutsOf(dice, format, kinds);
    const cells = () => Object.fromEntries(kinds.map(([, make], at) => [`f${at}`, make(dice)]));
    const rows = dice.many(8, cells);
    const { text, findings } = await write(shared, rows);
    expect([text, findings]).toEqual([(await write(apart, rows)).text, []]);
    const { rows: back } = await read(shared, text);
    expect(back.map((row) => kinds.map((_, at) => row[`f${at}`] ?? null))).toEqual(
      rows.map((row, n) => Object.values(row).map((value) => (value === undefined ? String(n + 1) : value))),
    );

    const spoilt = (value) => (dice.oneIn(10) ? dice.pick([undefined, '', '995', 'x', 'rather long']) : value);
    const bad = rows.map((row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [key, spoilt(value)])));
    expect((await write(shared, bad)).findings).toEqual((await write(apart, bad)).findings);

    const damaged = text.replace(/(?<!f\d*)\d\d\d/g, (digits) => dice.pick([digits, digits, '995', '1x1']));
    for (const values of [true, false]) {
      const found = await everyFinding(shared, damaged, { values });
      expect(found).not.toEqual([]);
      expect(found).toEqual(await everyFinding(apart, damaged, { values }));
    }
  }),
);
