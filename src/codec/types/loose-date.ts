// Dates and times as people and spreadsheets write them.
import type { Field } from '../../contract/model.ts';
import type { Habits } from '../dialect.ts';
import { Fault, type Reading } from './field-type.ts';
import { badMoment, fullYear, type Moment, momentValue, monthNamed } from './moment.ts';

const CLOCK = /(?:^|T|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:\s?([ap])\.?m\.?)?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +/i;
const YEAR_FIRST = /^(?<year>\d{4})(?:([-/. ])(?<month>\d\d?|[a-z]+)\2(?<day>\d\d?)|(?<packed>\d{4}))$/i;
const DAY_THEN_NAME = /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(?<month>[a-z]+)\.?,?[-/ ]?(?<year>\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^(?<month>[a-z]+)\.?[-/ ](?<day>\d\d?)(?:st|nd|rd|th)?,?[-/ ](?<year>\d{4}|\d\d)$/i;
const YEAR_LAST = /^(?<first>\d\d?)([-/. ])(?<second>\d\d?)\2(?<year>\d{4}|\d\d)(?!\d)/;

/** The order that a date such as 31/12/2026 shows by itself. */
export function orderShown(text: string): Habits['dateOrder'] {
  const { first, second, year = '' } = YEAR_LAST.exec(text.replace(WEEKDAY, ''))?.groups ?? {};
  if (year.length < 4 || Math.max(Number(first), Number(second)) > 31 || Number(first) > 12 === Number(second) > 12)
    return undefined;
  return Number(first) > 12 ? 'day-first' : 'month-first';
}

function dateOf(text: string, field: Field, habits: Habits): Moment | Fault {
  const { kind } = field.type;
  const numeric = YEAR_LAST.exec(text);
  let parts = (YEAR_FIRST.exec(text) ?? DAY_THEN_NAME.exec(text) ?? NAME_THEN_DAY.exec(text))?.groups;
  if (numeric?.[0] === text) {
    const { first = '', second = '', year = '' } = numeric.groups!;
    const order =
      habits.dateOrder ??
      orderShown(text) ??
      (Number(first) === Number(second) && year.length === 4 ? 'day-first' : undefined);
    if (!order && Number(first) > 12 && Number(second) > 12) return badMoment(kind, 'there is no such day');
    if (!order)
      return new Fault(
        'ambiguous',
        'the day or the month may come first; set `date_order: day-first` or `date_order: month-first` in the layout',
      );
    if ((orderShown(text) ?? order) !== order)
      return badMoment(kind, `dates in this file are ${order}; see \`date_order\``);
    parts = order === 'day-first' ? { day: first, month: second, year } : { month: first, day: second, year };
  }
  if (!parts)
    return badMoment(
      kind,
      /^\d{5}(\.\d+)?$/.test(text)
        ? "it looks like a spreadsheet's serial number; format the column as a date"
        : undefined,
    );
  const { year = '', packed = '', month = packed.slice(0, 2), day = packed.slice(2) } = parts;
  const { century, format } = field.spelling;
  if (year.length === 2 && century === undefined && !/(?<!y)yy(?!y)/.test(format)) {
    return new Fault(
      'ambiguous',
      `the year may be 19${year} or 20${year}; save it with four digits, or set \`century\` on the field`,
    );
  }
  return {
    year: year.length === 2 ? fullYear(Number(year), century) : Number(year),
    month: Number(month) || monthNamed(month),
    day: Number(day),
  };
}

export function looseMoment(text: string, field: Field, habits: Habits): Reading {
  const { kind } = field.type;
  const [clock = '', hour = '0', minute = '0', second = '0', fraction, half] = CLOCK.exec(text) ?? [];
  if (half && (Number(hour) > 12 || Number(hour) < 1)) return badMoment(kind);
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hour);
  const time = { hour: hours, minute: Number(minute), second: Number(second), fraction };
  if (kind === 'time') return clock === text ? momentValue(time, kind) : badMoment(kind);
  const date = dateOf(text.slice(0, text.length - clock.length).replace(WEEKDAY, ''), field, habits);
  return date instanceof Fault ? date : momentValue({ ...date, ...time }, kind);
}
