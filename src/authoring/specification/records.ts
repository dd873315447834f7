// The table of each record type.

import type { Field, Layout, RecordType, Repeat } from '../../contract/model.ts';
import { pathText } from '../names.ts';
import { said } from './expressions.ts';
import { either, meaning, sentence, typeWords } from './field.ts';
import { type Block, code, heading, type Inline, inlines, type Prose, paragraph, table } from './page.ts';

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
