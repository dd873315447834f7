import { type DateUnit, dateParts } from '../../contract/date-format.ts';
import type { Field } from '../../contract/model.ts';
import { civil, MICROS_PER_DAY } from '../../expression/calendar.ts';
import { type Code, js } from '../../expression/code.ts';
import type { Habits } from '../dialect.ts';
import { putDigits } from './number-put.ts';
import { formatOf, widthOf } from './temporal-code.ts';

export function temporalPut(field: Field, _: Habits, width?: number): Code | undefined {
  const length = widthOf(field);
  const parts = dateParts(formatOf(field));
  const units = parts.filter((part) => typeof part !== 'string');
  const unusual = units.some(
    ({ unit, width: digits }) => unit === 'monthName' || unit === 'dayOfYear' || (unit === 'year' && digits === 2),
  );
  if (length === undefined || (width ?? length) !== length || unusual || field.spelling.toUtc) return undefined;

  const digits = units.find(({ unit }) => unit === 'fraction')?.width;
  const step = digits ? 10 ** (6 - digits) : units.some(({ unit }) => unit === 'second') ? 1e6 : 60e6;
  const values: Partial<Record<DateUnit, Code>> = {
    year: js`(date / 10000) | 0`,
    month: js`(date / 100) | 0`,
    day: js`date`,
    hour: js`(seconds / 3600) | 0`,
    minute: js`((seconds / 60) | 0) % 60`,
    second: js`seconds % 60`,
    fraction: js`(time - seconds * 1e6) / ${step}`,
  };
  const { kind } = field.type;
  const day = kind === 'date' ? js`v` : kind === 'time' ? js`0` : js`Math.floor(v / ${MICROS_PER_DAY})`;
  const puts = parts.map((part) =>
    typeof part === 'string'
      ? js`${[...Buffer.from(part)].map((byte) => js`out[o++] = ${byte};`)}`
      : js`${putDigits}(out, o += ${part.width}, ${part.width}, ${values[part.unit]});`,
  );
  return js`const days = ${day}, time = ${kind === 'date' ? js`0` : js`v - days * ${MICROS_PER_DAY}`};
    if (time < 0 || time >= ${MICROS_PER_DAY} || Math.floor(time / ${step}) * ${step} !== time) break fast;
    const date = ${kind === 'time' ? js`0` : js`${civil}(days)`}, seconds = (time / 1e6) | 0;
    ${puts}`;
}
