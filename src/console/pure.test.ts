import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ticksOver } from './charts/scale.ts';
import { segmentsOf } from './inspector/stretches.ts';
import { grouped } from './text/numbers.ts';
import { minutesInto } from './text/times.ts';
import { verdictOf } from './today/verdict.ts';

test('grouping keeps every digit of an amount, and leaves a code alone', () => {
  expect(['-9007199254740993.10', '999.12345', '004925', '20270301x'].map(grouped)).toEqual([
    '-9,007,199,254,740,993.10',
    '999.12345',
    '004925',
    '20270301x',
  ]);
});

test("an arrival is placed by the workspace's clock, on the night that it changes too", () => {
  expect(minutesInto('2027-03-27', '2027-03-28T07:00:00Z', 'Europe/London')).toBe(32 * 60);
  expect(minutesInto('2027-03-02', '2027-03-02T04:30:00Z', 'America/New_York')).toBe(-30);
});

test('a record is drawn whole and once, with just its marked characters marked, whatever overlaps', () => {
  const stretches = fc.array(fc.record({ from: fc.nat(14), width: fc.nat(6) }), { maxLength: 5 });
  fc.assert(
    fc.property(fc.string({ maxLength: 12 }), stretches, stretches, (text, fields, marks) => {
      const segments = segmentsOf(text, fields, marks);
      const drawn = segments.flatMap(({ pieces }) =>
        pieces.flatMap((one) => [...one.text].map((c) => [c, one.marked])),
      );
      const isMarked = (at) => marks.some(({ from, width }) => from <= at && at < from + width);
      expect(drawn).toEqual([...text].map((character, at) => [character, isMarked(at)]));
      expect(segments.filter(({ field }) => field)).toHaveLength(fields.length);
    }),
    { seed: 7 },
  );
});

test.each([
  [0, 0],
  [0, 15_000_000],
  [-820.5, 130],
])("a chart's axis holds %d to %d in a few steps", (low, high) => {
  const ticks = ticksOver(low, high);
  expect([ticks[0] <= low, ticks.at(-1) >= high, ticks.length > 1 && ticks.length < 8]).toEqual([true, true, true]);
});

test('the day is good only when nothing is failing, open, paused or still to come', () => {
  const tone = (states, more = {}) =>
    verdictOf({ interfaces: states.map((state) => ({ interface: state, state })), broken: [], open_alerts: 0, ...more })
      .tone;
  expect(tone(['done', 'nothing-expected'])).toBe('good');
  expect(
    ['rejected', 'missing', 'held', 'at-risk', 'due', 'paused', 'settled'].map((one) => tone(['done', one])),
  ).toEqual(['bad', 'bad', 'warn', 'warn', 'wait', 'quiet', 'quiet']);
  expect([tone(['done'], { open_alerts: 1 }), tone(['done'], { broken: [{ interface: 'orders' }] })]).toEqual([
    'warn',
    'bad',
  ]);
});
