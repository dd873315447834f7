import * as z from 'zod';

const MILLISECONDS: Readonly<Record<string, number>> = {
  millisecond: 1,
  second: 1000,
  minute: 60_000,
  hour: 3_600_000,
  day: 86_400_000,
  week: 604_800_000,
  year: 31_622_400_000,
};

const spelling = new RegExp(`^(\\d{1,9}) (${Object.keys(MILLISECONDS).join('|')})s?$`);

/** A length of time, as contracts write it. A year is 366 days, so that nothing kept for one goes early. */
export const duration = z.string().regex(spelling, 'expected a time such as 30 seconds or 6 hours');

export function millisecondsOf(text: string): number {
  const [, count, unit] = spelling.exec(text)!;
  return Number(count) * MILLISECONDS[unit!]!;
}
