// How a field's value is written out, and how much room that takes.
import type { Kind } from '../../expression/value.ts';
import { formatWidth, ISO_FORMATS } from '../date-format.ts';
import type { Spelling } from '../model.ts';
import type { Context } from './draft.ts';
import type { ItemSource } from './field-schema.ts';

const PACKED_FORMATS = { date: 'yyyyMMdd', time: 'HHmmss', timestamp: 'yyyyMMddHHmmss' };

export const isTemporal = (kind: Kind): kind is keyof typeof ISO_FORMATS => kind in ISO_FORMATS;

function pointOf({ usage = 'text', picture, point }: ItemSource, kind: Kind, fixed: boolean): Spelling['point'] {
  if (usage !== 'text') return 'implied';
  if (kind === 'decimal' || picture) return point ?? (fixed ? 'exact' : 'free');
  return fixed ? 'implied' : 'free';
}

export function spellingOf(item: ItemSource, kind: Kind, fixed: boolean, signApart: boolean): Spelling {
  const numeric = kind === 'integer' || kind === 'decimal';
  const usage = item.usage ?? 'text';
  const format = item.format ?? (fixed && isTemporal(kind) ? PACKED_FORMATS[kind] : 'iso');
  return {
    usage,
    align: item.align ?? (numeric ? 'right' : 'left'),
    pad: item.pad ?? ' ',
    trim: item.trim ?? !fixed,
    sign: item.sign ?? 'optional',
    signApart,
    point: pointOf(item, kind, fixed),
    format,
    century: item.century,
    toUtc: item.offset === 'utc',
    flags: item.flags ?? ['Y', 'N'],
  };
}

/** The most digits that a number of this width can have. */
export function digitsIn(width: number, scale: number, { usage, point, sign }: Spelling): number {
  if (usage === 'packed') return 2 * width - 1;
  if (usage !== 'text') return String(2n ** BigInt(8 * width)).length;
  const signColumn = Number(['leading', 'trailing', 'trailing-minus'].includes(sign));
  return Math.max(width - signColumn + (point === 'free' ? scale : point === 'exact' && scale ? -1 : 0), scale, 1);
}

/** The columns that a text takes. */
export function columnsOf(text: string, { charset, source }: Context): number {
  const inCharacters = source.widths === 'characters' || charset.family === 'wide';
  return inCharacters ? [...text].length : (charset.encode(text)?.length ?? text.length);
}

/** The width of a fixed-width field that gives none. */
export function naturalWidth(item: ItemSource, kind: Kind, spelling: Spelling, context: Context): number | undefined {
  const longest = (texts: readonly string[]): number => Math.max(...texts.map((text) => columnsOf(text, context)));
  if (item.end !== undefined) return item.end - (item.start ?? 1) + 1;
  if (item.is) return longest(item.is);
  if (item.rest) return undefined;
  if (kind === 'flag') return longest(spelling.flags);
  return isTemporal(kind) ? formatWidth(spelling.format === 'iso' ? ISO_FORMATS[kind] : spelling.format) : undefined;
}
