import { readPicture } from '../../contract/layout/picture.ts';
import { Names, nameInExpression, plainName } from '../names.ts';
import { type ItemSketch, type LayoutSketch, type RecordSketch, readAllAsFirst } from '../sketch.ts';
import type { Role } from './columns.ts';
import { typed } from './fields.ts';
import { type Place, placesOf, statedWidth } from './places.ts';
import type { Said } from './rows.ts';
import type { Table } from './tables.ts';
import { constantIn, isOptional } from './wording.ts';

const FILLER = /^(filler|blanks?|spaces|spare|unused|not used|reserved|padding)\b/i;
const TELLING = /(^|_)(record_(type|id|code|identifier)|rec_type|identifier|type)$/;
const [OPENS, CLOSES] = [/head/, /trail|foot|control|total|^end/];

function recordName(title: string | undefined, fallback: string): string {
  const bare = (title ?? '')
    .replace(
      /^#+|^[\d.]+\s|\(.*|\b(record )?type\s*[=:]?\s*["“']?\w{1,3}\b["”']?|\b(file format|format|layout|records?|the|table \d+)\b|["“'].*/gi,
      ' ',
    )
    .trim();
  return /\p{L}/u.test(bare) ? bare : fallback;
}

function itemOf(
  place: Place | { said: Said },
  names: Names,
  named: Map<object, string>,
  told: string | undefined,
): ItemSketch {
  const { said } = place;
  const { start, width, within, guesses = [] } = place as Partial<Place>;
  if (!said.name || (FILLER.test(said.name) && width)) return { keys: { start, width }, guesses };
  const name = names.claim(said.name);
  named.set(place, name);
  const description = said.note?.replace(/\s+/g, ' ');
  const constant = told ?? constantIn(said, false);
  if (constant && constant.length <= (width ?? constant.length) && !within) {
    const doubt =
      constant.length < (width ?? 0)
        ? [`${constant} is shorter than the ${width} positions that the table gives it.`]
        : [];
    return { keys: { name, start, width, is: constant, description }, guesses: [...guesses, ...doubt] };
  }
  const [keys, guess] = typed(said, name, width);
  const isPlainText = !keys.type && !keys.picture && !keys.pattern && !keys.codes;
  const optional = isOptional(said) ?? (isPlainText || within !== undefined);
  const column = width === undefined && plainName(said.name) !== said.name ? said.name : undefined;
  return {
    keys: {
      name,
      column,
      start,
      ...keys,
      redefines: within && named.get(within),
      optional: optional || undefined,
      description,
    },
    guesses: [...guesses, ...(guess ? [guess] : [])],
  };
}

function recordOf({ title, rows }: Table, name: string, isFixed: boolean, isAlone: boolean): RecordSketch {
  const [names, named] = [new Names(), new Map<object, string>()];
  const places = isFixed ? placesOf(rows) : rows.map((said) => ({ said }));
  const teller = rows.find((row) => TELLING.test(plainName(row.name ?? '')) && constantIn(row, true)) ?? rows[0]!;
  const inTitle = /\btype\s*[=:]?\s*["“']?([A-Z\d]{1,3})\b|["“'(]([A-Z\d]{1,5})["”')]/.exec(
    title?.replace(/\btype\b/i, 'type') ?? '',
  );
  const told = isAlone ? undefined : (constantIn(teller, true) ?? inTitle?.[1] ?? inTitle?.[2]);
  return {
    name,
    keys: {},
    guesses: [],
    fields: places.map((place) => itemOf(place, names, named, place.said === teller ? told : undefined)),
  };
}

/** Headers open and trailers close, from the outside in. */
function structureOf(names: readonly string[]): string {
  const [first, last] = [names[0]!, names.at(-1)!];
  const opens = names.length > 1 && OPENS.test(first);
  const closes = names.length > 1 + Number(opens) && CLOSES.test(last);
  const inner = names.slice(Number(opens), closes ? -1 : undefined);
  const nests = opens && inner.length > 1 && OPENS.test(inner[0]!);
  const body = nests ? `(${structureOf(inner)})*` : inner.length > 1 ? `(${inner.join(' | ')})*` : `${inner[0]}*`;
  return [opens && first, body, closes && last].filter(Boolean).join(' ');
}

