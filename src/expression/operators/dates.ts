import { civil, dayOf, dayOfYear, MICROS_PER_DAY, ordinalDay, yearOf } from '../calendar.ts';
import { type Code, js } from '../code.ts';
import { add, type Exact, multiply } from '../exact.ts';
import { type Operator, type Operators, signature } from '../operator.ts';
import { dayOfTimestamp, timeOfTimestamp, timestampOf } from '../value.ts';

const FIRST_STAMP = timestampOf(dayOf(1, 1, 1)!, 0);
const LAST_STAMP = timestampOf(dayOf(9999, 12, 31)!, MICROS_PER_DAY - 1);

function addMinutes(stamp: Exact, minutes: Exact): Exact | null {
  const moved = add(stamp, multiply(minutes, 60_000_000));
  // Any stamp that fits a number is in range, and comparing one with a bigint is slow.
  return typeof moved === 'number' || (moved >= FIRST_STAMP && moved <= LAST_STAMP) ? moved : null;
}

// PostgreSQL works out constant parts before it looks at `case`, so an argument is clamped as well as tested.
const clamped = (sql: string, low: number | string, high: number | string): string =>
  `cast(least(greatest(${sql}, ${low}), ${high}) as integer)`;

export function shiftedDateSql(date: string, days: string): string {
  const [low, high] = [`(date '0001-01-01' - ${date})`, `(date '9999-12-31' - ${date})`];
  return `case when ${days} between ${low} and ${high} then ${date} + ${clamped(days, low, high)} end`;
}

const extracted = (unit: string, date: string): string => `cast(extract(${unit} from ${date}) as integer)`;

/** The nth day from the first of a month, if it is still in that month or year. */
function nthDaySql(year: string, month: string, nth: string, within: 'month' | 'year'): string {
  const date = `(make_date(${clamped(year, 1, 9999)}, ${clamped(month, 1, 12)}, 1) + ${clamped(nth, 1, 367)} - 1)`;
  const same = `${extracted('year', date)} = ${year}${within === 'month' ? ` and ${extracted('month', date)} = ${month}` : ''}`;
  return `case when ${year} <= 9999 and ${nth} >= 1 and ${same} then ${date} end`;
}

const part = (unit: string, code: (day: Code) => Code): Operator => ({
  takes: 'a date',
  type: signature(['date'], 'integer'),
  js: ([day]) => code(day!),
  sql: ([date]) => extracted(unit, date!),
});

export const dates: Operators = {
  year: part('year', (day) => js`${yearOf}(${day})`),
  month: part('month', (day) => js`((${civil}(${day}) / 100) | 0) % 100`),
  day: part('day', (day) => js`${civil}(${day}) % 100`),
  day_of_year: part('doy', (day) => js`${dayOfYear}(${day})`),
  day_of_week: part('isodow', (day) => js`((${day} % 7) + 10) % 7 + 1`),
  make_date: {
    takes: 'a year, a month and a day',
    type: signature(['integer', 'integer', 'integer'], 'date'),
    js: ([year, month, day]) => js`${dayOf}(Number(${year}), Number(${month}), Number(${day}))`,
    sql: ([year, month, day]) => nthDaySql(year!, month!, day!, 'month'),
  },
  ordinal_date: {
    takes: 'a year and a day of that year',
    type: signature(['integer', 'integer'], 'date'),
    js: ([year, nth]) => js`${ordinalDay}(Number(${year}), Number(${nth}))`,
    sql: ([year, nth]) => nthDaySql(year!, '1', nth!, 'year'),
  },
  add_minutes: {
    takes: 'a timestamp and a number of minutes',
    type: signature(['timestamp', 'integer'], 'timestamp'),
    js: ([stamp, minutes]) => js`${addMinutes}(${stamp}, ${minutes})`,
    sql([stamp, minutes]) {
      const moved = `(${stamp} + ${clamped(minutes!, -2_000_000_000, 2_000_000_000)} * interval '1 minute')`;
      const range = "between timestamp '0001-01-01 00:00:00' and timestamp '9999-12-31 23:59:59.999999'";
      return `case when abs(${minutes}) <= 2000000000 and ${moved} ${range} then ${moved} end`;
    },
  },
  'cast to date': {
    takes: 'a timestamp',
    type: signature(['timestamp'], 'date'),
    js: ([stamp]) => js`${dayOfTimestamp}(${stamp})`,
    sql: ([stamp]) => `cast(${stamp} as date)`,
  },
  'cast to time': {
    takes: 'a timestamp',
    type: signature(['timestamp'], 'time'),
    js: ([stamp]) => js`${timeOfTimestamp}(${stamp})`,
    sql: ([stamp]) => `cast(${stamp} as time)`,
  },
};
