// What has changed in one field, apart from where it lies.
import type { Field, Layout, Spelling } from '../../contract/model.ts';
import { isNumeric, valueText } from '../../expression/value.ts';
import {
  BREAKS,
  bothWays,
  breaksIf,
  type Effects,
  json,
  lacking,
  type Remark,
  SAFE,
  UNKNOWN,
  unknownIf,
} from './change.ts';
import { goesFrom, meaningOf, shown, typeText } from './wording.ts';

export interface Placed {
  readonly layout: Layout;
  readonly field: Field;
}

type Aspect = (old: Placed, fresh: Placed) => Remark | false;

const room = ({ type }: Field): number => (isNumeric(type) ? type.precision - type.scale : (type.size ?? Infinity));

const type: Aspect = ({ field: old }, { field: fresh }) => {
  if (typeText(old.type) === typeText(fresh.type)) return false;
  const message = `its type changes from ${typeText(old.type)} to ${typeText(fresh.type)}`;
  const alike = old.type.kind === fresh.type.kind || (isNumeric(old.type) && isNumeric(fresh.type));
  if (!alike) return { message, ...BREAKS };
  const shrinks = room(fresh) < room(old) || fresh.type.scale < old.type.scale;
  const rescaled = fresh.type.scale !== old.type.scale && fresh.spelling.point !== 'free';
  return { message, senders: breaksIf(shrinks || rescaled), readers: 'breaks' };
};

const required: Aspect = (old, fresh) => {
  const [was, is] = [old.field.required, fresh.field.required];
  if (meaningOf(old.layout, was) === meaningOf(fresh.layout, is)) return false;
  const refuses = (written: Field['required'], read: Field['required']) =>
    written === true || read === false ? 'safe' : written === false || read === true ? 'breaks' : 'unknown';
  const message =
    typeof is === 'object' ? 'it is now required on a new condition' : `it is now ${is ? 'required' : 'optional'}`;
  return { message, ...bothWays(was, is, refuses) };
};

/** Breaking `codes` or `pattern` may be only a warning. */
const enforced = (field: Field): boolean => field.severity === 'error';

const codes: Aspect = ({ field: old }, { field: fresh }) => {
  const listOf = (field: Field) => field.codes?.map((code) => valueText(code, field.type));
  const [was, is] = [listOf(old), listOf(fresh)];
  const [gone, added] = [lacking(was ?? [], is ?? []), lacking(is ?? [], was ?? [])];
  if (gone.length + added.length === 0) return false;
  const list = (texts: readonly string[]): string =>
    old.sensitive || fresh.sensitive ? 'some' : texts.map(shown).join(', ');
  const both = [
    ...(added.length > 0 ? [`gain ${list(added)}`] : []),
    ...(gone.length > 0 ? [`lose ${list(gone)}`] : []),
  ];
  const message = !was
    ? `it now takes only ${list(added)}`
    : is
      ? `its codes ${both.join(' and ')}`
      : 'it no longer has codes';
  const refuses = (written: Field, read: Field) =>
    breaksIf(enforced(read) && !!read.codes && (!written.codes || lacking(listOf(written)!, listOf(read)!).length > 0));
  return { message, ...bothWays(old, fresh, refuses) };
};

const pattern: Aspect = ({ field: old }, { field: fresh }) =>
  old.pattern !== fresh.pattern && {
    message: `its pattern changes from ${old.pattern ?? 'none'} to ${fresh.pattern ?? 'none'}`,
    ...bothWays(old, fresh, (_, read) => unknownIf(read.pattern !== undefined && enforced(read))),
  };

/** Any of a list is read, and the first is written. */
export const spellings = (what: string, old: readonly unknown[] = [], fresh: readonly unknown[] = []): Remark | false =>
  json(old) !== json(fresh) && {
    message: goesFrom(what, old.length > 1 ? old : old[0], fresh.length > 1 ? fresh : fresh[0]),
    senders: breaksIf(fresh.length > 0 && (old.length === 0 || lacking(old, fresh).length > 0)),
    readers: breaksIf(old.length > 0 && (fresh.length === 0 || lacking(fresh.slice(0, 1), old).length > 0)),
  };

