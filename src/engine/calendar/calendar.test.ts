import { Temporal } from 'temporal-polyfill';
import { expect, test } from 'vitest';
import { dayTime, workingDayKeys } from '../../contract/calendar.ts';
import { Calendar } from './calendar.ts';

const holidays = { bank: ['2027-03-26', '2027-03-29', '12-25'] };
const london = (days?) => new Calendar({ timeZone: 'Europe/London', holidays }, {}, days);
const at = (calendar, date, time) => calendar.instant(date, dayTime.parse(time)).toISOString().slice(0, 16);

test('a time that a clock change skips moves forward by the gap, and one that it repeats means the first', () => {
  expect(at(london(), '2027-03-28', '01:30')).toBe('2027-03-28T01:30');
  expect(london().describe(new Date('2027-03-28T01:30Z'))).toBe('02:30 on 2027-03-28');
  expect(at(london(), '2027-10-31', '01:30')).toBe('2027-10-31T00:30');
});

test('local times near clock changes agree with Temporal', () => {
  const changes = {
    'Europe/London': ['2027-03-28', '2027-10-31'],
    'America/Santiago': ['2027-04-04', '2027-09-05'],
    'Australia/Lord_Howe': ['2027-04-04', '2027-10-03'],
    'America/St_Johns': ['2027-03-14', '2027-11-07'],
  };
  for (const [timeZone, dates] of Object.entries(changes)) {
    const calendar = new Calendar({ timeZone: 'UTC', holidays: {} }, { timeZone });
    for (const date of dates) {
      for (let minutes = -120; minutes < 240; minutes += 15) {
        const local = Temporal.PlainDateTime.from(date).add({ minutes }).toZonedDateTime(timeZone);
        const instant = calendar.instant(date, { daysLater: 0, working: false, minutes });
        expect([instant.getTime(), calendar.dateAt(instant)]).toEqual([
          local.epochMilliseconds,
          local.toPlainDate().toString(),
        ]);
      }
    }
  }
});

test('working days step over weekends and holidays, and plain days do not', () => {
  const calendar = london({ days: workingDayKeys.days.parse('mon-fri'), holidays: ['bank', '2027-03-31'] });
  expect(at(calendar, '2027-03-25', 'next day 08:00')).toBe('2027-03-26T08:00');
  expect(at(calendar, '2027-03-25', 'next working day 08:00')).toBe('2027-03-30T07:00');
  expect(at(calendar, '2027-03-25', '2 working days later 8:00')).toBe('2027-04-01T07:00');
  expect(at(calendar, '2027-03-30', 'previous working day 24:00')).toBe('2027-03-26T00:00');
  expect(['2028-12-25', '2028-12-26'].map((date) => calendar.isWorking(date))).toEqual([false, true]);
  expect(() => london({ holidays: ['bnak'] })).toThrow(/no `holidays` named `bnak`.*bank/);
});

test('days may be spans, lists, or run over the end of the week', () => {
  expect(workingDayKeys.days.parse('sat-mon')).toEqual(['sat', 'sun', 'mon']);
  expect(workingDayKeys.days.parse(['mon-tue, thu', 'sun'])).toEqual(['mon', 'tue', 'thu', 'sun']);
});
