// `expect`: how many files each business day needs, and by when.
import * as z from 'zod';
import { suggestion } from '../../finding/nearest.ts';
import {
  type DayTime,
  dayTime,
  type Timetable,
  timetableOf,
  type Weekday,
  type WorkingDays,
  weekdays,
  weekdayTimeKeys,
  workingDayKeys,
} from '../calendar.ts';
import type { Document } from '../document.ts';
import { duration, millisecondsOf } from '../duration.ts';
import { oneOrMore, positive, text } from '../scalars.ts';
import type { FileKind } from './model.ts';

const monthDay = text.refine(
  (day) => /^([1-9]|[12]\d|3[01]|last|(first|last) working day)$/.test(day),
  'expected a day from 1 to 31, last, first working day or last working day',
);

export const expectSchema = z
  .strictObject({
    by: dayTime.describe("The deadline for a business date's files."),
    ...weekdayTimeKeys,
    ...workingDayKeys,
    monthly: oneOrMore(monthDay)
      .optional()
      .describe(
        "Files are due only for these days of the month: `15`, `last`, `first working day` or `last working day`. A number is due even on a weekend or a holiday, and one past the month's end means its last day.",
      ),
    files: z
      .union([positive, z.record(z.string(), positive)])
      .default(1)
      .describe('How many files a day needs: one number, or one for each kind or value of `counted_as`. 1 unless set.'),
    at_risk: z
      .union([duration, z.literal('never')])
      .default('1 hour')
      .describe('How long before the deadline a day that is not complete is at risk.'),
    from: dayTime.optional().describe('For files with no business date: when arrivals start to count for a day.'),
    week_ends: z
      .enum(weekdays)
      .optional()
      .describe(
        "The whole week must be in by this day's deadline. No day of the week is due later, its alerts name that time too, and `status` lists the days that the week lacks.",
      ),
  })
  .describe('The files that are due for each business day.');

interface Quota {
  /** A kind, or a value of `counted_as`. Null where any file counts. */
  readonly type: string | null;
  readonly files: number;
}

export interface Expectation extends WorkingDays {
  readonly monthly?: readonly string[];
  readonly by: Timetable;
  readonly quotas: readonly Quota[];
  readonly riskMilliseconds: number;
  readonly from?: DayTime;
  readonly weekEnds?: Weekday;
}

function checkTypes(document: Document, types: readonly string[], kinds: readonly FileKind[]): void {
  if (types.length === 0) document.report(['expect', 'files'], 'expected a number, or a number for each type');
  if (kinds.length === 0 || kinds.some(({ countedAs }) => countedAs)) return;
  const names = kinds.map(({ name }) => name);
  for (const type of types.filter((each) => !names.includes(each))) {
    const hint = `${suggestion(type, names)} (to count files by a field, name it in \`counted_as\`)`;
    document.report(['expect', 'files', type], `no kind is named \`${type}\`${hint}`, 'key');
  }
}

export function compileExpect(
  document: Document,
  source: z.output<typeof expectSchema> | undefined,
  kinds: readonly FileKind[],
): Expectation | undefined {
  if (!source) return undefined;
  const { days, holidays, monthly, files, from } = source;
  for (const day of weekdays.filter((each) => source[each] && days && !days.includes(each) && !monthly))
    document.report(['expect', day], `no file is due for ${day}, which is not one of \`days\``, 'key');
  if (typeof files === 'object') checkTypes(document, Object.keys(files), kinds);
  return {
    days,
    holidays,
    monthly,
    from,
    by: timetableOf(source.by, source),
    quotas:
      typeof files === 'number'
        ? [{ type: null, files }]
        : Object.entries(files).map(([type, count]) => ({ type, files: count })),
    riskMilliseconds: source.at_risk === 'never' ? 0 : millisecondsOf(source.at_risk),
    weekEnds: source.week_ends,
  };
}