/** A switch whose `strict` setting refuses files that the other takes. */
const strictness =
  (
    words: readonly [strict: string, lax: string],
    strict: (field: Field) => boolean,
    matters = (_: Field) => true,
  ): Aspect =>
  ({ field: old }, { field: fresh }) =>
    strict(old) !== strict(fresh) &&
    matters(old) &&
    matters(fresh) && {
      message: words[strict(fresh) ? 0 : 1],
      ...bothWays(old, fresh, (_, read) => breaksIf(strict(read))),
    };

const computed =
  (message: string, part: (field: Field) => unknown, effects: Effects): Aspect =>
  (old, fresh) =>
    meaningOf(old.layout, part(old.field)) !== meaningOf(fresh.layout, part(fresh.field)) && { message, ...effects };

const isLimited = (field: Field): boolean => field.codes !== undefined || field.pattern !== undefined;

const aspects: readonly Aspect[] = [
  type,
  required,
  codes,
  pattern,
  (old, fresh) => spellings('its constant', old.field.constants, fresh.field.constants),
  strictness(['it must now be blank', 'it need no longer be blank'], (field) => field.mustBeBlank),
  strictness(['letter case now counts', 'letter case no longer counts'], (field) => !field.ignoreCase),
  strictness(['long text is now refused', 'long text is now cut'], (field) => !field.cut),
  strictness(
    ['an unreadable value is now refused', 'an unreadable value is now empty'],
    (field) => field.invalid === 'reject',
  ),
  strictness(['a wrong value is now an error', 'a wrong value is now a warning'], enforced, isLimited),
  computed('the condition on which it exists changes', (field) => field.when, UNKNOWN),
  computed('the spellings in `means` change', (field) => field.means, UNKNOWN),
  computed('its default changes, so an empty one means something else', (field) => field.default, BREAKS),
  computed('the way that its value is derived changes', (field) => field.value, {
    senders: 'safe',
    readers: 'unknown',
  }),
  computed('what it redefines changes', (field) => field.location.redefines, BREAKS),
  computed('the text that joins its values changes', (field) => field.location.join, BREAKS),
  computed('whether it is masked as sensitive changes', (field) => field.sensitive, SAFE),
];

/** Readers forgive a good deal in these, and what they forgive depends on the values. */
const FORGIVING: readonly string[] = ['align', 'pad', 'trim', 'signApart'];
const SPELLING_WORDS: Readonly<Record<string, string>> = { signApart: 'sign position', toUtc: 'offset: utc' };

function spellingRemarks(old: Spelling, fresh: Spelling): Remark[] {
  const keys = [...new Set([...Object.keys(old), ...Object.keys(fresh)])] as (keyof Spelling)[];
  return keys.flatMap((key) => {
    if (json(old[key]) === json(fresh[key])) return [];
    const widens = (written: Spelling, read: Spelling): boolean =>
      (key === 'sign' && read.sign === 'optional' && ['none', 'leading'].includes(written.sign)) ||
      (key === 'point' && read.point === 'free' && written.point === 'exact') ||
      (key === 'toUtc' && read.toUtc);
    const effects = FORGIVING.includes(key) ? UNKNOWN : bothWays(old, fresh, (a, b) => breaksIf(!widens(a, b)));
    return { message: goesFrom(`its ${SPELLING_WORDS[key] ?? key}`, old[key], fresh[key]), ...effects };
  });
}

export function fieldRemarks(old: Placed, fresh: Placed): Remark[] {
  const sameKind = old.field.type.kind === fresh.field.type.kind;
  return [
    ...aspects.flatMap((aspect) => aspect(old, fresh) || []),
    ...(sameKind && !fresh.field.value ? spellingRemarks(old.field.spelling, fresh.field.spelling) : []),
  ];
}
