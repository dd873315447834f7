// Numbers as people and spreadsheets write them.
import type { Habits } from '../dialect.ts';
import { ROUNDED } from './damage.ts';
import { Fault } from './field-type.ts';

export type Mark = '.' | ',';

const SIGNED = /^(?:\((?<bracketed>.+)\)|(?<before>[-+\u2212]?) ?(?<plain>.+?)(?<after>-?))$/su;
const SPACES = " \u00A0\u202F\u2009'\u2019";
const SCIENTIFIC = /^([-+]?)(\d{0,400})(?:\.(\d{0,400}))?(?:e([-+]?\d{1,3}))?$/i;
const SET_THE_MARK = "set `decimal_mark: '.'` or `decimal_mark: ','` in the layout";

/** Whole digits, in thousands or as in India, then perhaps decimals. */
function shape(decimal: Mark, group: Mark): RegExp {
  const grouped = `[1-9]\\d{0,2}([${group}${SPACES}])\\d{3}(?:\\2\\d{3})*|[1-9]\\d?(?:[${group}]\\d\\d)+[${group}]\\d{3}`;
  return new RegExp(`^(\\d*|${grouped})(?:[${decimal}](?<fraction>\\d*))?$`);
}

const SHAPES = { '.': shape('.', ','), ',': shape(',', '.') };

/** The text as plain digits, under each decimal mark that can read it. */
export function numberReadings(text: string): { negative: boolean; readings: Partial<Record<Mark, string>> } {
  const { bracketed, before = '', plain = '', after } = (text.length < 200 && SIGNED.exec(text)?.groups) || {};
  const digits = bracketed ?? plain;
  const readings: Partial<Record<Mark, string>> = {};
  for (const mark of /\d/.test(digits) && !(before && after) ? (['.', ','] as const) : []) {
    const match = SHAPES[mark].exec(digits);
    const fraction = match?.groups?.fraction;
    if (match) readings[mark] = match[1]!.replace(/\D/g, '') + (fraction === undefined ? '' : `.${fraction}`);
  }
  return { negative: Boolean(bracketed || after || (before && before !== '+')), readings };
}

function decimalMarkFor(text: string, scale: number, habits: Habits): Mark | undefined {
  const [mark, other] = text.includes(',') ? ([',', '.'] as const) : (['.', ','] as const);
  const role = mark === ',' ? habits.comma : habits.dot;
  if (scale === 0 && role === undefined && (mark === ',' ? habits.dot : habits.comma) === 'decimal') return other;
  // 12.500 has more decimals than such a field, so only the contract or the file itself can say that they are decimals.
  if (scale < 3 && habits.presumed && mark === '.') return undefined;
  return role && (role === 'decimal' ? mark : other);
}

/** A number with any exponent written out, and with no zero that it can do without. */
export function plainDigits(text: string): string | undefined {
  const [, sign, whole = '', fraction = '', exponent = '0'] = SCIENTIFIC.exec(text) ?? [];
  if (whole + fraction === '') return undefined;
  const point = whole.length + Number(exponent);
  const digits = '0'.repeat(Math.max(-point, 0)) + (whole + fraction).padEnd(point, '0');
  const before = digits.slice(0, Math.max(point, 0)).replace(/^0+/, '');
  const after = digits.slice(Math.max(point, 0)).replace(/0+$/, '');
  return `${sign === '-' && before + after ? '-' : ''}${before || '0'}${after && `.${after}`}`;
}

/**
 * Whether a spreadsheet may have dropped digits from a number with an exponent. It writes a capital E, with two
 * decimals in its Scientific format, and with up to five for a General number of twelve digits or more.
 */
function mayBeRounded(text: string, scale: number): boolean {
  const [, fraction = '', exponent] = /^-?\d(?:[.,](\d+))?E([+-]\d+)$/.exec(text) ?? [];
  const decimals = fraction.length - Number(exponent);
  return decimals < scale && (fraction.length === 2 || Number(exponent) >= 11);
}

export function plainNumber(
  text: string,
  scale: number,
  habits: Habits,
): { negative: boolean; digits: string } | Fault {
  if (/^[-+]?\d([.,]\d{1,99})?e[-+]?\d{1,3}$/i.test(text)) {
    const digits = plainDigits(text.replace(',', '.'))!;
    return mayBeRounded(text, scale) ? ROUNDED : { negative: text[0] === '-', digits: digits.replace('-', '') };
  }
  const { negative, readings } = numberReadings(text);
  const { '.': dotted, ',': withComma } = readings;
  if (dotted === withComma) {
    return dotted === undefined
      ? new Fault('bad-number', /[\p{Sc}%]/u.test(text) ? 'save it as a plain number, with no symbol' : undefined)
      : { negative, digits: dotted };
  }
  if (dotted !== undefined && withComma !== undefined) {
    const mark = decimalMarkFor(text, scale, habits);
    return mark
      ? { negative, digits: readings[mark]! }
      : new Fault('ambiguous', `it may be ${dotted} or ${withComma}; ${SET_THE_MARK}`);
  }
  const [own, other] = dotted === undefined ? [habits.comma, habits.dot] : [habits.dot, habits.comma];
  if (own !== 'group' && other !== 'decimal') return { negative, digits: (dotted ?? withComma)! };
  return new Fault(
    'ambiguous',
    `its decimal mark is not the one that the layout or the rest of the file uses; mend it, or ${SET_THE_MARK}`,
  );
}
