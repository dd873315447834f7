// Where each field of a record, or of a file's name, gets its value.

import { describeType } from '../../expression/compile.ts';
import { isNumeric, type ValueType } from '../../expression/value.ts';
import { suggestion } from '../../finding/nearest.ts';
import type { Path } from '../document.ts';
import { formulaAt, nameFormula } from '../interface/formula.ts';
import { findColumn } from '../interface/setting.ts';
import type { Keys } from '../levels.ts';
import type { Field, Layout, RecordType } from '../model.ts';
import { isComputed, isNeeded, nameParts } from '../uses.ts';
import { type Filling, LATE_FACTS } from './model.ts';
import type { RecordSource } from './schema.ts';
import { conditionAt, type Scope } from './scope.ts';

/** Expressions by field, each with its place in the contract. */
export type Given = ReadonlyMap<string, readonly [Path, string]>;

/** Text is read as the field's plain form. Whether a value fits is a matter for each row. */
function isWritable(given: ValueType, field: ValueType): boolean {
  if (given.kind === field.kind || [given.kind, field.kind].includes('text') || given.kind === 'null') return true;
  return isNumeric(given) && isNumeric(field);
}

function checkNames(
  { setting }: Scope,
  owner: string,
  fields: readonly Field[],
  named: Iterable<[string, Path]>,
): void {
  const names = fields.map(({ name }) => name!);
  for (const [name, path] of named) {
    if (!names.includes(name))
      setting.document.report(path, `${owner} has no field \`${name}\` to write${suggestion(name, names)}`, 'key');
  }
}

/** Before the interface is bound, any column may be there. */
function hasColumn({ setting, reach, only }: Scope, name: string): boolean {
  const column = findColumn(setting, reach.input!.table, name);
  const spelt = typeof column === 'object' ? column.name : name;
  return typeof column !== 'string' && (only?.includes(spelt) ?? true);
}

function valueFor(scope: Scope, field: Field, path: Path, text?: string): Filling['value'] | undefined {
  const { setting, reach } = scope;
  const late = LATE_FACTS.find((fact) => fact === text?.trim());
  if (late) return late;
  const value =
    text === undefined ? nameFormula(setting, reach, path, [field.name!]) : formulaAt(setting, reach, path, text);
  if (!value || isWritable(value.tree.type, field.type)) return value;
  const types = `${describeType(field.type)}, and \`${value.text}\` is ${describeType(value.tree.type)}`;
  return void setting.document.report(path, `the field \`${field.name}\` is ${types}`);
}

function fillingOf(scope: Scope, field: Field, path: Path, given: Given, copied: boolean): Filling[] {
  const own = given.get(field.name!);
  const value = own
    ? valueFor(scope, field, ...own)
    : copied && hasColumn(scope, field.name!) && valueFor(scope, field, path);
  return value ? [{ field, value }] : [];
}

const placesOf = (given: Given): [string, Path][] => [...given].map(([name, [path]]) => [name, path]);

export function recordFillings(scope: Scope, record: RecordType, keys: Keys<RecordSource>, given: Given): Filling[] {
  const { document, catalogue } = scope.setting;
  const [path, listed] = keys('fields');
  const fields = record.fields.filter((field) => !field.value);
  const named = (listed ?? []).map((name, at): [string, Path] => [name, [...path, at]]);
  checkNames(scope, `\`${record.name}\``, fields, [...named, ...placesOf(given)]);
  const when = conditionAt(scope, keys('in_full'));
  if (when && !listed) document.report(keys('in_full')[0], '`in_full` needs `fields`, for when it is not true', 'key');
  return fields.flatMap((field) => {
    const always = listed?.includes(field.name!) ?? true;
    const fillings = always || when ? fillingOf(scope, field, path, given, !isComputed(record, field)) : [];
    if (catalogue && fillings.length === 0 && isNeeded(record, field) && !given.has(field.name!))
      document.report(path, `nothing gives \`${record.name}.${field.name}\`; give it a value under \`set\``);
    return always ? fillings : fillings.map((filling) => ({ ...filling, when }));
  });
}

/** A field of the name that the contract does not give is known by its name or its type, or is a column. */
function usualFact({ setting }: Scope, { name, type }: Field): string | undefined {
  if (name === 'sequence') return 'file.sequence';
  if (type.kind === 'timestamp') return 'file.stamp';
  return type.kind === 'date' && setting.facts.has('file.business_date') ? 'file.business_date' : undefined;
}

export function nameFillings(scope: Scope, layout: Layout, path: Path, given: Given): Filling[] {
  const parts = nameParts(layout);
  const fields = parts.map(({ field }) => field);
  checkNames(scope, "the layout's `name`", fields, placesOf(given));
  return parts.flatMap(({ field, fallback }) => {
    const usual = usualFact(scope, field);
    const all = new Map([...(usual ? [[field.name!, [path, usual]] as const] : []), ...given]);
    const fillings = fillingOf(scope, field, path, all, true);
    if (fillings.length === 0 && fallback === undefined && !given.has(field.name!))
      scope.setting.document.report(
        path,
        `nothing gives \`${field.name}\` in the file's name; add it to \`file_name\``,
      );
    return fillings;
  });
}