/** Gives a trailer's counts and sums the `equals` that their names and descriptions point to. */
function guessTotals(records: readonly RecordSketch[]): void {
  const details = records.filter(({ name }) => !OPENS.test(name) && !CLOSES.test(name));
  const isNumber = ({ keys }: ItemSketch): boolean =>
    Boolean(keys.picture) || keys.type === 'integer' || keys.type === 'decimal';
  const scaleOf = ({ keys }: ItemSketch): number => (keys.picture ? readPicture(keys.picture, {}) : keys).scale ?? 0;
  for (const field of records
    .filter(({ name }) => CLOSES.test(name))
    .flatMap(({ fields }) => fields.filter(isNumber))) {
    const words = `${field.keys.name} ${field.keys.description ?? ''}`.replaceAll('_', ' ').toLowerCase();
    const [detail] = details;
    if (details.length !== 1 || /hash|credit|debit|batch(es| count)/.test(words)) continue;
    const own = nameInExpression(detail!.name);
    const amounts = detail!.fields.filter((other) => isNumber(other) && scaleOf(other) === scaleOf(field));
    const amount =
      amounts.find(({ keys }) => words.includes(keys.name!.replaceAll('_', ' '))) ??
      (amounts.length === 1 && scaleOf(field) ? amounts[0] : undefined);
    const countsAll = /includ|all (the )?records|header/.test(words) && !/exclud|not includ/.test(words);
    if (/\bcount\b|number of/.test(words) && !scaleOf(field))
      field.keys.equals = countsAll ? 'count(*)' : `count(${own})`;
    else if (/\b(sum|total)\b/.test(words) && amount)
      field.keys.equals = `sum(${own}.${nameInExpression(amount.keys.name!)})`;
    if (field.keys.equals) field.guesses.push('What it must equal is read from its name and description.');
  }
}

function areToldApart(records: readonly RecordSketch[]): boolean {
  const marks = records.map(({ fields }) => fields.findIndex(({ keys }) => keys.is));
  const keys = records.map(({ fields }, i) => fields[marks[i]!]?.keys);
  return (
    keys.every((own, i) => own && (own.start ?? marks[i]) === (keys[0]!.start ?? marks[0])) &&
    new Set(keys.map((own) => own!.is)).size === records.length
  );
}

export function sketchTables(
  source: string,
  stem: string,
  tables: readonly Table[],
  assumed?: readonly Role[],
  encoding?: string,
): LayoutSketch {
  const rows = tables.flatMap((table) => table.rows);
  const isFixed =
    rows.filter((row) => row.end || statedWidth(row)).length > rows.length / 2 ||
    rows.some((row, i) => Number(row.start) > i + 1);
  const names = new Names(['file', 'previous']);
  const isAlone = tables.length === 1;
  const records = tables.map((table, i) =>
    recordOf(table, names.claim(recordName(table.title, isAlone ? stem : `record ${i + 1}`)), isFixed, isAlone),
  );
  const isTold = isAlone || areToldApart(records);
  if (!isTold) readAllAsFirst(records, 'table');
  if (isTold && !isAlone) guessTotals(records);
  const guesses = [
    ...(assumed ? [`The table has no headings. Its positions add up if its columns are ${assumed.join(', ')}.`] : []),
    ...(isFixed ? [] : ['The table gives no lengths, so the file is taken to be CSV.']),
    ...(rows.some((row) => row.required)
      ? []
      : ['The table does not say which fields are required. Plain text may be blank, and the rest may not.']),
    ...(isFixed ? ['Numbers are filled with zeros, and text with blanks.'] : []),
  ];
  const settings = [
    { keys: { description: `Inferred from the field table in ${source}.` }, guesses: [] },
    { keys: { format: isFixed ? 'fixed' : 'delimited' }, guesses },
    {
      keys: { encoding: encoding ?? 'utf-8' },
      guesses: encoding ? [] : ['--encoding sets another, such as ascii or cp037.'],
    },
    ...(isTold && !isAlone
      ? [
          {
            keys: { structure: structureOf(records.map(({ name }) => name)) },
            guesses: ['The order of records is read from their names.'],
          },
        ]
      : []),
  ];
  return { settings, records };
}
