// Breaks what one field says of itself, by writing other text over it in a valid file.
import { plainDialect } from '../../codec/dialect.ts';
import { rawNumberBytes } from '../../codec/types/raw-number.ts';
import { codecs } from '../../codec/types/value.ts';
import type { Field, Layout, RecordType } from '../../contract/model.ts';
import type { Exact } from '../../expression/exact.ts';
import { isNumeric, valueText } from '../../expression/value.ts';
import type { FindingCode } from '../../finding/codes.ts';
import { either } from '../../finding/nearest.ts';
import { fits, type Known, roomOf, stepped } from '../sample/values.ts';
import { type Break, type Made, marking } from './break.ts';
import type { Specimen, Specimens, Stretch } from './specimen.ts';

interface Spoiling {
  readonly code: FindingCode;
  readonly rule: string;
  /** What to write in place of a value and its text. */
  texts(value: Known, text: string): (string | Buffer)[];
}

const UNREADABLE = { integer: 'bad-number', decimal: 'bad-number', date: 'bad-date', timestamp: 'bad-date', time: 'bad-time', flag: 'bad-flag' } as const;
const MOST_PLACES = 3;

const lastChanged = (text: string): string[] => [...'X?9'].map((character) => text.trimEnd().slice(0, -1) + character);

function spelt(layout: Layout, field: Field, value: Known): (string | Buffer)[] {
  const { spelling, location, type } = field;
  if (isNumeric(type) && spelling.usage !== 'text') return [rawNumberBytes(value as Exact, Number(location.width), spelling) ?? []].flat();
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
  if (constants) return record.identifiers.includes(field) ? [] : [{ code: 'constant', rule: `is ${expected}`, texts: (_, text) => lastChanged(text) }];
  if (field.mustBeBlank) return [{ code: 'not-blank', rule: 'is blank', texts: () => ['X'] }];
  const room = roomOf(field);
  const isRaw = spelling.usage !== 'text';
  const canBeBlank = !isRaw && !(kind === 'flag' && spelling.flags.some((flag) => !flag.trim()));
  const all: (Spoiling | false | undefined)[] = [
    field.required === true && canBeBlank && { code: 'required', rule: 'is required', texts: () => [''] },
    kind !== 'text' && field.invalid !== 'ignore' && (!isRaw || spelling.usage === 'packed') && {
      code: UNREADABLE[kind],
      rule: `is ${expected}`,
      texts: (_, text) => (isRaw ? [Buffer.alloc(Number(field.location.width), 0xee)] : [text.replace(/\d/g, '7'), ...lastChanged(text), '?']),
    },
    codes && {
      code: 'code',
      rule: `is ${either(codes.map((code) => valueText(code, type)))}`,
      texts: (value) => strangers(field, value).flatMap((other) => spelt(layout, field, other)),
    },
    pattern !== undefined && { code: 'pattern', rule: `matches ${pattern}`, texts: (_, text) => [...lastChanged(text), '?'] },
    !isFixed && kind === 'text' && room < 10_000 && !codes && pattern === undefined && {
      code: field.cut ? 'cut' : 'overflow',
      rule: `has up to ${room} characters`,
      texts: (_, text) => [text.padEnd(room + 1, 'X')],
    },
    !isFixed && kind === 'decimal' && spelling.point === 'free' && {
      code: 'too-many-decimals',
      rule: `has up to ${type.scale} decimals`,
      texts: (value) => [`${valueText(value, type)}${type.scale ? '' : '.'}0001`.replace('.', layout.decimalMark ?? '.')],
    },
  ];
  return all.filter((spoiling) => typeof spoiling === 'object');
}

function overwritten(layout: Layout, specimen: Specimen, field: Field, place: Stretch, text: string | Buffer): Made {
  if (layout.framing.format !== 'fixed' || typeof text !== 'string' || field.location.rest) return specimen.with(place, text);
  const width = layout.framing.widths === 'bytes' && !plainDialect(layout).transcoded ? place.to - place.from : specimen.text(place).length;
  const { align, pad } = field.spelling;
  return specimen.with(place, text[align === 'left' ? 'padEnd' : 'padStart'](width, text ? pad : ' ').slice(0, width));
}

export function fieldBreaks(layout: Layout, record: RecordType, specimens: Specimens): Break[] {
  async function* candidates(field: Field, { texts }: Spoiling): AsyncGenerator<Made> {
    let tried = 0;
    for await (const specimen of specimens(record.index)) {
      const places = specimen.spots.flatMap((spot) => spot.fields).filter((place) => place.field === field);
      const filled = places.filter(({ value }) => value !== null || field.mustBeBlank);
      for (const place of filled.slice(0, MOST_PLACES)) {
        for (const text of texts(place.value ?? '', specimen.text(place))) yield overwritten(layout, specimen, field, place, text);
        if (++tried > 2 * MOST_PLACES) return;
      }
    }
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
