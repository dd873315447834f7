// Why a fixed-width record does not fit: one finding for the cause, in place of one for every field that it moved.
import { isUtf8 } from 'node:buffer';
import { type Charset, charsetNamed } from '../../contract/charset.ts';
import type { Field } from '../../contract/model.ts';
import type { Dialect } from '../dialect.ts';
import type { Site, Span } from '../judge/site.ts';
import { byteCount } from '../judge/wording.ts';
import { Fault } from '../types/field-type.ts';
import { constrain, readValue, unpad } from '../types/value.ts';

export interface Shift {
  /** The field in or before which bytes were gained or lost. */
  readonly field: Field;
  readonly span: Span;
  readonly by: number;
  readonly cause: string;
  /** Whether a character of several bytes is to blame. */
  readonly wide: boolean;
}

const MANY_FAULTS = 4;
/** 1, -1, 2, -2 and so on. */
const DISTANCES = Array.from({ length: 32 }, (_, i) => (i % 2 ? -1 : 1) * (1 + (i >> 1)));

const spanOf = ({ location }: Field, by = 0): Span => [
  location.start! + by,
  location.start! + by + Number(location.width ?? 1e9),
];

const labelOf = (field: Field): string => (field.name ? `\`${field.name}\`` : `column ${spanOf(field)[1]}`);

function isSound(field: Field, bytes: Buffer, by: number, charset: Charset, dialect: Dialect): boolean {
  const [start, end] = spanOf(field, by);
  const text =
    start >= 0 && (end <= bytes.length || field.type.kind === 'text' || start >= bytes.length)
      ? charset.decode(bytes.subarray(start, end))
      : undefined;
  const value = text === undefined ? undefined : readValue(unpad(text, field), field, dialect.habits);
  if (value === null) return field.required !== true || Boolean(field.constants);
  return value !== undefined && !(value instanceof Fault) && !(constrain(value, field) instanceof Fault);
}

function wideShift(site: Site, fields: readonly Field[], charset: Charset, secret: boolean): Shift | undefined {
  const { bytes } = site;
  const text =
    charset.family === 'multibyte'
      ? charset.decode(bytes)
      : charset.family !== 'ebcdic' && isUtf8(bytes)
        ? bytes.toString()
        : undefined;
  const first = bytes.findIndex((byte) => byte > 127);
  const field = fields.findLast((candidate) => candidate.location.start! <= first);
  if (
    !text ||
    !field ||
    bytes.length === site.record!.length ||
    (field.location.rest && bytes.length <= spanOf(field)[1])
  )
    return undefined;
  const sizeOf = (part: string): number =>
    charset.family === 'multibyte' ? charset.encode(part)!.length : Buffer.byteLength(part);
  const characters = [...text].slice(...spanOf(field));
  const by = sizeOf(characters.join('')) - characters.length;
  const culprit = characters.find((character) => sizeOf(character) > 1);
  if (!culprit) return undefined;
  const which = secret ? 'a character in it' : `\`${culprit}\``;
  const cause = `every field after ${labelOf(field)} is ${byteCount(by)} late: ${which} takes ${byteCount(sizeOf(culprit))}`;
  return { field, span: [spanOf(field)[0], spanOf(field, by)[1]], by, cause, wide: true };
}

/** Looks for one gain or loss of bytes, at or before the first field at fault, after which the rest reads well. */
export function findShift(site: Site, faulty: readonly Field[], dialect: Dialect, secret: boolean): Shift | undefined {
  const fields = site.fields.filter((field) => !field.location.redefines && !field.when);
  const charset = charsetNamed(dialect.encoding)!;
  const placed = fields.every(
    ({ location, spelling }) =>
      location.start !== undefined && typeof location.width !== 'object' && spelling.usage === 'text',
  );
  if (!placed || site.record!.repeatOf !== undefined) return undefined;
  const first = fields.findIndex((field) => faulty.includes(field));
  const fitsAfter = (at: number, by: number): boolean =>
    fields.slice(at + 1).every((field) => isSound(field, site.bytes, by, charset, dialect));

  const wide = wideShift(site, fields, charset, secret);
  const explains = wide && (first < 0 || first >= fields.indexOf(wide.field));
  if (
    explains &&
    (fitsAfter(fields.indexOf(wide.field), wide.by) ||
      fields.some(
        (field) => field !== wide.field && site.bytes.subarray(...spanOf(field, wide.by)).some((byte) => byte > 127),
      ))
  )
    return wide;
  if (first < 0) return undefined;

  const { length } = site.record!;
  const surplus = length === undefined ? 0 : site.bytes.length - length;
  // The more fields a shift would mend, the less likely it is to fit by chance, and so the wider the search.
  const many = faulty.length >= MANY_FAULTS;
  const guesses = faulty.length > 1 ? DISTANCES.filter((distance) => many || Math.abs(distance) <= 4) : [];
  const distances = first < fields.length - 1 ? [...(surplus ? [surplus] : []), ...guesses] : [];
  // Bytes that were lost may have been the end of one field and the start of the next.
  const by =
    distances.find((distance) => fitsAfter(first, distance)) ??
    distances.find((distance) => many && fitsAfter(first + 1, distance));
  if (by === undefined) return undefined;
  const field = fields[first]!;
  const where = `in or before ${labelOf(field)}`;
  const cause = `${byteCount(Math.abs(by))} ${Math.abs(by) === 1 ? 'is' : 'are'} ${by > 0 ? 'extra' : 'missing'} ${where}, so every later field is ${by > 0 ? 'late' : 'early'}`;
  return { field, span: spanOf(field), by, cause, wide: false };
}
