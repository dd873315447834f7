// How contracts write days and times. src/engine/calendar turns them into dates and instants.
import * as z from 'zod';
import { parseValue, typeOf } from '../expression/value.ts';
import { count, oneOrMore } from './scalars.ts';

export const weekdays = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;
export type Weekday = (typeof weekdays)[number];

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const timeZone = z
  .string()
  .refine(isTimeZone, { error: ({ input }) => `\`${input}\` is not a time zone; write one such as Europe/London` });

const isDate = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && parseValue(text, typeOf('date')) !== undefined;

export const isoDate = z.string().refine(isDate, 'expected a real date, such as 2027-03-01');

/** Holidays that come every year are written without one. */
export const isHoliday = (text: string): boolean => isDate(text) || isDate(`2000-${text}`);

const holiday = z.string().refine(isHoliday, 'expected a real date such as 2027-03-26, or 12-25 for every year');

/** `holidays` in waybill.yaml. */
export const holidayCalendars = z
  .record(z.string().regex(/^[A-Za-z][\w-]*$/, 'expected a name that starts with a letter'), z.array(holiday))
  .default({})
  .describe('Named lists of dates, for the `holidays` of interfaces. A date such as 12-25 comes every year.');

export type HolidayCalendars = z.output<typeof holidayCalendars>;

const DAY = `(${weekdays.join('|')})`;
const SPAN = `${DAY}(-${DAY})?`;

/** A span may run over the end of the week, as `sun-thu` does. */
function daysIn(span: string): Weekday[] {
  if (span === 'daily') return [...weekdays];
  const [from, to = from] = span.split('-').map((day) => weekdays.indexOf(day as Weekday));
  return [...weekdays, ...weekdays].slice(from, to! + (to! < from! ? 8 : 1));
}

const daysOfWeek = oneOrMore(
  z.string().regex(new RegExp(`^(daily|${SPAN}(, *${SPAN})*)$`), 'expected days such as mon-sat, [mon, thu] or daily'),
).transform((texts) => texts.flatMap((text) => text.split(/, */)).flatMap(daysIn));

/** Spread these into an object's schema, and its output is a `WorkingDays`. */
export const workingDayKeys = {
  days: daysOfWeek
    .optional()
    .describe('The working days: `mon-fri`, `sun-thu`, `[mon, thu]` or `daily`, which is the default.'),
  holidays: oneOrMore(z.union([z.string().regex(/^[A-Za-z]/, 'expected a date or the name of a calendar'), holiday]))
    .optional()
    .describe('Dates that are not working days, and names of lists under `holidays` in waybill.yaml.'),
};

export interface WorkingDays {
  readonly days?: readonly Weekday[];
  /** Dates, and names of the workspace's calendars. */
  readonly holidays?: readonly string[];
}

/** A local time on a day that is counted from a business date. */
export interface DayTime {
  readonly daysLater: number;
  /** Whether only working days are counted. */
  readonly working: boolean;
  /** Since midnight. */
  readonly minutes: number;
}

const DAY_TIME =
  /^(?:same day |(next|previous) (working )?day |([1-9]\d?) (working )?days? (later|before) )?(?:([01]?\d|2[0-3]):([0-5]\d)|24:00)$/;

export const dayTime = z
  .string()
  .regex(DAY_TIME, 'expected a time such as 18:00, next day 08:00, next working day 08:00 or 2 days later 08:00')
  .transform((text): DayTime => {
    const [, step, working, days = step ? 1 : 0, workingDays, way, hours = 24, minutes = 0] = DAY_TIME.exec(text)!;
    return {
      daysLater: step === 'previous' || way === 'before' ? -days : Number(days),
      working: Boolean(working ?? workingDays),
      minutes: Number(hours) * 60 + Number(minutes),
    };
  });

/** Spread these beside the key that holds the usual time, and hand both to `timetableOf`. */
export const weekdayTimeKeys = Object.fromEntries(
  weekdays.map((day) => [day, dayTime.optional().describe('Another time for this day of the week.')]),
) as Record<Weekday, z.ZodOptional<typeof dayTime>>;

/** A time for each day of the week that a business date may fall on. */
export type Timetable = Readonly<Record<Weekday, DayTime>>;

export const timetableOf = (usual: DayTime, others: Partial<Timetable> = {}): Timetable =>
  Object.fromEntries(weekdays.map((day) => [day, others[day] ?? usual])) as Timetable;

/** An interface's own keys. */
export const calendarKeys = {
  time_zone: timeZone.optional().describe("The time zone of its days and deadlines. By default, the workspace's."),
  first: z
    .union([
      isoDate.transform((date) => ({ date, sequence: undefined })),
      z.strictObject({
        date: isoDate.optional().describe('The first business date that is owed.'),
        sequence: count.optional().describe('The number of the first file that is sent.'),
      }),
    ])
    .optional()
    .describe(
      'Where it starts: a business date, or a date and a number. By default, the day before its first pass, and 1.',
    ),
};

export interface OwnCalendar {
  readonly timeZone?: string;
  readonly first?: { readonly date?: string; readonly sequence?: number };
}
