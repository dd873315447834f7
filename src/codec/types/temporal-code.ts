// The fast paths of dates and times, for formats in which every part has a constant width.
import { type DateUnit, dateParts, formatWidth, ISO_FORMATS } from '../../contract/date-format.ts';
import type { Field } from '../../contract/model.ts';
import { MICROS_PER_DAY, ordinalDay } from '../../expression/calendar.ts';
import { type Code, js, nothing } from '../../expression/code.ts';
import type { Setting } from './field-type.ts';
import { fullYear, MONTHS } from './moment.ts';
import { digitRun, holds, twoDigits } from './pairs.ts';
import { quickDay } from './quick-day.ts';

const NAMES: Record<DateUnit, Code> = {
  year: js`year`,
  month: js`month`,
  monthName: js`month`,
  day: js`day`,
  dayOfYear: js`nth`,
  hour: js`hour`,
  minute: js`minute`,
  second: js`second`,
  fraction: js`fraction`,
};
const LARGEST: Partial<Record<DateUnit, number>> = { hour: 23, minute: 59, second: 59 };
/** Days either side of 1970 within which a timestamp's microseconds are exact in a number. */
const SAFE_DAYS = 104_000;

const MONTH_KEYS = MONTHS.map((month) => Buffer.from(month.toLowerCase()).readUIntBE(0, 3));

function monthAt(b: Buffer, at: number): number {
  return MONTH_KEYS.indexOf((b[at]! << 16) | (b[at + 1]! << 8) | b[at + 2]! | 0x202020) + 1;
}

export function formatOf({ type, spelling }: Field): string {
  return spelling.format === 'iso' ? ISO_FORMATS[type.kind as keyof typeof ISO_FORMATS] : spelling.format;
}

/** Absent for a format that the fast paths do not take. */
export function widthOf(field: Field): number | undefined {
  return /^[ -~]*$/.test(formatOf(field)) ? formatWidth(formatOf(field)) : undefined;
}

function parse(field: Field, from: Code, { charset, kept }: Setting): Code | undefined {
  const steps: Code[] = [];
  const widths: Partial<Record<DateUnit, number>> = {};
  let at = 0;
  for (const part of dateParts(formatOf(field))) {
    if (typeof part === 'string') {
      steps.push(js`if (!${holds(from, at, charset.encode(part)!)}) break fast;`);
      at += part.length;
      continue;
    }
    const { unit, width = 0 } = part;
    const name = NAMES[unit];
    if (unit === 'monthName') {
      if (charset.family === 'ebcdic') return undefined;
      steps.push(js`const month = ${monthAt}(b, ${from} + ${at});`);
    } else if (width === 2) {
      steps.push(
        js`const ${name} = ${twoDigits(from, at, charset)}; if (${name} > ${LARGEST[unit] ?? 99}) break fast;`,
      );
    } else {
      const run = digitRun(name, from, at, width, charset);
      steps.push(js`${run.load} if (${run.shape} !== ${2 ** width - 1}) break fast; const ${name} = ${run.value};`);
    }
    widths[unit] = width;
    at += width;
  }
  const year = widths.year === 2 ? js`${fullYear}(year, ${field.spelling.century})` : js`year`;
  const date = js`const date = ${widths.dayOfYear ? js`${ordinalDay}(${year}, nth)` : js`${quickDay}(${year}, month, day)`}; if (date === null) break fast;`;
  const fraction = widths.fraction ? js`+ fraction * ${10 ** (6 - widths.fraction)}` : nothing;
  const time = js`((hour * 60 + minute) * 60 ${widths.second ? js`+ second` : nothing}) * 1e6 ${fraction}`;
  if (field.type.kind === 'time') return js`${steps} ${kept ? js`v = ${time};` : nothing}`;
  if (field.type.kind === 'date') return js`${steps} ${date} v = date;`;
  return js`${steps} ${date} if (Math.abs(date) > ${SAFE_DAYS}) break fast; v = date * ${MICROS_PER_DAY} + ${time};`;
}

export function temporalWindow(field: Field, width: number, setting: Setting): Code | undefined {
  return widthOf(field) === width ? parse(field, js`p`, setting) : undefined;
}

export function temporalScan(field: Field, setting: Setting, limit?: Code): Code | undefined {
  const width = widthOf(field);
  const code = width !== undefined && width <= 32 ? parse(field, js`q`, setting) : undefined;
  const zulu =
    field.spelling.toUtc &&
    field.spelling.format === 'iso' &&
    field.type.kind === 'timestamp' &&
    setting.charset.family !== 'ebcdic';
  return (
    code &&
    js`${code} q += ${width}; ${zulu ? js`if (b[q] === 90) q++;` : nothing} ${limit ? js`if (q > ${limit}) break fast;` : nothing}`
  );
}
