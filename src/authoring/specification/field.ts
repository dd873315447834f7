import { plainDialect } from '../../codec/dialect.ts';
import { ISO_FORMATS } from '../../contract/date-format.ts';
import type { Field, Layout, RecordType } from '../../contract/model.ts';
import { valueText } from '../../expression/value.ts';
import { counted } from '../../finding/quantity.ts';
import { said } from './expressions.ts';
import { code, type Inline, inlines, type Prose, series } from './page.ts';

const SIGNS = {
  none: 'no sign',
  optional: '- if negative',
  leading: '+ or - first',
  trailing: '+ or - last',
  'trailing-minus': '- last if negative',
  overpunch: 'sign overpunched on the last digit',
  'leading-overpunch': 'sign overpunched on the first digit',
} as const;
const USAGES = {
  text: '',
  packed: 'packed decimal',
  binary: 'big-endian binary',
  'little-endian': 'little-endian binary',
  hex: 'raw bytes',
};

export const either = (texts: readonly string[]): Inline[] => series(texts.map(code), ' or ');
export const sentence = (text: string | undefined): string => (text && /[\w)]$/.test(text) ? `${text}.` : (text ?? ''));

function numberWords(layout: Layout, { type, spelling }: Field): string[] {
  const { scale, precision, kind } = type;
  const mark = plainDialect(layout).habits.comma === 'decimal' ? 'comma' : 'point';
  const decimals = {
    implied: `${scale} implied decimals`,
    exact: `a ${mark} and ${scale} decimals`,
    free: `up to ${scale} decimals after a ${mark}`,
  };
  const whole = `up to ${counted(precision - scale, 'digit')}`;
  const isText = spelling.usage === 'text';
  return [
    kind === 'integer' ? 'Whole number' : 'Decimal',
    whole,
    scale ? decimals[spelling.point] : '',
    isText ? SIGNS[spelling.sign] : USAGES[spelling.usage],
  ];
}

export function typeWords(layout: Layout, field: Field): Prose {
  const { type, spelling, location } = field;
  const { kind } = type;
  if (field.constants) return 'Constant';
  if (!field.name) return 'Filler';
  if (kind === 'flag')
    return inlines('Flag, ', either(spelling.flags.map((flag) => flag.trim() || 'blank')), ' for yes or no');
  if (kind === 'date' || kind === 'time' || kind === 'timestamp') {
    const format = spelling.format === 'iso' ? ISO_FORMATS[kind] : spelling.format;
    return inlines(
      { date: 'Date ', time: 'Time ', timestamp: 'Date and time ' }[kind],
      code(format.replaceAll("'", '')),
    );
  }
  const isNumber = kind !== 'text';
  const padded = location.width !== undefined && spelling.usage === 'text' && !location.rest;
  const fill =
    padded && spelling.pad !== ' ' ? (spelling.pad === '0' ? 'zero-filled' : `filled with ${spelling.pad}`) : '';
  const side = padded && isNumber === (spelling.align === 'left') ? `${spelling.align}-aligned` : '';
  const own = isNumber
    ? numberWords(layout, field)
    : [spelling.usage === 'hex' ? 'Raw bytes' : 'Text', type.size ? `up to ${type.size} characters` : ''];
  return [...own, fill, side].filter(Boolean).join(', ');
}

export function meaning(layout: Layout, record: RecordType, field: Field): Inline[] {
  const words = (expression: Parameters<typeof said>[2]) => said(layout, record.index, expression);
  const { constants, codes, pattern, location, type } = field;
  const equals = record.rules.find((rule) => rule.kind === 'equals' && rule.field === field.name);
  const notes: (Prose | false | undefined)[] = [
    constants && inlines('Always ', either(constants.map((constant) => constant.trim() || 'blanks'))),
    (field.mustBeBlank || (!field.name && !constants)) && (field.mustBeBlank ? 'Must be blank' : 'Not read'),
    codes &&
      inlines(
        'One of ',
        either(codes.map((value) => valueText(value, type))),
        field.ignoreCase ? ', in any letter case' : '',
      ),
    pattern !== undefined && patternWords(pattern),
    equals && inlines('Equals ', words(equals.expression)),
    typeof field.required === 'object' && inlines('Required if ', words(field.required)),
    field.when && inlines('Present only if ', words(field.when)),
    field.default && inlines('If empty, taken as ', words(field.default)),
    typeof location.width === 'object' && inlines('Its length is ', words(location.width)),
    location.rest && 'Takes the rest of the record',
    location.redefines && inlines('Another reading of ', code(location.redefines)),
    location.join !== undefined && 'May repeat',
    ...field.means.map(([spelling, value]) =>
      inlines(code(spelling), ` means ${value === null ? 'no value' : valueText(value, type)}`),
    ),
    field.cut && type.kind === 'text' && 'Longer text is cut, with a warning',
    field.severity === 'warning' && Boolean(codes || pattern || equals) && 'Anything else is only a warning',
    field.examples && inlines('For example ', code(valueText(field.examples[0]!, type))),
    field.sensitive && 'Confidential',
  ];
  return inlines(
    field.description ? `${sentence(field.description)} ` : '',
    ...notes.map((note) => (note ? inlines(note, '. ') : [])),
  );
}

function patternWords(pattern: string): Prose {
  const [, digits] = /^(?:\\d|\[0-9\])\{(\d+)\}$/.exec(pattern) ?? [];
  const [, letters] = /^\[A-Z\]\{(\d+)\}$/.exec(pattern) ?? [];
  return digits
    ? `Exactly ${digits} digits`
    : letters
      ? `Exactly ${letters} capital letters`
      : inlines('Matches ', code(pattern));
}
