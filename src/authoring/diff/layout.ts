// Every change between two layouts, each with its place.

import type { Document, Path } from '../../contract/document.ts';
import type { Layout, Repeat, Rule } from '../../contract/model.ts';
import { pathText } from '../names.ts';
import {
  BREAKS,
  bothWays,
  breaksIf,
  type Change,
  type DocumentOf,
  json,
  paired,
  type Remark,
  SAFE,
  UNKNOWN,
  unknownIf,
} from './change.ts';
import { spellings } from './field.ts';
import { fieldsRemarks, goesByName, isFiller, type Side } from './fields.ts';
import { framingRemarks } from './framing.ts';
import { holdersOf } from './structure.ts';
import { meaningOf } from './wording.ts';

/** The first entry with this name under `data`, however deep. */
function pathToName(data: unknown, name: string): Path | undefined {
  if (typeof data !== 'object' || data === null) return undefined;
  if (Reflect.get(data, 'name') === name) return [];
  for (const [key, inner] of Object.entries(data)) {
    const path = pathToName(inner, name);
    if (path) return [Array.isArray(data) ? Number(key) : key, ...path];
  }
  return undefined;
}

function pathOf(document: Document, record: string, field?: string): Path {
  const { records } = Object(document.data);
  const own = record in Object(records) ? [record] : (pathToName(records, record) ?? []);
  const data = own.reduce((outer, key) => outer[key], records);
  return ['records', ...own, ...((field && pathToName(data, field)) || [])];
}

interface RuleRemark extends Remark {
  readonly field?: string;
  readonly gone: boolean;
}

/** The `min` and `max` of a nested record, which are compared as such. */
const isBound = ({ code }: Rule): boolean => code === 'missing-record' || code === 'misplaced-record';

function ruleRemarks(old: Layout, fresh: Layout, before: readonly Rule[], after: readonly Rule[]): RuleRemark[] {
  const keyOf = (layout: Layout, { expression, severity }: Rule): string => meaningOf(layout, [expression, severity]);
  const only = (rules: readonly Rule[], layout: Layout, others: readonly Rule[], other: Layout): Rule[] =>
    rules.filter((rule) => !isBound(rule) && !others.some((each) => keyOf(other, each) === keyOf(layout, rule)));
  const [gone, added] = [only(before, old, after, fresh), only(after, fresh, before, old)];
  const nameOf = (rule: Rule): unknown => (rule.field ? `${rule.kind} ${rule.field} ${rule.code}` : rule);
  const said = (rule: Rule): string => `\`${rule.text}\`${rule.severity === 'error' ? '' : ' (a warning)'}`;
  return paired(gone, added, nameOf).map(([was, is]) => {
    const { kind, field } = is ?? was!;
    const fate =
      was && is ? `changes from ${said(was)} to ${said(is)}` : is ? `${said(is)} is new` : `${said(was!)} is removed`;
    const effects = bothWays(was, is, (_, read) => unknownIf(read?.severity === 'error'));
    return { message: `the ${kind === 'equals' ? '`equals` rule' : 'check'} ${fate}`, field, gone: !is, ...effects };
  });
}

function nestingRemarks(old: Side, fresh: Side): Remark[] {
  const holders = ({ layout, record }: Side) => holdersOf(layout, record.index);
  return paired(holders(old), holders(fresh), ({ name }) => name).flatMap(([was, is]) => {
    if (was && is) return repeatRemarks(old, fresh, was.repeat, is.repeat);
    return { message: was ? `it no longer lies in ${was.name}` : `it now lies in ${is!.name}`, ...UNKNOWN };
  });
}

function repeatRemarks(old: Side, fresh: Side, was: Repeat, is: Repeat): Remark[] {
  const range = ({ min, max }: Repeat): string => (max === undefined ? `${min} or more` : `${min} to ${max}`);
  const limits = bothWays(was, is, (written, read) =>
    breaksIf(read.reserved || read.min > written.min || (read.max ?? Infinity) < (written.max ?? Infinity)),
  );
  const shape = ({ layout }: Side, { count, when, reserved }: Repeat): string =>
    meaningOf(layout, [count, when, reserved]);
  return [
    range(was) !== range(is) && { message: `it came ${range(was)} times, and now comes ${range(is)}`, ...limits },
    was.start !== is.start && { message: 'it starts in another place', ...BREAKS },
    shape(old, was) !== shape(fresh, is) && { message: 'what says how often it comes changes', ...UNKNOWN },
  ].filter((remark) => remark !== false);
}

