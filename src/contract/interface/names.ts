// What a name in an interface's expression stands for.
import { ExpressionError, type Reference } from '../../expression/tree.ts';
import { typeOf, type ValueType } from '../../expression/value.ts';
import { either, suggestion } from '../../finding/nearest.ts';
import type { Field, RecordType } from '../model.ts';
import type { Assignment, Name } from './model.ts';
import { findColumn, type Reach, type Setting, type Written } from './setting.ts';

/** A resolved name, and whether a message must mask its value. */
export type Resolved = Reference<Name> & { readonly sensitive: boolean };

export const resolved = (target: Name, type: ValueType, sensitive = false): Resolved => ({
  node: 'reference',
  type,
  target,
  sensitive,
});

export const recordNamed = ({ layout }: Setting, name: string | undefined): RecordType | undefined =>
  layout.records.find((record) => record.name === name);

export function fieldOf(record: RecordType, name: string, at: number): Field {
  const field = record.fields.find((candidate) => candidate.name === name);
  if (field) return field;
  const names = record.fields.map((candidate) => candidate.name!);
  throw new ExpressionError(`\`${record.name}\` has no field \`${name}\`${suggestion(name, names)}`, at);
}

/** A column's spelling and type. One of the store's own types is read as text. */
export function columnOf(
  setting: Setting,
  table: string,
  name: string,
  at: number,
): { column: string; type: ValueType; sensitive?: boolean } {
  const found = findColumn(setting, table, name);
  if (typeof found === 'string') throw new ExpressionError(found, at);
  if (!found) return { column: name, type: typeOf('null') };
  return { column: found.name, type: found.type ?? typeOf('text'), sensitive: found.sensitive };
}

function writtenColumn(
  setting: Setting,
  written: Written,
  name: string,
  at: number,
  target: (column: string) => Name,
): Resolved {
  const { column, type, sensitive } = columnOf(setting, written.table, name, at);
  const value = written.assignments.find((assignment) => assignment.column === column)?.value;
  const given = value?.tree.type;
  // A merged number keeps all its decimals until it has been checked against its column.
  return resolved(
    target(column),
    given && (type.kind === 'null' || given.scale > type.scale) ? given : type,
    value?.sensitive || sensitive,
  );
}

/** The record types whose fields are in reach, nearest first. Those that come once are always in reach. */
function recordsInReach({ layout, nesting }: Setting, { record }: Reach): RecordType[] {
  const repeating =
    typeof record === 'number' ? [record, ...nesting[record]!.ancestors].map((index) => layout.records[index]!) : [];
  return [...repeating, ...layout.records.filter(({ index }) => record === 'any' || nesting[index]!.single)];
}

function recordField(setting: Setting, reach: Reach, record: RecordType, name: string, at: number): Resolved {
  const field = fieldOf(record, name, at);
  if (setting.nesting[record.index]!.single && record.index !== reach.record) {
    return resolved({ of: 'fact', key: `${record.name}.${name}`, type: field.type }, field.type, field.sensitive);
  }
  if (recordsInReach(setting, reach).includes(record)) {
    return resolved({ of: 'field', record: record.index, field }, field.type, field.sensitive);
  }
  const advice = reach.early ? '' : `; use an aggregate, such as max(${record.name}.${name})`;
  throw new ExpressionError(`a file has many \`${record.name}\` records, and none is in hand here${advice}`, at);
}

/** The record type that a bare field name belongs to. */
export function holderOf(setting: Setting, reach: Reach, name: string, at: number): RecordType {
  const records = recordsInReach(setting, reach);
  const holders = [...new Set(records.filter(({ fields }) => fields.some((field) => field.name === name)))];
  const [nearest] = holders;
  if (!nearest) {
    const elsewhere = setting.layout.records.find(({ fields }) => fields.some((field) => field.name === name));
    if (elsewhere) return elsewhere;
    if (setting.offered?.get('given')?.some((column) => column.name === name))
      throw new ExpressionError(`write given.${name} for the parameter`, at);
    const names = records.flatMap(({ fields }) => fields.map((field) => field.name!));
    throw new ExpressionError(`unknown field \`${name}\`${suggestion(name, names)}`, at);
  }
  const inHand =
    typeof reach.record === 'number' && (nearest.index === reach.record || !setting.nesting[nearest.index]!.single);
  if (holders.length === 1 || inHand) return nearest;
  throw new ExpressionError(`write ${either(holders.map((record) => `${record.name}.${name}`))}`, at);
}

function bareName(setting: Setting, reach: Reach, name: string, at: number): Resolved {
  const { target, input } = reach;
  if (target?.merged) {
    const feeds = ({ value }: Assignment): boolean => value?.only?.of === 'field' && value.only.field.name === name;
    const assignment =
      target.assignments.find(({ column }) => column.toLowerCase() === name.toLowerCase()) ??
      target.assignments.find(feeds);
    if (assignment) return writtenColumn(setting, target, assignment.column, at, (column) => ({ of: 'new', column }));
  }
  if (!input) return recordField(setting, reach, holderOf(setting, reach, name, at), name, at);
  const side = input.changes ? 'either' : 'new';
  return writtenColumn(setting, input, name, at, (column) => ({ of: 'input', side, table: input.table, column }));
}

function sideName(setting: Setting, { target, input }: Reach, side: 'old' | 'new', name: string, at: number): Resolved {
  if (input?.changes && !target?.merged) {
    return writtenColumn(setting, input, name, at, (column) => ({ of: 'input', side, table: input.table, column }));
  }
  if (target && (side === 'old' ? target.old : target.merged)) {
    return writtenColumn(setting, target, name, at, (column) => ({ of: side, column }));
  }
  const where = side === 'old' ? 'the `set` and `rules` of a step with a `key`' : "a step's `rules`";
  throw new ExpressionError(`\`${side}\` can be read only in ${where}, or from a step's changes`, at);
}

export function resolveName(setting: Setting, reach: Reach, path: readonly string[], at: number): Resolved {
  const [name, owner] = [path.at(-1)!, path.slice(0, -1).join('.')];
  if (owner === '') return bareName(setting, reach, name, at);
  const record = recordNamed(setting, owner);
  if (record) return recordField(setting, reach, record, name, at);
  if (owner === 'old' || owner === 'new') return sideName(setting, reach, owner, name, at);
  if (owner === 'rows' && (name === 'added' || name === 'updated' || name === 'removed')) {
    if (!reach.rows) throw new ExpressionError("`rows` can be read only in a step's `rules`", at);
    return resolved({ of: 'rows', count: name }, typeOf('integer'));
  }
  const lookup = reach.lookups?.get(owner) ?? setting.lookups?.get(owner);
  if (lookup) {
    const { column, type, sensitive } = columnOf(setting, lookup.table, name, at);
    return resolved({ of: 'lookup', ...lookup, column }, type, sensitive);
  }
  const key = path.join('.');
  const type = setting.facts.get(key);
  if (type) return resolved({ of: 'fact', key, type }, type);
  const fields = setting.layout.records.flatMap(({ name, fields }) => fields.map((field) => `${name}.${field.name}`));
  const known = [
    ...setting.facts.keys(),
    ...setting.constants.keys(),
    ...fields,
    'rows.added',
    'rows.updated',
    'rows.removed',
  ];
  throw new ExpressionError(`unknown name \`${key}\`${suggestion(key, known)}`, at);
}
