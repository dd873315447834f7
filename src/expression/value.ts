import { civil, dayOf, MICROS_PER_DAY } from './calendar.ts';
import { add, decimalText, divide, type Exact, multiply, parseDecimal } from './exact.ts';

export type Kind = 'text' | 'integer' | 'decimal' | 'date' | 'time' | 'timestamp' | 'flag';

export interface ValueType {
  /** `null` is the type of the bare literal, which fits anywhere. */
  readonly kind: Kind | 'null';
  /** Digits after the point; 0 for everything but a decimal. */
  readonly scale: number;
}

/**
 * Text is a string and a flag a boolean. The rest are `Exact`: a decimal counts its smallest unit,
 * a date days since 1970, a time microseconds since midnight, and a timestamp microseconds since 1970.
 */
export type Value = string | boolean | Exact | null;

export const typeOf = (kind: ValueType['kind'], scale = 0): ValueType => ({ kind, scale });
export const TEXT = typeOf('text');
export const INTEGER = typeOf('integer');
export const FLAG = typeOf('flag');

export const isNumeric = (type: ValueType): boolean => type.kind === 'integer' || type.kind === 'decimal';

export const timestampOf = (day: number, time: number): Exact => add(multiply(day, MICROS_PER_DAY), time);
export const dayOfTimestamp = (stamp: Exact): number => Number(divide(stamp, MICROS_PER_DAY, 'floor'));
export const timeOfTimestamp = (stamp: Exact): number =>
  Number(add(stamp, multiply(dayOfTimestamp(stamp), -MICROS_PER_DAY)));

function dateText(day: number): string {
  const digits = String(civil(day)).padStart(8, '0');
  return `${digits.slice(0, 4)}-${digits.slice(4, 6)}-${digits.slice(6)}`;
}

function timeText(micros: number): string {
  const seconds = Math.floor(micros / 1e6);
  const clock = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((n) => String(Math.floor(n)).padStart(2, '0'));
  const fraction = String(micros % 1e6).padStart(6, '0');
  return `${clock.join(':')}${`.${fraction}`.replace(/\.?0+$/, '')}`;
}

/** A value in its plain form: decimals at full scale, dates and times in ISO 8601. */
export function valueText(value: NonNullable<Value>, type: ValueType): string {
  if (typeof value === 'string' || typeof value === 'boolean') return String(value);
  if (type.kind === 'date') return dateText(Number(value));
  if (type.kind === 'time') return timeText(Number(value));
  if (type.kind === 'timestamp') return `${dateText(dayOfTimestamp(value))}T${timeText(timeOfTimestamp(value))}`;
  return decimalText(value, type.scale);
}

/** A value as a program holds it. An integer is a bigint only past 2^53, and a decimal, date or time is its plain form. */
export type FieldValue = string | number | bigint | boolean | null;

export function fieldValue(value: Value, type: ValueType): FieldValue {
  return value === null || type.kind === 'integer' || type.kind === 'flag' ? value : valueText(value, type);
}

function parseDate(text: string): number | undefined {
  const parts = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text);
  return (parts && dayOf(Number(parts[1]), Number(parts[2]), Number(parts[3]))) ?? undefined;
}

function parseTime(text: string): number | undefined {
  const [, hour, minute, second = '0', fraction = ''] =
    /^(\d\d):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,6}))?)?$/.exec(text) ?? [];
  const micros = ((Number(hour) * 60 + Number(minute)) * 60 + Number(second)) * 1e6 + Number(fraction.padEnd(6, '0'));
  return micros <= MICROS_PER_DAY ? micros : undefined;
}

/** Reads the plain form. Undefined if the text is not a value of this type. */
export function parseValue(text: string, type: ValueType): NonNullable<Value> | undefined {
  switch (type.kind) {
    case 'integer':
    case 'decimal':
      return parseDecimal(text, type.scale);
    case 'date':
      return parseDate(text);
    case 'time':
      return parseTime(text);
    case 'timestamp': {
      const day = parseDate(text.slice(0, 10));
      const time = text.length === 10 ? 0 : /[T ]/.test(text.charAt(10)) ? parseTime(text.slice(11)) : undefined;
      return day === undefined || time === undefined ? undefined : timestampOf(day, time);
    }
    case 'flag':
      return text === 'true' ? true : text === 'false' ? false : undefined;
    default:
      return text;
  }
}
