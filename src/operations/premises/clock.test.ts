import { expect, test } from 'vitest';
import { clockAt } from './clock.ts';

const at = (time) => clockAt(time, () => 'Europe/London')().toISOString();

test.each([
  ['2027-07-01T07:00:00Z', '2027-07-01T07:00:00.000Z'],
  ['2027-07-01T07:00:00.250-05:30', '2027-07-01T12:30:00.250Z'],
  ['2027-07-01T07:00+01', '2027-07-01T06:00:00.000Z'],
  ['2027-07-01T07:00', '2027-07-01T06:00:00.000Z'],
  ['2027-01-01', '2027-01-01T00:00:00.000Z'],
])('%s is %s in a London workspace', (time, instant) => {
  expect(at(time)).toBe(instant);
});

test('a skipped time moves forward by the gap, and a repeated one means the first', () => {
  expect(at('2027-03-28T01:30')).toBe('2027-03-28T01:30:00.000Z');
  expect(at('2027-10-31T01:30')).toBe('2027-10-31T00:30:00.000Z');
});

test.each(['2027-02-29T00:00Z', '01/02/2027', 'tomorrow', '2027-01-01T25:00', ''])('"%s" is refused', (time) => {
  expect(() => at(time)).toThrow('is not a real ISO time');
});
