import { expect, test } from 'vitest';
import { Document } from '../../contract/document.ts';
import { compileExpect, expectSchema } from '../../contract/interface/expect.ts';
import { datesFrom } from '../calendar/dates.ts';
import { Schedule } from './schedule.ts';

function scheduleOf(text) {
  const document = new Document('expect.yaml', text);
  const expectation = compileExpect(document, document.parse(expectSchema), []);
  return new Schedule({ timeZone: 'UTC', holidays: {} }, { expect: expectation });
}

test('monthly files fall due on their day, which in a short month is its last', () => {
  const due = (monthly) => {
    const schedule = scheduleOf(`{ by: 18:00, days: mon-fri, holidays: 2027-02-01, monthly: ${monthly} }`);
    return datesFrom('2027-01-01', '2027-02-28').filter((date) => schedule.isDue(date));
  };
  expect(due('[15, 30]')).toEqual(['2027-01-15', '2027-01-30', '2027-02-15', '2027-02-28']);
  expect(due('last')).toEqual(['2027-01-31', '2027-02-28']);
  expect(due('first working day')).toEqual(['2027-01-01', '2027-02-02']);
  expect(due('last working day')).toEqual(['2027-01-29', '2027-02-26']);
});

test("no day's deadline is later than its week's", () => {
  const schedule = scheduleOf('{ days: mon-sat, by: 3 days later 08:00, sat: next day 01:00, week_ends: sat }');
  const deadlines = ['2027-03-03', '2027-03-05'].map((date) => schedule.deadline(date).toISOString());
  expect(deadlines).toEqual(['2027-03-06T08:00:00.000Z', '2027-03-07T01:00:00.000Z']);
});

test('a pass looks at every deadline since the last, even where they are out of order, and at no older one', () => {
  const schedule = scheduleOf('{ by: 18:00, fri: 4 days later 08:00 }');
  expect(schedule.pressing('2020-01-01', '2027-03-08', new Date('2027-03-09T07:00Z'))).toEqual([
    '2027-03-05',
    '2027-03-08',
  ]);
});

test.each([
  ['{ by: 08:00 }', '2027-03-01T19:59', '2027-03-01'],
  ['{ by: 08:00 }', '2027-03-01T20:00', '2027-03-02'],
  ['{ by: 18:00 }', '2027-03-02T00:00', '2027-03-02'],
  ['{ by: next day 03:00 }', '2027-03-02T09:00', '2027-03-01'],
  ['{ by: 18:00, days: mon-fri }', '2027-03-07T12:00', '2027-03-05'],
  ['{ by: 18:00, days: mon-fri, from: 2 days before 00:00 }', '2027-03-07T12:00', '2027-03-09'],
])('under %s, a file with no date that comes at %s counts for %s', (text, time, date) => {
  const schedule = scheduleOf(text);
  expect(schedule.dateOf({ business_date: null, received_at: `${time}:00` })).toBe(date);
  const { opens, closes } = schedule.spanOf(date);
  expect([opens <= new Date(`${time}Z`), new Date(`${time}Z`) < closes]).toEqual([true, true]);
});
