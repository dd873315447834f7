import { type DatePart, type DateUnit, dateParts, ISO_FORMATS } from '../../contract/date-format.ts';
import type { Field } from '../../contract/model.ts';
import { civil, dayOfYear } from '../../expression/calendar.ts';
import type { Exact } from '../../expression/exact.ts';
import { dayOfTimestamp, timeOfTimestamp, timestampOf, valueText } from '../../expression/value.ts';
import type { Habits } from '../dialect.ts';
import { Fault, type FieldCodec, type Reading } from './field-type.ts';
import { looseMoment } from './loose-date.ts';
import { badMoment, fullYear, MONTHS, type Moment, momentValue, monthNamed, USUAL_CENTURY } from './moment.ts';
import { temporalScan, temporalWindow } from './temporal-code.ts';
import { temporalPut } from './temporal-put.ts';

const DATE = '(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d)';
const TIME = '(?<hour>\\d\\d):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:\\.(?<fraction>\\d+))?)?';
const ZONE = '(?<zone>Z|[+-](?:0\\d|1[0-4]):?[0-5]\\d)?';
const ISO = { date: `${DATE}${ZONE}`, time: TIME, timestamp: `${DATE}[T ]${TIME}${ZONE}` };
const EXAMPLE = timestampOf(20_818, 86_340e6);

type Temporal = keyof typeof ISO;

const patterns = new Map<string, RegExp>();

export function partPattern(part: DatePart): string {
  if (typeof part === 'string') return part.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  return part.unit === 'monthName' ? `[A-Za-z]{${part.width ?? '3,9'}}` : `\\d{${part.width ?? '1,2'}}`;
}

function patternOf({ type, spelling: { format } }: Field): RegExp {
  const key = format === 'iso' ? type.kind : format;
  if (!patterns.has(key)) {
    const named = (part: DatePart): string =>
      typeof part === 'string' ? partPattern(part) : `(?<${part.unit}>${partPattern(part)})`;
    patterns.set(
      key,
      new RegExp(`^${format === 'iso' ? ISO[type.kind as Temporal] : dateParts(format).map(named).join('')}$`),
    );
  }
  return patterns.get(key)!;
}

function declared(text: string, field: Field): Reading | undefined {
  const { kind } = field.type;
  const parts = patternOf(field).exec(text)?.groups;
  if (!parts) return undefined;
  const { year = '', monthName, fraction, zone } = parts;
  if (zone && !field.spelling.toUtc)
    return badMoment(kind, 'it has an offset from UTC; set `offset: utc` on the field to read that');
  if (field.cut && /[1-9]/.test(fraction?.slice(6) ?? '')) return new Fault('cut');
  const moment: Moment = {
    fraction,
    year: year.length === 2 ? fullYear(Number(year), field.spelling.century) : Number(year),
  };
  for (const unit of ['month', 'day', 'dayOfYear', 'hour', 'minute', 'second'] as const)
    if (parts[unit]) moment[unit] = Number(parts[unit]);
  if (monthName) moment.month = monthNamed(monthName);
  if (zone && zone !== 'Z')
    moment.offset = (zone[0] === '-' ? -1 : 1) * (Number(zone.slice(1, 3)) * 60 + Number(zone.slice(-2)));
  return momentValue(moment, kind);
}

/** A format such as dd/MM/yyyy also settles 3/4/2026. */
function withOwnOrder(habits: Habits, { spelling: { format } }: Field): Habits {
  const [first] = /^d+\W+M|^M+\W+d/.exec(format) ?? [];
  return first && !/MMM/.test(format)
    ? { ...habits, dateOrder: first[0] === 'd' ? 'day-first' : 'month-first' }
    : habits;
}

function read(text: string, field: Field, habits: Habits): Reading {
  const other = (): Reading =>
    habits.loose && text.length < 80
      ? looseMoment(text, field, withOwnOrder(habits, field))
      : badMoment(field.type.kind);
  return declared(text, field) ?? other();
}

function spell(value: Exact, field: Field): string | Fault {
  const { type, spelling } = field;
  if (spelling.format === 'iso')
    return valueText(value, type) + (spelling.toUtc && type.kind === 'timestamp' ? 'Z' : '');
  const day = type.kind === 'timestamp' ? dayOfTimestamp(value) : type.kind === 'date' ? Number(value) : 0;
  const time = type.kind === 'timestamp' ? timeOfTimestamp(value) : type.kind === 'time' ? Number(value) : 0;
  const [date, seconds] = [civil(day), Math.floor(time / 1e6)];
  const units: Record<DateUnit, number> = {
    year: date / 10_000,
    month: (date / 100) % 100,
    monthName: (date / 100) % 100,
    day: date % 100,
    dayOfYear: dayOfYear(day),
    hour: seconds / 3600,
    minute: (seconds / 60) % 60,
    second: seconds % 60,
    fraction: time % 1e6,
  };
  const text = dateParts(spelling.format).map((part) => {
    if (typeof part === 'string') return part;
    const number = Math.floor(units[part.unit]);
    if (part.unit === 'monthName')
      return part.width ? MONTHS[number - 1]!.slice(0, 3).toUpperCase() : MONTHS[number - 1];
    if (part.unit === 'fraction') return String(number).padStart(6, '0').slice(0, part.width);
    return part.width ? String(number).padStart(part.width, '0').slice(-part.width) : number;
  });
  if (declared(text.join(''), field) === value) return text.join('');
  const from = spelling.century ?? USUAL_CENTURY;
  const years = /(?<!y)yy(?!y)/.test(spelling.format) ? `, whose years run from ${from} to ${from + 99}` : '';
  return new Fault('overflow', `part of it would be lost in the format ${spelling.format}${years}`);
}

function expected(field: Field): string {
  const { kind } = field.type;
  const { format } = field.spelling;
  const example = spell(
    { date: dayOfTimestamp(EXAMPLE), time: timeOfTimestamp(EXAMPLE), timestamp: EXAMPLE }[kind as Temporal],
    field,
  );
  return `a ${kind} as ${format === 'iso' ? ISO_FORMATS[kind as Temporal].replaceAll("'", '') : format}${typeof example === 'string' ? `, such as ${example}` : ''}`;
}

export const temporalCodec: FieldCodec = {
  read,
  spell,
  expected,
  window: temporalWindow,
  scan: temporalScan,
  put: temporalPut,
};
