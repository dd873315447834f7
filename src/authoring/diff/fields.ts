// Which of a record's fields have come, gone, moved or been renamed.

import type { Field, Layout, RecordType } from '../../contract/model.ts';
import { pathText } from '../names.ts';
import { BREAKS, breaksIf, type Effect, json, paired, type Remark, SAFE } from './change.ts';
import { fieldRemarks, spellings } from './field.ts';
import { meaningOf } from './wording.ts';

export interface Side {
  readonly layout: Layout;
  readonly record: RecordType;
}

export interface FieldRemark extends Remark {
  readonly field: Field;
  readonly side: Side;
}

export const goesByName = ({ framing }: Layout): boolean =>
  framing.format === 'xml' || (framing.format === 'delimited' && framing.header);

const fieldsOf = ({ record }: Side): Field[] => record.items.filter((item) => item.item === 'field');
export const isFiller = (field: Field): boolean => !field.name && !field.constants && !field.mustBeBlank;
const ownsPlace = (field: Field): boolean => !field.value && field.location.redefines === undefined;
const placed = ({ record }: Side) => record.items.filter((item) => item.item === 'repeat' || ownsPlace(item));
const namesOf = ({ location }: Field): string[] => [...location.columns, ...location.paths.map(pathText)];

/** In words. Equal words are the same place. */
function placeOf(side: Side, field: Field): string {
  const { start, width, rest, redefines } = field.location;
  if (!ownsPlace(field)) return redefines === undefined ? 'a derived value' : `the place of ${redefines}`;
  if (goesByName(side.layout)) return namesOf(field)[0] ?? '';
  const ordinal = placed(side).indexOf(field) + 1;
  if (side.layout.framing.format !== 'fixed') return `cell ${ordinal}${rest ? ' onwards' : ''}`;
  if (start === undefined) {
    const widths = placed(side).map((item) => (item.item === 'field' ? item.location.width : undefined));
    const before = widths
      .slice(0, ordinal - 1)
      .reduce<number>((sum, each) => sum + (typeof each === 'number' ? each : 0), 0);
    return `place ${ordinal} (${typeof width === 'number' ? `${width} wide, ` : ''}after ${before} fixed columns)`;
  }
  if (typeof width !== 'number' || rest) return `column ${start + 1} onwards`;
  return width === 1 ? `column ${start + 1}` : `columns ${start + 1}-${start + width}`;
}

const isNeeded = (field: Field): Effect =>
  field.required === false || field.default || isFiller(field)
    ? 'safe'
    : field.required === true && !field.when
      ? 'breaks'
      : 'unknown';

/** What becomes of a file that has a field, under the side that lacks it. */
function unexpected(field: Field, own: Side, other: Side): Effect {
  const { framing } = other.layout;
  if (!ownsPlace(field)) return 'safe';
  if (framing.format !== 'fixed') return breaksIf(!goesByName(other.layout) || framing.unknown === 'reject');
  const cover = coverOf(field, own, other);
  return breaksIf(
    cover === 'field' || cover === 'blank' || (cover === 'nothing' && framing.extra === 'reject' && !isFiller(field)),
  );
}

/** What becomes of a file that lacks a field, under the side that has it. */
function absent(field: Field, own: Side, other: Side): Effect {
  const { framing } = own.layout;
  if (!ownsPlace(field)) return field.value ? 'safe' : 'unknown';
  if (goesByName(own.layout) || isNeeded(field) === 'breaks') return isNeeded(field);
  if (framing.format === 'delimited') {
    const isLast = placed(own).indexOf(field) >= placed(other).length;
    return isLast && framing.shortRecords === 'allow' ? isNeeded(field) : 'breaks';
  }
  const cover = coverOf(field, own, other);
  if (cover === 'filler') return 'unknown';
  // Blanks that were trimmed from the end of a line do no harm, but a record with no line end has no such slack.
  const isUnbroken =
    framing.format === 'fixed' && framing.lineEnd === 'none' && own.record.length !== other.record.length;
  return cover === 'field' || isUnbroken ? 'breaks' : isNeeded(field);
}

