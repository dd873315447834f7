// The table of each record type.

import { plainDialect } from '../../codec/dialect.ts';
import { ISO_FORMATS } from '../../contract/date-format.ts';
import type { Field, Layout, RecordType, Repeat, XmlPath } from '../../contract/model.ts';
import { valueText } from '../../expression/value.ts';
import { counted } from '../../finding/quantity.ts';
import { said } from './expressions.ts';
import { type Block, code, heading, type Inline, inlines, type Prose, paragraph, series, table } from './page.ts';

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

const pathText = ({ steps, attribute, readsName }: XmlPath): string =>
  [...steps, ...(attribute ? [`@${attribute}`] : []), ...(readsName ? ['name()'] : [])].join('/') || '.';
const either = (texts: readonly string[]): Inline[] => series(texts.map(code), ' or ');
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

function typeWords(layout: Layout, field: Field): Prose {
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

function meaning(layout: Layout, record: RecordType, field: Field): Inline[] {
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

export function timesWords(layout: Layout, owner: number, { count, min, max, when, reserved }: Repeat): Inline[] {
  const range =
    max === undefined
      ? min
        ? `${min} or more times`
        : 'any number of times'
      : min === max
        ? `${max} times`
        : `${min} to ${max} times`;
  return inlines(
    count
      ? inlines('as many times as ', said(layout, owner, count), max ? `, up to ${max}` : '')
      : max === 1
        ? min
          ? 'once'
          : 'at most once'
        : range,
    reserved ? ', with room always left for all' : '',
    when ? inlines(', if ', said(layout, owner, when)) : [],
  );
}

/** The cells that say where an item is. `nth` is unknown after anything that may be left out or repeat. */
function placeOf(layout: Layout, item: Field | Repeat, nth: number | undefined): Prose[] {
  const { framing, records } = layout;
  if (framing.format === 'xml')
    return [either((item.item === 'field' ? item.location.paths : records[item.record]!.paths).map(pathText))];
  if (framing.format === 'delimited') {
    const columns = framing.header && item.item === 'field' ? item.location.columns : [];
    return [nth === undefined ? '…' : String(nth), either(columns)];
  }
  const { start, width, rest } =
    item.item === 'field' ? item.location : { start: item.start, width: undefined, rest: false };
  const length = typeof width === 'number' ? width : undefined;
  const end = start !== undefined && length !== undefined && !rest ? String(start + length) : '…';
  return [
    start === undefined ? '…' : String(start + 1),
    end,
    length === undefined ? 'varies' : `${rest ? '≤ ' : ''}${length}`,
  ];
}

function fieldTable(layout: Layout, record: RecordType, items: RecordType['items']): Block[] {
  const number = (title: string) => ({ title, numeric: true });
  const places = {
    fixed: ['From', 'To', 'Length'].map(number),
    delimited: [number('Cell'), 'Column'],
    xml: ['Element'],
  }[layout.framing.format];
  let nth: number | undefined = 0;
  const rows = items
    .filter((item) => item.item === 'repeat' || !item.value)
    .map((item) => {
      if (nth !== undefined && (item.item === 'repeat' || !item.location.redefines)) nth++;
      const place = placeOf(layout, item, nth);
      if (item.item === 'repeat' || item.when) nth = undefined;
      if (item.item === 'repeat') {
        const { name } = layout.records[item.record]!;
        return [
          ...place,
          code(name),
          'Record',
          item.min ? 'Yes' : 'No',
          inlines('Comes ', timesWords(layout, record.index, item), '. See its own table.'),
        ];
      }
      const required = item.required === true ? 'Yes' : item.required ? 'If' : item.name ? 'No' : '';
      return [
        ...place,
        item.name ? code(item.name) : '',
        typeWords(layout, item),
        required,
        meaning(layout, record, item),
      ];
    });
  return table([...places, 'Field', 'Type', 'Required', 'Meaning'], rows);
}

export function recordBlocks(layout: Layout, record: RecordType, level: 3 | 4): Block[] {
  const { index, name, description, length, paths, when, repeatOf, forms } = record;
  const unit = layout.framing.format === 'fixed' ? layout.framing.widths : '';
  const about = inlines(
    description ? `${sentence(description)} ` : '',
    paths.length ? inlines('Its element is ', either(paths.map(pathText)), '. ') : [],
    repeatOf === undefined
      ? []
      : inlines(
          'It repeats inside ',
          code(layout.records[repeatOf]!.name),
          ', and its positions count from its own start. ',
        ),
    when ? inlines('It is used if ', said(layout, index, when), '. ') : [],
    length === undefined ? '' : `It is ${length} ${unit} long.`,
  );
  const derived = record.fields.filter(
    ({ value }) => value && !(value.node === 'reference' && value.target.of === 'field'),
  );
  return [
    heading(level, name),
    ...(about.some(Boolean) ? [paragraph(about)] : []),
    ...fieldTable(layout, record, record.items),
    ...forms.flatMap(({ pattern, items }) => [
      paragraph('A record of another length that matches ', code(pattern), ' is also read, in this form:'),
      ...fieldTable(layout, record, items),
    ]),
    ...table(
      ['Worked out, and not in the file', 'Value'],
      derived.map((field) => [
        code(field.name!),
        field.description ? sentence(field.description) : said(layout, index, field.value!),
      ]),
    ),
  ];
}
