// From a field's text to its value: the exact path, which every framing shares and which defines the result.
import type { Field } from '../../contract/model.ts';
import type { Kind, Value } from '../../expression/value.ts';
import type { Habits } from '../dialect.ts';
import { shownText } from './cell-mark.ts';
import { Fault, type FieldCodec } from './field-type.ts';
import { flagCodec } from './flag.ts';
import { numberCodec } from './number.ts';
import { readSheetCell } from './sheet-cell.ts';
import { temporalCodec } from './temporal.ts';
import { patternOf, textCodec } from './text.ts';

export const codecs: Readonly<Record<Kind, FieldCodec>> = {
  text: textCodec,
  integer: numberCodec,
  decimal: numberCodec,
  date: temporalCodec,
  time: temporalCodec,
  timestamp: temporalCodec,
  flag: flagCodec,
};

/** Drops the padding of a fixed-width field, and the low-values that mainframes leave after text. */
export function unpad(text: string, { type, spelling: { align, pad, trim } }: Field): string {
  let [from, to] = [0, text.length];
  while (to > 0 && text[to - 1] === '\0' && (type.kind === 'text' || /^\0*$/.test(text))) to--;
  if (/^ *$/.test(text.slice(0, to))) return '';
  if (pad !== '0' || type.kind === 'text') {
    const least = pad === '0' ? 1 : 0;
    if (align === 'left') while (to - from > least && text[to - 1] === pad) to--;
    else while (to - from > least && text[from] === pad) from++;
  }
  return trim ? text.slice(from, to).trim() : text.slice(from, to);
}

/** Null for an empty field. */
export function readValue(text: string, field: Field, habits: Habits): Value | Fault {
  for (const [spelling, value] of field.means) if (spelling.trim() === shownText(text).trim()) return value;
  if (text !== '' && habits.sheet) return readSheetCell(text, field, habits, codecs[field.type.kind]);
  if (text !== '') return codecs[field.type.kind].read(text, field, habits);
  if (field.constants) return field.constants.some((constant) => constant.trim() === '') ? null : new Fault('constant');
  const blankFlag = field.type.kind === 'flag' ? field.spelling.flags.findIndex((flag) => flag.trim() === '') : -1;
  return blankFlag < 0 ? null : blankFlag === 0;
}

/** The value as its code list spells it, or which of the field's limits it breaks. */
export function constrain(
  value: NonNullable<Value>,
  { codes, ignoreCase, pattern }: Field,
): NonNullable<Value> | Fault {
  if (pattern !== undefined && !patternOf(pattern).test(String(value))) return new Fault('pattern');
  if (!codes || codes.includes(value)) return value;
  return (
    (ignoreCase ? codes.find((code) => String(code).toLowerCase() === String(value).toLowerCase()) : undefined) ??
    new Fault('code')
  );
}