/** What the other side has in a fixed-width field's columns. */
function coverOf(field: Field, own: Side, other: Side): 'nothing' | 'filler' | 'blank' | 'field' {
  const { start, width } = field.location;
  if (start === undefined) return placed(own).indexOf(field) >= placed(other).length ? 'nothing' : 'field';
  const end = typeof width === 'number' ? start + width : Infinity;
  const over = placed(other).filter((item) => {
    const there = item.item === 'field' ? item.location : { start: item.start, width: undefined };
    const from = there.start ?? 0;
    return from < end && (typeof there.width !== 'number' || from + there.width > start);
  });
  if (over.some((item) => item.item === 'repeat' || !(isFiller(item) || item.mustBeBlank))) return 'field';
  if (over.some((item) => item.item === 'field' && item.mustBeBlank)) return 'blank';
  return over.length > 0 || start < (other.record.length ?? 0) ? 'filler' : 'nothing';
}

function moveRemark(old: Side, fresh: Side, was: Field, is: Field): Remark | false {
  if (goesByName(fresh.layout) && ownsPlace(was) && ownsPlace(is))
    return spellings(fresh.layout.framing.format === 'xml' ? 'its path' : 'its heading', namesOf(was), namesOf(is));
  const [from, to] = [placeOf(old, was), placeOf(fresh, is)];
  if (from === to) {
    const [a, b] = [meaningOf(old.layout, was.location.width), meaningOf(fresh.layout, is.location.width)];
    return a !== b && { message: 'its width changes', senders: 'unknown', readers: 'unknown' };
  }
  // Text at the left of a line's last field reads the same in a wider one.
  const grows =
    placed(old).at(-1) === was &&
    was.location.start === is.location.start &&
    is.type.kind === 'text' &&
    is.spelling.align === 'left' &&
    Number(is.location.width) > Number(was.location.width) &&
    fresh.layout.framing.format === 'fixed' &&
    fresh.layout.framing.lineEnd !== 'none';
  return { message: `it moves from ${from} to ${to}`, ...BREAKS, senders: breaksIf(!grows) };
}

/** A field that has gone and one that has come in its very place are one field, renamed. Fixed fillers are only gaps. */
function pairsOf(old: Side, fresh: Side): [Field | undefined, Field | undefined][] {
  const keyed = (side: Side) =>
    fieldsOf(side)
      .filter((field) => !isFiller(field) || side.layout.framing.format !== 'fixed')
      .map((field) => ({ field, key: field.name ?? json([placeOf(side, field)]) }));
  const pairs = paired(keyed(old), keyed(fresh), ({ key }) => key).map(([a, b]) => [a?.field, b?.field] as const);
  const gone = new Set(pairs.flatMap(([was, is]) => (is ? [] : was!)));
  const kept = pairs.flatMap(([was, is]): [Field | undefined, Field][] => {
    if (!is) return [];
    const before = was ?? [...gone].find((field) => ownsPlace(field) && placeOf(old, field) === placeOf(fresh, is));
    gone.delete(before!);
    return [[before, is]];
  });
  return [...kept, ...[...gone].map((field): [Field, undefined] => [field, undefined])];
}

function pairRemarks(old: Side, fresh: Side, was?: Field, is?: Field): Remark[] {
  if (!was) {
    const kind = is!.value ? 'it is new' : `it is new and ${isNeeded(is!) === 'safe' ? 'optional' : 'required'}`;
    const message = `${kind}, ${is!.value ? 'as' : 'at'} ${placeOf(fresh, is!)}`;
    return [{ message, senders: absent(is!, fresh, old), readers: unexpected(is!, fresh, old) }];
  }
  if (!is) {
    const readers = was.name ? 'breaks' : absent(was, old, fresh);
    return [
      {
        message: `it is removed; it was ${was.value ? '' : 'at '}${placeOf(old, was)}`,
        senders: unexpected(was, old, fresh),
        readers,
      },
    ];
  }
  const renamed = was.name !== is.name && {
    message: was.name ? `it was named ${was.name}` : 'it had no name',
    ...SAFE,
    readers: breaksIf(was.name !== undefined),
  };
  const own = fieldRemarks({ layout: old.layout, field: was }, { layout: fresh.layout, field: is });
  return [renamed, moveRemark(old, fresh, was, is), ...own].filter((remark) => remark !== false);
}

export const fieldsRemarks = (old: Side, fresh: Side): FieldRemark[] =>
  pairsOf(old, fresh).flatMap(([was, is]) =>
    pairRemarks(old, fresh, was, is).map((remark) => ({ ...remark, field: is ?? was!, side: is ? fresh : old })),
  );
