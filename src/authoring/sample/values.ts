// What a field can hold, and the values next to one.
import { Fault } from '../../codec/types/field-type.ts';
import { constrain, unpad } from '../../codec/types/value.ts';
import type { Field } from '../../contract/model.ts';
import { MICROS_PER_DAY } from '../../expression/calendar.ts';
import { absolute, add, type Exact, multiply, power10 } from '../../expression/exact.ts';
import { isNumeric, type Kind, type Value } from '../../expression/value.ts';

export type Known = NonNullable<Value>;

export const MINUTE = 60_000_000;

/** The most characters that a text field takes. */
export function roomOf({ type, location: { width }, spelling }: Field): number {
  const columns = typeof width === 'number' ? width * (spelling.usage === 'hex' ? 2 : 1) : Number.POSITIVE_INFINITY;
  return Math.min(type.size ?? columns, columns);
}

/** One more than the largest number that a field takes, in its smallest unit. */
export function ceilingOf({ type, location: { width }, spelling }: Field): Exact {
  const isBinary = spelling.usage === 'binary' || spelling.usage === 'little-endian';
  const byDigits = power10(type.precision);
  return isBinary ? Math.min(Number(byDigits), 2 ** Math.min(8 * Number(width) - 1, 52)) : byDigits;
}

export function fits(field: Field, value: Known): boolean {
  const { type, spelling } = field;
  if (constrain(value, field) instanceof Fault) return false;
  if (typeof value === 'string') return value !== '' && value.length <= roomOf(field) && unpad(value, field) === value;
  if (typeof value === 'boolean') return true;
  if (isNumeric(type)) return absolute(value) < ceilingOf(field) && (value >= 0 || spelling.sign !== 'none');
  if (type.kind === 'time') return value >= 0 && value < MICROS_PER_DAY;
  return absolute(value) < (type.kind === 'date' ? 40_000 : 40_000 * MICROS_PER_DAY);
}

/** The least step that every format of a kind can show. */
const stepOf = (kind: Kind): number => (kind === 'time' || kind === 'timestamp' ? MINUTE : 1);

/** The value some steps on. Text counts in its last digits, or else its last letter, and may run out. */
export function stepped(value: Known, steps: number, kind: Kind): Known | undefined {
  if (typeof value === 'boolean') return steps % 2 ? !value : value;
  if (typeof value !== 'string') return add(value, multiply(steps, stepOf(kind)));
  const digits = /\d{1,15}(?=\D*$)/.exec(value);
  if (!digits) {
    const letter = String.fromCharCode(value.charCodeAt(value.length - 1) + steps);
    return /[a-z]/i.test(letter) ? value.slice(0, -1) + letter : undefined;
  }
  const { length } = digits[0];
  const number = Number(digits[0]) + steps;
  if (number < 0 || number >= 10 ** length) return undefined;
  return value.slice(0, digits.index) + String(number).padStart(length, '0') + value.slice(digits.index + length);
}

export const compare = (a: Known, b: Known): number => (a < b ? -1 : Number(a > b));
