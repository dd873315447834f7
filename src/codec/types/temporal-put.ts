// The fast path that writes a date or a time.
import { type DateUnit, dateParts } from '../../contract/date-format.ts';
import type { Field } from '../../contract/model.ts';
import { civil, MICROS_PER_DAY } from '../../expression/calendar.ts';
import { type Code, js, nothing } from '../../expression/code.ts';
import type { Habits } from '../dialect.ts';
import { bytesAt, digitsAt } from './digits.ts';
import { fullYear } from './moment.ts';
import { formatOf, widthOf } from './temporal-code.ts';

const LONGEST = 40;
const KNOWN_DAYS = 4096;
/** Pairs of a day and its `civil` digits. A file's dates are few, and each takes seven divisions. */
const known = new Int32Array(2 * KNOWN_DAYS);

function digitsOfDay(day: number): number {
  const at = 2 * (day & (KNOWN_DAYS - 1));
  if (known[at] !== day || known[at + 1] === 0) {
    known[at] = day;
    known[at + 1] = civil(day);
  }
  return known[at + 1]!;
}

export function temporalPut(field: Field, _: Habits, width?: number): Code | undefined {
  const length = widthOf(field);
  const parts = dateParts(formatOf(field));
  const widths = new Map(
    parts.flatMap((part) => (typeof part === 'string' ? [] : [[part.unit, part.width!] as const])),
  );
  if (length === undefined || length > LONGEST || (width ?? length) !== length || field.spelling.toUtc)
    return undefined;
  if (widths.has('monthName') || widths.has('dayOfYear')) return undefined;

  const step = widths.has('fraction') ? 10 ** (6 - widths.get('fraction')!) : widths.has('second') ? 1e6 : 60e6;
  const shortYear = widths.get('year') === 2;
  const values: Partial<Record<DateUnit, Code>> = {
    year: shortYear ? js`year % 100` : js`year`,
    month: js`((date / 100) | 0) - year * 100`,
    day: js`date % 100`,
    hour: js`seconds / 3600`,
    minute: js`((seconds / 60) | 0) % 60`,
    second: js`seconds % 60`,
    fraction: js`(time - seconds * 1e6) / ${step}`,
  };
  let offset = 0;
  const puts = parts.map((part) => {
    const at = offset;
    offset += typeof part === 'string' ? part.length : part.width!;
    return typeof part === 'string' ? bytesAt(at, Buffer.from(part)) : digitsAt(at, part.width!, values[part.unit]!);
  });
  const { kind } = field.type;
  const days = kind === 'date' ? js`v` : kind === 'time' ? js`0` : js`Math.floor(v / ${MICROS_PER_DAY})`;
  const date = js`const date = ${digitsOfDay}(days | 0), year = (date / 10000) | 0;
    if (year < 1 || year > 9999 ${shortYear ? js`|| ${fullYear}(year % 100, ${field.spelling.century}) !== year` : nothing}) break fast;`;
  const time = js`const time = v - days * ${MICROS_PER_DAY}, seconds = (time / 1e6) | 0;
    if (time < 0 || time >= ${MICROS_PER_DAY} || Math.floor(time / ${step}) * ${step} !== time) break fast;`;
  return js`const days = ${days}; ${kind === 'time' ? nothing : date} ${kind === 'date' ? nothing : time}
    ${puts} o += ${length};`;
}
