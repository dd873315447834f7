// When an interface's files are due.

import { type WorkingDays, weekdays } from '../../contract/calendar.ts';
import type { Interface } from '../../contract/interface/model.ts';
import { code, type Fact, type Inline, series } from './page.ts';
import { dayName, timetableWords } from './times.ts';
import type { Surroundings } from './transport.ts';

function daysFacts({ days = weekdays, holidays = [] }: WorkingDays, around: Surroundings): Fact[] {
  const places = days.map((day) => weekdays.indexOf(day));
  const isRun = days.length > 2 && places.every((place, i) => place === (places[0]! + i) % 7);
  const named = isRun ? `${dayName(days[0]!)} to ${dayName(days.at(-1)!)}` : series(days.map(dayName), ' and ');
  const dates = holidays.flatMap((holiday) => around.holidays[holiday] ?? holiday);
  return [
    ['Business days', days.length === 7 ? 'Every day' : named],
    ['Holidays', dates.length > 0 && dates.join(', ')],
  ];
}

export function scheduleFacts({ expect, send, timeZone }: Interface, around: Surroundings): Fact[] {
  const daily = send?.daily;
  const quotas = expect?.quotas.map(({ type, files }): Inline[] =>
    type === null ? [String(files)] : [`${files} of `, code(type)],
  );
  const days = expect ?? daily;
  return [
    ...(days ? daysFacts(days, around) : []),
    ['Days of the month', expect?.monthly?.join(', ')],
    ['Sent', send && (daily ? `At ${timetableWords(daily.at, daily.days)}` : 'As changes happen')],
    ['Files for each day', quotas && series(quotas, ' and ')],
    ['Deadline', expect && timetableWords(expect.by, expect.days)],
    [
      'End of the week',
      expect?.weekEnds && `All of a week's files are due by the deadline for its ${dayName(expect.weekEnds)}`,
    ],
    ['A missed deadline', expect && 'Raises an alert. A late file is still taken.'],
    ['Time zone', days && (timeZone ?? around.time_zone)],
  ];
}
