import type { FindingCode } from '../../finding/codes.ts';
import { shownStretch } from '../types/cell-mark.ts';

const MAX_SHOWN = 80;
export const MASK = '***';

/** Text that is safe to show anywhere, with each control character as one dot. */
export const printable = (text: string): string =>
  shownStretch(text).replace(/[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu, '·');

export function shortened(text: string): string {
  const shown = printable(text);
  return shown.length > MAX_SHOWN ? `${shown.slice(0, MAX_SHOWN).toWellFormed()}…` : shown;
}

export const quoted = (text: string): string => `"${shortened(text)}"`;

export const byteCount = (count: number): string =>
  count === 1 ? 'one byte' : count === 2 ? 'two bytes' : `${count} bytes`;

/** What follows a field's name in the message of its fault. */
export const FIELD_FAULTS: Partial<Record<FindingCode, string>> = {
  'wrong-encoding': 'is not in the right encoding',
  malformed: 'has a stray quote',
  'not-blank': 'must be blank',
  'bad-text': 'holds a control character',
  'bad-number': 'is not a valid number',
  'bad-date': 'is not a valid date',
  'bad-time': 'is not a valid time',
  'bad-flag': 'is not a valid flag',
  'too-many-decimals': 'has too many decimals',
  overflow: 'does not fit',
  cut: 'was cut to fit',
  ambiguous: 'can be read in two ways',
  'spreadsheet-damage': 'was damaged by a spreadsheet',
  formula: 'has a formula with no value',
  constant: 'does not hold its constant',
  code: 'is not a known code',
  pattern: 'does not match its pattern',
  'repeated-element': 'comes more than once',
  unwritable: 'cannot be written',
};
