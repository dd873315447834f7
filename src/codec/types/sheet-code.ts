// The fast path of a sheet's number or date, which reaches the delimited reader with a mark.
import type { Field } from '../../contract/model.ts';
import { type Code, js } from '../../expression/code.ts';
import { isNumeric } from '../../expression/value.ts';
import { MARK, typedCell } from './cell-mark.ts';
import type { Setting } from './field-type.ts';
import { numberScan } from './number-code.ts';
import { holds } from './pairs.ts';
import { forNumberCell } from './sheet-cell.ts';
import { SOUND_DIGITS } from './sheet-number.ts';
import { temporalScan } from './temporal-code.ts';

const passing = (text: string): Code =>
  js`if (!${holds(js`q`, 0, Buffer.from(text))}) break fast; q += ${Buffer.byteLength(text)};`;

/** A `scan`, from the mark on. A number is read from its saved digits, and what it shows is passed over. */
export function markedScan(field: Field, setting: Setting): Code | undefined {
  const { kind } = field.type;
  if (field.means.length > 0 || kind === 'text' || kind === 'flag') return undefined;
  if (!isNumeric(field.type)) {
    const scan = temporalScan({ ...field, spelling: { ...field.spelling, format: 'iso', toUtc: false } }, setting);
    return scan && js`${passing(typedCell('moment', ''))} ${scan}`;
  }
  const [free, habits] = forNumberCell(field, setting.habits);
  const scan = numberScan(free, { ...setting, habits });
  return (
    scan &&
    js`${passing(typedCell('number', '').slice(0, -1))}
    const saved = q; { ${scan} }
    if (q - saved > ${SOUND_DIGITS}) break fast;
    ${passing(MARK)}
    while (b[q] >= 45 && b[q] <= 57) q++;`
  );
}
