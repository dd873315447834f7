import type { Field, Spelling } from '../../contract/model.ts';
import { absolute, decimalText, type Exact, negate, parseDecimal } from '../../expression/exact.ts';
import { counted } from '../../finding/quantity.ts';
import { decimalMarkOf, type Habits } from '../dialect.ts';
import { spreadsheetDamage } from './damage.ts';
import { Fault, type FieldCodec, type Reading } from './field-type.ts';
import { plainNumber } from './loose-number.ts';
import { numberScan, numberWindow } from './number-code.ts';
import { numberPut } from './number-put.ts';
import { OVERPUNCH } from './raw-number.ts';

const BAD = new Fault('bad-number');
const OVERFLOW = new Fault('overflow');
const NO_SIGN = new Fault('bad-number', 'this field has no sign');
const NEEDS_SIGN = new Fault('bad-number', 'its sign is missing');

interface Signed {
  readonly negative: boolean;
  readonly digits: string;
}

function unpunch(text: string, at: number): Signed {
  const punch = OVERPUNCH.indexOf(text.charAt(at));
  return punch < 0
    ? { negative: false, digits: text }
    : { negative: punch % 20 >= 10, digits: `${text.slice(0, at)}${punch % 10}${text.slice(at + 1)}` };
}

function splitSign(text: string, { sign, signApart, pad }: Spelling): Signed | Fault {
  if (sign === 'overpunch' || sign === 'leading-overpunch')
    return unpunch(text, sign === 'overpunch' ? text.length - 1 : 0);
  const trailing = sign === 'trailing' || sign === 'trailing-minus';
  const mark = trailing ? text.at(-1)! : text[0]!;
  const signed = mark === '+' || mark === '-';
  if (signed && sign === 'none') return NO_SIGN;
  if (!signed && (sign === 'leading' || sign === 'trailing')) return /^[\d.,]+$/.test(text) ? NEEDS_SIGN : BAD;
  const blankSign = mark === ' ' && (sign === 'trailing-minus' || (sign === 'optional' && signApart));
  const digits = signed || blankSign ? (trailing ? text.slice(0, -1) : text.slice(1)) : text;
  return { negative: mark === '-', digits: signApart && pad === ' ' ? digits.replace(/^ +/, '') : digits };
}

export function fitted(value: Exact, { type, spelling }: Field): Exact | Fault {
  if (value < 0 && spelling.sign === 'none') return NO_SIGN;
  return String(absolute(value)).length > type.precision ? OVERFLOW : value;
}

function unitsOf(digits: string, { type, spelling }: Field, mark: string): Exact | Fault {
  const [whole = '', fraction, more] = digits.split(mark);
  if (more !== undefined || !/^\d+$/.test(whole + (fraction ?? ''))) return BAD;
  if (digits.length > 200) return OVERFLOW;
  if (spelling.point === 'implied') return fraction === undefined ? parseDecimal(whole, 0)! : BAD;
  const units = parseDecimal(`${whole}.${fraction ?? ''}`, type.scale);
  if (units === undefined)
    return type.scale ? new Fault('too-many-decimals') : new Fault('bad-number', 'it has decimals');
  const exact = type.scale ? fraction?.length === type.scale && whole !== '' : fraction === undefined;
  return exact || spelling.point === 'free' ? units : BAD;
}

function read(text: string, field: Field, habits: Habits): Reading {
  const loose = habits.loose && field.spelling.point !== 'implied' && !field.spelling.sign.endsWith('overpunch');
  const signed = loose ? plainNumber(text, field.type.scale, habits) : splitSign(text, field.spelling);
  if (signed instanceof Fault) return spreadsheetDamage(text, habits) ?? signed;
  const units = unitsOf(signed.digits, field, loose ? '.' : decimalMarkOf(habits));
  return units instanceof Fault ? units : fitted(signed.negative ? negate(units) : units, field);
}

function spell(value: Exact, field: Field, habits: Habits): string | Fault {
  const { sign, signApart, point, pad, align } = field.spelling;
  const fits = fitted(value, field);
  if (fits instanceof Fault)
    return value < 0 && sign === 'none' ? new Fault('overflow', 'this field has no sign') : fits;
  const minus = value < 0 ? '-' : '';
  const before =
    sign === 'leading' ? minus || '+' : sign === 'optional' ? minus || (signApart && habits.padded ? ' ' : '') : '';
  const after =
    sign === 'trailing' ? minus || '+' : sign === 'trailing-minus' ? minus || (habits.padded ? ' ' : '') : '';
  let digits = decimalText(absolute(value), point === 'implied' ? 0 : field.type.scale).replace(
    '.',
    decimalMarkOf(habits),
  );
  const { width } = field.location;
  if (typeof width === 'number' && align === 'right' && (pad === '0' || signApart))
    digits = digits.padStart(width - before.length - after.length, pad);
  if (!sign.endsWith('overpunch')) return before + digits + after;
  const at = sign === 'overpunch' ? digits.length - 1 : digits.search(/\d/);
  return digits.slice(0, at) + OVERPUNCH.charAt(Number(digits[at]) + (minus ? 10 : 0)) + digits.slice(at + 1);
}

function expected(field: Field, habits: Habits): string {
  const { type, spelling } = field;
  const whole = type.precision - type.scale;

  const decimals = counted(type.scale, spelling.point === 'implied' ? 'implied decimal' : 'decimal');
  const size = type.scale
    ? `a number of up to ${counted(whole, 'digit')} and ${spelling.point === 'free' ? 'up to ' : ''}${decimals}`
    : `a whole number of up to ${counted(whole, 'digit')}`;
  if (spelling.usage !== 'text') return `${size}, ${spelling.usage === 'packed' ? 'packed' : 'in binary'}`;
  const example = spell(Number('123456'.slice(0, Math.min(type.precision, type.scale + 2))), field, habits);
  return `${size}, such as ${String(example).trim()}`;
}

export const numberCodec: FieldCodec = {
  read,
  spell,
  expected,
  window: numberWindow,
  scan: numberScan,
  put: numberPut,
};
