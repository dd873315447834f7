// What a spreadsheet leaves where a value was lost.
import type { Habits } from '../dialect.ts';
import { Fault } from './field-type.ts';

const lost = (cause: string): Fault =>
  new Fault('spreadsheet-damage', `${cause}; format the column as text, and enter or import it again`);

export const ROUNDED = lost('a spreadsheet rounded it, and the digits are lost');
export const PAST_THE_LIMIT = lost('a spreadsheet keeps only 15 digits of a number');
export const MADE_A_DATE = lost('a spreadsheet took it for a date');
export const FORMULA_ERROR = new Fault('formula', 'mend the formula, or list this under `means`');
export const UNSAVED = new Fault(
  'formula',
  'its result was not saved; open the workbook in a spreadsheet, and save it',
);

const EXPONENT = /^-?\d(?:[.,]\d+)?E\+\d\d$/i;
const ERROR = /^#(?:N\/A|NAME\?|(?:DIV\/0|VALUE|REF|NUM|NULL|SPILL|CALC)!)$/;

export function spreadsheetDamage(text: string, { loose }: Habits): Fault | undefined {
  if (!loose) return undefined;
  if (EXPONENT.test(text)) return ROUNDED;
  return ERROR.test(text) ? FORMULA_ERROR : undefined;
}

/** The fast paths' test, which passes all damage and little else: a plus before two characters, or a hash before a letter. */
export function mayBeDamage(b: Buffer, from: number, to: number): boolean {
  return to - from > 3 && (b[to - 3] === 43 || (b[from] === 35 && b[from + 1]! > 64));
}
