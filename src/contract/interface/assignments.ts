// Which columns a step writes, and with what.
import { convert, describeType } from '../../expression/compile.ts';
import { isNumeric, type ValueType } from '../../expression/value.ts';
import type { Path } from '../document.ts';
import type { Field } from '../model.ts';
import { formulaAt, nameFormula } from './formula.ts';
import type { Assignment, Formula } from './model.ts';
import type { StepSource } from './schema.ts';
import { findColumn, type Reach, type Setting } from './setting.ts';

type Columns = StepSource['replace'];

export const columnNames = (columns: Columns): string[] =>
  columns === undefined || columns === 'all' ? [] : Array.isArray(columns) ? columns : Object.keys(columns);

/** A column as the store spells it, where that is known. */
export function spelling(setting: Setting, table: string, name: string): string {
  const column = findColumn(setting, table, name);
  return typeof column === 'object' ? column.name : name;
}

/** Anything can be stored as text. Whether a number fits is a matter for each row. */
function isStorable(given: ValueType, column: ValueType): boolean {
  if (given.kind === column.kind || given.kind === 'null' || column.kind === 'text') return true;
  return (isNumeric(given) && isNumeric(column)) || (given.kind === 'date' && column.kind === 'timestamp');
}

export function fitted(
  setting: Setting,
  path: Path,
  table: string,
  name: string,
  value: Formula,
  advice: string,
): Formula | undefined {
  const { document } = setting;
  const column = findColumn(setting, table, name);
  if (name === '_file_id' || name === '_line') return void document.report(path, `Waybill writes \`${name}\` itself`);
  if (typeof column === 'string')
    return void document.report(path, column.includes('no column') ? `${column}${advice}` : column);
  if (column?.generated)
    return void document.report(path, `the store computes ${table}.${name}, so it cannot be written${advice}`);
  if (!column?.type || isStorable(value.tree.type, column.type)) return value;
  const { type } = column;
  if (value.tree.node === 'literal')
    return document.attempt(path, () => ({ ...value, tree: convert(value.tree, type) }));
  const types = `${describeType(type)}, and \`${value.text}\` is ${describeType(value.tree.type)}`;
  return void document.report(path, `${table}.${name} is ${types}`);
}

const ownFields = ({ layout }: Setting, { record }: Reach): readonly Field[] =>
  typeof record === 'number' ? layout.records[record]!.fields : [];

/** The fields that go to columns of their own name. A step that only makes missing rows, or removes some, takes just its key. */
function copiedFields(
  setting: Setting,
  reach: Reach,
  path: Path,
  source: StepSource,
  explicit: readonly Formula[],
): string[] {
  const own = ownFields(setting, reach).filter(({ asSent }) => !asSent);
  for (const [at, name] of (source.omit ?? []).entries()) nameFormula(setting, reach, [...path, 'omit', at], [name]);
  const renamed = explicit.flatMap(({ only }) => (only?.of === 'field' ? only.field : []));
  const usual =
    source.keep === 'all' || source.remove
      ? []
      : own.filter((field) => !renamed.includes(field)).map((field) => field.name!);
  return (source.fields ?? usual).filter((name) => !source.omit?.includes(name));
}

export function compileAssignments(setting: Setting, reach: Reach, path: Path, source: StepSource): Assignment[] {
  const { into } = source;
  const values = new Map<string, Formula | undefined>();
  const assign = (name: string, at: Path, value: Formula | undefined, advice = ''): void => {
    values.set(spelling(setting, into, name), value && fitted(setting, at, into, name, value, advice));
  };
  const mayReadOld = {
    ...reach,
    target: { table: into, assignments: [], old: source.key !== undefined, merged: false },
  };
  const matched = [...columnNames(source.key), ...columnNames(source.replace)];
  for (const key of ['key', 'replace', 'set'] as const) {
    const map = source[key];
    for (const [name, text] of typeof map === 'object' && !Array.isArray(map) ? Object.entries(map) : []) {
      const at = [...path, key, name];
      assign(name, at, formulaAt(setting, matched.includes(name) ? reach : mayReadOld, at, text));
    }
  }
  const explicit = new Map(values);
  values.clear();
  const sentTexts = ownFields(setting, reach).filter(({ asSent }) => asSent && source.as_sent);
  const copy = (name: string, at: Path, advice?: string): void => {
    const column = spelling(setting, into, name);
    if (explicit.has(column) || values.has(column)) return;
    const sent = sentTexts.find(({ location }) => location.redefines === name);
    assign(name, at, nameFormula(setting, reach, at, [sent?.name ?? name]), advice);
  };
  const copied = copiedFields(
    setting,
    reach,
    path,
    source,
    [...explicit.values()].flatMap((value) => value ?? []),
  );
  for (const [at, name] of copied.entries()) {
    if (source.fields) copy(name, [...path, 'fields', at]);
    else
      copy(name, [...path, 'into'], `. Give the field \`${name}\` a column under \`set\`, or list it under \`omit\``);
  }
  for (const key of ['key', 'replace'] as const) {
    for (const [at, name] of columnNames(source[key]).entries()) copy(name, [...path, key, at]);
  }

  const defaults = new Map(
    Object.entries(source.defaults ?? {}).map(([name, text]) => {
      const at = [...path, 'defaults', name];
      const value = formulaAt(setting, reach, at, text);
      return [spelling(setting, into, name), value && fitted(setting, at, into, name, value, '')];
    }),
  );
  const columns = new Set([...values.keys(), ...explicit.keys(), ...defaults.keys()]);
  return [...columns].map((column) => ({
    column,
    value: explicit.get(column) ?? values.get(column),
    default: defaults.get(column),
  }));
}
