// Whether a day is far from its usual size.
import { addDays } from '../calendar/dates.ts';
import type { Progress } from './progress.ts';

export const WEEKS_COMPARED = 8;
const FEWEST_DAYS = 3;
/** Between a handful of records and a few more, a ratio says nothing. */
const SMALLEST_GAP = 10;

/** The median number of records on the same day of the week, where enough of those were complete. */
export function usualRecords(date: string, days: ReadonlyMap<string, Progress>): number | null {
  const sizes = Array.from({ length: WEEKS_COMPARED }, (_, weeks) => days.get(addDays(date, -7 * (weeks + 1))))
    .flatMap((day) => (day?.complete ? day.records : []))
    .sort((a, b) => a - b);
  return sizes.length < FEWEST_DAYS ? null : sizes[Math.floor(sizes.length / 2)]!;
}

export function unusualSize(records: number, usual: number | null): 'small' | 'large' | null {
  if (usual === null || Math.abs(records - usual) < SMALLEST_GAP) return null;
  if (records * 2 < usual) return 'small';
  return records > usual * 2 ? 'large' : null;
}
