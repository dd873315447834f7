import { ExpressionError } from '../expression/tree.ts';
import type { Kind } from '../expression/value.ts';

export type DateUnit = 'year' | 'month' | 'monthName' | 'day' | 'dayOfYear' | 'hour' | 'minute' | 'second' | 'fraction';

/** Literal text, or a unit. `width` is absent where the unit's length varies. */
export type DatePart = string | { readonly unit: DateUnit; readonly width?: number };

const LETTERS: Readonly<Record<string, DatePart>> = {
  yyyy: { unit: 'year', width: 4 },
  yy: { unit: 'year', width: 2 },
  MMMM: { unit: 'monthName' },
  MMM: { unit: 'monthName', width: 3 },
  MM: { unit: 'month', width: 2 },
  M: { unit: 'month' },
  DDD: { unit: 'dayOfYear', width: 3 },
  dd: { unit: 'day', width: 2 },
  d: { unit: 'day' },
  HH: { unit: 'hour', width: 2 },
  H: { unit: 'hour' },
  mm: { unit: 'minute', width: 2 },
  ss: { unit: 'second', width: 2 },
};

/** What `iso` writes, and reads fastest. */
export const ISO_FORMATS = { date: 'yyyy-MM-dd', time: 'HH:mm:ss', timestamp: "yyyy-MM-dd'T'HH:mm:ss" } as const;

function partsOf(format: string): DatePart[] {
  return [...format.matchAll(/'([^']*)'|([A-Za-z])\2*|[^A-Za-z]/g)].map((match) => {
    const [text, quoted, letter] = match;
    if (!letter) return quoted ?? text;
    if (/^S{1,6}$/.test(text)) return { unit: 'fraction', width: text.length };
    if (Object.hasOwn(LETTERS, text)) return LETTERS[text]!;
    const known = `${Object.keys(LETTERS).join(', ')} and S`;
    throw new ExpressionError(`\`${text}\` means nothing in a format, whose letters are ${known}`, match.index);
  });
}

const parsed = new Map<string, readonly DatePart[]>();

export function dateParts(format: string): readonly DatePart[] {
  if (!parsed.has(format)) parsed.set(format, partsOf(format));
  return parsed.get(format)!;
}

/** Throws an `ExpressionError` unless the format gives exactly what a value of this kind needs. */
export function checkDateFormat(format: string, kind: Kind): void {
  const units = dateParts(format).flatMap((part) => (typeof part === 'string' ? [] : [part.unit.replace('Name', '')]));
  const has = (...wanted: string[]): boolean => wanted.every((unit) => units.includes(unit));
  const date = has('year', 'month', 'day') || has('year', 'dayOfYear');
  const anyDate = units.some((unit) => /year|month|day/.test(unit));
  const anyTime = units.some((unit) => /hour|minute|second|fraction/.test(unit));
  const fits = (kind === 'time' ? !anyDate : date) && (kind === 'date' ? !anyTime : has('hour', 'minute'));
  if (fits && new Set(units).size === units.length) return;
  const example = { date: 'yyyyMMdd', time: 'HHmmss' }[kind as string] ?? 'yyyyMMddHHmm';
  throw new ExpressionError(
    `this is not the format of a ${kind}, such as ${example}; MM is the month and mm the minute`,
    0,
  );
}

export function formatWidth(format: string): number | undefined {
  const width = dateParts(format).reduce(
    (sum, part) => sum + (typeof part === 'string' ? part.length : (part.width ?? Number.NaN)),
    0,
  );
  return Number.isNaN(width) ? undefined : width;
}
