// Breaks what one field says of itself, by writing other text over it in a valid file.
import { plainDialect } from '../../codec/dialect.ts';
import { rawNumberBytes } from '../../codec/types/raw-number.ts';
import { codecs } from '../../codec/types/value.ts';
import type { Field, Layout, RecordType } from '../../contract/model.ts';
import { isComputed } from '../../contract/uses.ts';
import type { Exact } from '../../expression/exact.ts';
import { isNumeric, valueText } from '../../expression/value.ts';
import type { FindingCode } from '../../finding/codes.ts';
import { either } from '../../finding/nearest.ts';
import { fits, type Known, roomOf, stepped } from '../sample/values.ts';
import { type Break, type Made, marking } from './break.ts';
import type { Workshop } from './workshop.ts';

interface Spoiling {
  readonly code: FindingCode;
  readonly rule: string;
  /** What to write in place of a value and its text. */
  texts(value: Known, text: string): (string | Buffer)[];
  /** The same fault in a row to write, for where other values rest on this one. */
  plain?(own: string): string | undefined;
}

const UNREADABLE = {
  integer: 'bad-number',
  decimal: 'bad-number',
  date: 'bad-date',
  timestamp: 'bad-date',
  time: 'bad-time',
  flag: 'bad-flag',
} as const;

const lastChanged = (text: string): string[] => [...'X?9'].map((character) => text.trimEnd().slice(0, -1) + character);

export function spelt(layout: Layout, field: Field, value: Known): (string | Buffer)[] {
  const { spelling, location, type } = field;
  if (isNumeric(type) && spelling.usage !== 'text')
    return [rawNumberBytes(value as Exact, Number(location.width), spelling) ?? []].flat();
  const text = codecs[type.kind].spell(value, field, plainDialect(layout).habits);
  return typeof text === 'string' ? [text] : [];
}

/** Values beside a field's own that are in none of its codes. */
function strangers(field: Field, value: Known): Known[] {
  const near = [1, -1, 7, 40].flatMap((steps) => stepped(value, steps, field.type.kind) ?? []);
  const others = typeof value === 'string' ? lastChanged(value) : [];
  return [...near, ...others].filter((other) => !fits(field, other) && fits({ ...field, codes: undefined }, other));
}

function spoilingsOf(layout: Layout, record: RecordType, field: Field): Spoiling[] {
  const { type, spelling, codes, pattern, constants } = field;
  const { kind } = type;
  const isFixed = layout.framing.format === 'fixed';
  const expected = codecs[kind].expected(field, plainDialect(layout).habits);
  if (constants)
    return record.identifiers.includes(field)
      ? []
      : [{ code: 'constant', rule: `is ${expected}`, texts: (_, text) => lastChanged(text) }];
  if (field.mustBeBlank) return [{ code: 'not-blank', rule: 'is blank', texts: () => ['X'] }];
  const room = roomOf(field);
  const isRaw = spelling.usage !== 'text';
  const canBeBlank = !isRaw && !(kind === 'flag' && spelling.flags.some((flag) => !flag.trim()));
  const all: (Spoiling | false | undefined)[] = [
    field.required === true &&
      canBeBlank && { code: 'required', rule: 'is required', texts: () => [''], plain: () => undefined },
    kind !== 'text' &&
      field.invalid !== 'ignore' &&
      (!isRaw || spelling.usage === 'packed') && {
        code: UNREADABLE[kind],
        rule: `is ${expected}`,
        texts: (_, text) =>
          isRaw
            ? [Buffer.alloc(Number(field.location.width), 0xee)]
            : [...(isNumeric(type) ? [] : [text.replace(/\d/g, '7')]), ...lastChanged(text), '?'],
      },
    codes && {
      code: 'code',
      rule: `is ${either(codes.map((code) => valueText(code, type)))}`,
      texts: (value) => strangers(field, value).flatMap((other) => spelt(layout, field, other)),
      plain: () => strangers(field, codes[0]!).map((other) => valueText(other, type))[0],
    },
    pattern !== undefined && {
      code: 'pattern',
      rule: `matches ${pattern}`,
      texts: (_, text) => [...lastChanged(text), '?'],
      plain: (own) => lastChanged(own)[0],
    },
    !isFixed &&
      kind === 'text' &&
      room < 10_000 &&
      !codes &&
      pattern === undefined && {
        code: field.cut ? 'cut' : 'overflow',
        rule: `has up to ${room} characters`,
        texts: (_, text) => [text.padEnd(room + 1, 'X')],
      },
    !isFixed &&
      kind === 'decimal' &&
      spelling.point === 'free' && {
        code: 'too-many-decimals',
        rule: `has up to ${type.scale} decimals`,
        texts: (value) => [
          `${valueText(value, type)}${type.scale ? '' : '.'}0001`.replace('.', layout.decimalMark ?? '.'),
        ],
      },
  ];
  return all.filter((spoiling) => typeof spoiling === 'object');
}

/** Valid files with other text in one place of a field. */
export async function* overwritten(
  workshop: Workshop,
  record: RecordType,
  field: Field,
  texts: Spoiling['texts'],
): AsyncGenerator<Made> {
  const { framing } = workshop.layout;
  const { align, pad } = field.spelling;
  for await (const [specimen, spot] of workshop.places(record, field)) {
    const own = specimen.text(spot);
    const padded = (text: string): string =>
      text[align === 'left' ? 'padEnd' : 'padStart'](own.length, text ? pad : ' ').slice(0, own.length);
    const keepsWidth = framing.format === 'fixed' && !field.location.rest;
    for (const text of texts(spot.value ?? '', own))
      yield specimen.with(spot, keepsWidth && typeof text === 'string' ? padded(text) : text);
  }
}

export function fieldBreaks(workshop: Workshop, record: RecordType): Break[] {
  const { layout } = workshop;
  async function* candidates(field: Field, { texts, plain }: Spoiling): AsyncGenerator<Made> {
    yield* overwritten(workshop, record, field, texts);
    if (plain && !isComputed(record, field)) yield* workshop.rewritten(record, field, plain);
  }
  return record.fields
    .filter((field) => !field.value)
    .flatMap((field) =>
      spoilingsOf(layout, record, field).map((spoiling) => ({
        label: `${record.name}-${field.name}-${spoiling.code}`,
        rule: `${record.name}: ${field.name} ${spoiling.rule}`,
        owns: marking(spoiling.code, record.name, field.name),
        candidates: () => candidates(field, spoiling),
      })),
    );
}
