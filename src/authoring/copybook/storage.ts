// How an elementary entry is held in bytes, as a layout's keys.
import { readPicture } from '../../contract/layout/picture.ts';
import { ExpressionError } from '../../expression/tree.ts';
import type { Keys } from '../sketch.ts';
import type { Entry } from './clauses.ts';
import { areasOf } from './entries.ts';
import { refuse } from './words.ts';

export interface Storage {
  /** `digits` are unsigned and plain. `raw` bytes are not characters. */
  readonly holds: 'text' | 'digits' | 'number' | 'raw';
  readonly width: number;
  readonly keys: Keys;
  readonly guesses: string[];
}

const MAX_DIGITS = { display: 38, packed: 38, binary: 18, native: 18 };
const EDITED = /^[XA9ZB0/,.*$£+-]+(CR|DB)?$/;

function rawStorage(picture: string, entry: Entry, bigEndian: boolean): Storage {
  const native = entry.usage === 'native';
  const usage = entry.usage === 'packed' ? 'packed' : native && !bigEndian ? 'little-endian' : 'binary';
  const { width } = readPicture(picture, { usage });
  // COMP-5 uses all of its bits, whatever its picture says.
  const precision = native ? String(2n ** BigInt(8 * width)).length : undefined;
  const guesses =
    native && !bigEndian ? ['COMP-5 has the byte order of its machine. For big-endian, set `usage: binary`.'] : [];
  return { holds: 'raw', width, keys: { picture, usage, precision }, guesses };
}

function zonedStorage(picture: string, { sign: clause, blankWhenZero }: Entry): Storage {
  const signed = picture.startsWith('S');
  const apart = clause?.leading ? 'leading' : 'trailing';
  const sign = !signed ? undefined : clause?.separate ? apart : clause?.leading ? 'leading-overpunch' : undefined;
  const keys: Keys = { picture, sign, means: blankWhenZero ? { '': '0' } : undefined };
  return {
    holds: signed || blankWhenZero ? 'number' : 'digits',
    width: readPicture(picture, { sign }).width,
    keys,
    guesses: [],
  };
}

function editedStorage(picture: string, spelt: string, { blankWhenZero }: Entry): Storage {
  try {
    // Zeros after the point are only ever suppressed all together, when the whole field is blank.
    const plain = /\.Z/.test(spelt) ? spelt.replace(/(?<=\.Z*)Z/g, '9') : picture;
    const { width } = readPicture(plain, {});
    const means = blankWhenZero || !spelt.includes('9') ? { '': '0' } : undefined;
    // With its point written out, a number reads the same however the sender aligned it.
    const keys = { picture: plain, trim: spelt.includes('.') || undefined, means };
    return { holds: 'number', width, keys, guesses: [] };
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    const width = spelt.replace('V', '').length;
    return {
      holds: 'text',
      width,
      keys: { width },
      guesses: [`PIC ${picture} is edited for print, and is kept as text.`],
    };
  }
}

export function storageOf(entry: Entry, bigEndian = true): Storage {
  const word =
    entry.picture ?? refuse(entry.at, `${entry.name ?? 'FILLER'} has neither a picture nor entries under it`);
  const { usage = 'display' } = entry;
  const picture = word.text;
  const spelt = picture.replace(/(.)\((0*[1-9]\d{0,4})\)/g, (_, symbol: string, times: string) =>
    symbol.repeat(Number(times)),
  );
  if (/^S?(9+V?9*|V9+)$/.test(spelt)) {
    if (spelt.replace(/[SV]/g, '').length > MAX_DIGITS[usage])
      refuse(word, `a number of this usage has at most ${MAX_DIGITS[usage]} digits`);
    return usage === 'display' ? zonedStorage(picture, entry) : rawStorage(picture, entry, bigEndian);
  }
  if (spelt.includes('P'))
    refuse(word, 'P in a picture is not supported; leave it out, and scale the number in a derived field');
  if (/^[NG]+$/.test(spelt))
    refuse(word, 'double-byte pictures are not supported; to pass over it, make it a FILLER of its size');
  if (usage !== 'display') refuse(word, 'a packed or binary field needs a picture of 9, S and V');
  if (/^[XA9]+$/.test(spelt))
    return {
      holds: 'text',
      width: spelt.length,
      keys: { picture, align: entry.justified ? 'right' : undefined },
      guesses: [],
    };
  return EDITED.test(spelt.replace('V', ''))
    ? editedStorage(picture, spelt, entry)
    : refuse(word, `${picture} is not a picture`);
}

/** The bytes of one occurrence, with every table inside it full. */
export function elementSize(entry: Entry): number {
  if (entry.children.length === 0) return storageOf(entry).width;
  return areasOf(entry).reduce((sum, views) => sum + Math.max(...views.map(sizeOf)), 0);
}

export const sizeOf = (entry: Entry): number => elementSize(entry) * (entry.occurs?.max ?? 1);
