// Days, times and durations in words.
import { type DayTime, type Timetable, type WorkingDays, weekdays } from '../../contract/calendar.ts';
import { counted } from '../../finding/quantity.ts';

const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1000],
  ['millisecond', 1],
] as const;

export const dayName = (day: (typeof weekdays)[number]): string => DAYS[weekdays.indexOf(day)]!;

export function durationWords(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, each]) => milliseconds % each === 0 && (milliseconds > 0 || each === 1000))!;
  return counted(milliseconds / size, unit);
}

function timeWords({ daysLater, working, minutes }: DayTime): string {
  const clock = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
  const day = working ? 'working day' : 'day';
  if (daysLater === 0) return `${clock} on the business date`;
  return Math.abs(daysLater) === 1
    ? `${clock} on the ${daysLater > 0 ? 'next' : 'previous'} ${day}`
    : `${clock}, ${counted(Math.abs(daysLater), day)} ${daysLater > 0 ? 'later' : 'before'}`;
}

export function timetableWords(timetable: Timetable, days: WorkingDays['days'] = weekdays): string {
  const times = days.map((day) => timeWords(timetable[day]));
  const share = (time: string): number => times.filter((other) => other === time).length;
  const usual = times.toSorted((a, b) => share(b) - share(a))[0]!;
  return [usual, ...days.flatMap((day, i) => (times[i] === usual ? [] : `For a ${dayName(day)}, ${times[i]}`))].join(
    '. ',
  );
}
