import fc from 'fast-check';
import { expect, test } from 'vitest';
import { typeOf, valueText } from '../expression/value.ts';
import { putDate, putDecimal, putTime, putTimestamp } from './spelling.ts';

function spelt(put, ...values) {
  const out = Buffer.alloc(80, '#');
  return out.toString('latin1', 3, put(new DataView(out.buffer), 3, ...values));
}

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 5000 });
const anySize = fc.tuple(fc.maxSafeInteger(), fc.nat(16)).map(([value, cut]) => Math.trunc(value / 10 ** cut) + 0);

test('a number is spelt in its plain form at any scale', () => {
  expect([spelt(putDecimal, -5, 2), spelt(putDecimal, 0, 0), spelt(putDecimal, 1e9, 0)]).toEqual([
    '-0.05',
    '0',
    '1000000000',
  ]);
  holds(
    anySize,
    fc.nat(38),
    (units, scale) => spelt(putDecimal, units, scale) === valueText(units, typeOf('decimal', scale)),
  );
});

test('a date is spelt as Date spells it', () => {
  holds(
    fc.integer({ min: -719_162, max: 2_932_896 }),
    (day) => spelt(putDate, day) === new Date(day * 864e5).toJSON().slice(0, 10),
  );
});

test('times and timestamps are spelt in their plain form', () => {
  const time = fc
    .tuple(
      fc.maxSafeNat().map((any) => any % 864e8),
      fc.nat(6),
    )
    .map(([micros, cut]) => micros - (micros % 10 ** cut));
  holds(time, (micros) => spelt(putTime, micros) === valueText(micros, typeOf('time')));
  holds(anySize, (micros) => spelt(putTimestamp, micros) === valueText(micros, typeOf('timestamp')));
});