/** In `ordered` XML, two elements that both layouts have may have changed places. */
function orderRemark(old: Side, fresh: Side): Remark | false {
  const shared = ({ record }: Side, other: Side): unknown[] =>
    record.fields.map(({ name }) => name).filter((name) => other.record.fields.some((field) => field.name === name));
  const isOrdered = ({ layout: { framing } }: Side): boolean => framing.format === 'xml' && framing.ordered;
  const effects = bothWays(old, fresh, (_, read) => breaksIf(isOrdered(read)));
  const differs = goesByName(fresh.layout) && json(shared(old, fresh)) !== json(shared(fresh, old));
  return differs && { message: 'its fields come in another order', ...effects };
}

/** A filler may hold anything, which a shorter record has no room for. */
function endsInFiller({ record }: Side): boolean {
  const last = record.items.at(-1);
  return last?.item === 'field' && isFiller(last);
}

function recordRemarks(old: Side, fresh: Side): Remark[] {
  const differs = (part: (side: Side) => unknown): boolean =>
    meaningOf(old.layout, part(old)) !== meaningOf(fresh.layout, part(fresh));
  const [was, is] = [old.record.length, fresh.record.length];
  const isUnbroken = ({ layout: { framing } }: Side): boolean =>
    framing.format === 'fixed' && framing.lineEnd === 'none';
  const forms = ({ record }: Side) =>
    record.forms.map(({ pattern, items }) => [pattern, items.map(({ location }) => location)]);
  return [
    spellings('its path', old.record.paths.map(pathText), fresh.record.paths.map(pathText)),
    was !== is && {
      message: `its length changes from ${was ?? 'varying'} to ${is ?? 'varying'}`,
      ...(isUnbroken(fresh) ? BREAKS : { ...SAFE, senders: unknownIf(endsInFiller(old) && Number(is) < Number(was)) }),
    },
    differs(({ record }) => [record.when, record.otherwise]) && {
      message: 'the condition that chooses it changes',
      ...UNKNOWN,
    },
    differs(forms) && {
      message: 'its other forms change',
      senders: unknownIf(old.record.forms.length > 0),
      readers: 'safe' as const,
    },
    orderRemark(old, fresh),
    ...nestingRemarks(old, fresh),
  ].filter((remark) => remark !== false);
}

/** Whether files may hold a record of the top level is for the structure to say. */
function loneRemark(side: Side, other: Layout, gone: boolean): Remark {
  const repeat = holdersOf(side.layout, side.record.index)[0]?.repeat;
  const { framing } = other;
  const unexpected = breaksIf(!!repeat && (framing.format !== 'xml' || framing.unknown === 'reject'));
  if (gone) return { message: 'the record type is removed', senders: unexpected, readers: 'breaks' };
  const absent = !repeat ? 'safe' : framing.format === 'xml' ? breaksIf(repeat.min > 0) : 'unknown';
  return { message: 'the record type is new', senders: absent, readers: unexpected };
}

export function layoutChanges(old: Layout, fresh: Layout, documentOf: DocumentOf): Change[] {
  const atKey = (layout: Layout, key: string, { message, senders, readers }: Remark, path: Path = [key]): Change => ({
    subject: key,
    ...documentOf(layout).placeOf(path),
    message,
    senders,
    readers,
  });
  const atRecord = ({ layout, record }: Side, remark: Remark, field?: string): Change =>
    atKey(
      layout,
      field ? `${record.name}.${field}` : record.name,
      remark,
      pathOf(documentOf(layout), record.name, field),
    );

  const whole = framingRemarks(old, fresh).map((remark) => atKey(fresh, remark.key, remark));
  // Nothing else can be compared across formats.
  if (whole.some(({ subject }) => subject === 'format' || subject === 'header')) return whole;
  const records = paired(old.records, fresh.records, ({ name }) => name).flatMap(([was, is]) => {
    const [before, after] = [was && { layout: old, record: was }, is && { layout: fresh, record: is }];
    if (!before || !after) return atRecord(after ?? before!, loneRemark(after ?? before!, after ? old : fresh, !after));
    return [
      ...recordRemarks(before, after).map((remark) => atRecord(after, remark)),
      ...fieldsRemarks(before, after).map(({ side, field, ...remark }) =>
        atRecord(
          side,
          field.name ? remark : { ...remark, message: `a field with no name: ${remark.message}` },
          field.name,
        ),
      ),
      ...ruleRemarks(old, fresh, was!.rules, is!.rules).map((remark) =>
        atRecord(remark.gone ? before : after, remark, remark.field),
      ),
    ];
  });
  const rules = ruleRemarks(old, fresh, old.rules, fresh.rules).map((remark) =>
    atKey(remark.gone ? old : fresh, 'rules', remark),
  );
  return [...whole, ...records, ...rules];
}
