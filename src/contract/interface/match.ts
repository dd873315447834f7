// The columns and values that find a table's rows.
import { describeType } from '../../expression/compile.ts';
import { commonType } from '../../expression/operator.ts';
import type { Path } from '../document.ts';
import { formulaAt, nameFormula } from './formula.ts';
import type { Formula, Match } from './model.ts';
import { findColumn, type Lookups, type Reach, type Setting } from './setting.ts';

/** A column of `table` that must equal `value`. */
export function matchOf(
  setting: Setting,
  path: Path,
  table: string,
  name: string,
  value: Formula | undefined,
): Match[] {
  const column = findColumn(setting, table, name);
  if (typeof column === 'string') setting.document.report(path, column);
  if (typeof column === 'string' || !value) return [];
  if (column?.type && !commonType([{ node: 'reference', type: column.type, target: null }, value.tree])) {
    const types = `${describeType(column.type)}, and \`${value.text}\` is ${describeType(value.tree.type)}`;
    setting.document.report(path, `${table}.${column.name} is ${types}`);
  }
  return [{ column: column?.name ?? name, value }];
}

export function matchesOf(
  setting: Setting,
  reach: Reach,
  path: Path,
  table: string,
  columns: Readonly<Record<string, string>>,
): Match[] {
  return Object.entries(columns).flatMap(([column, text]) =>
    matchOf(setting, [...path, column], table, column, formulaAt(setting, reach, [...path, column], text)),
  );
}

/** A list names columns that must equal the values of the same names. */
export function joinOf(
  setting: Setting,
  reach: Reach,
  path: Path,
  table: string,
  on: string[] | Readonly<Record<string, string>>,
): Match[] {
  if (!Array.isArray(on)) return matchesOf(setting, reach, path, table, on);
  return on.flatMap((name, at) =>
    matchOf(setting, [...path, at], table, name, nameFormula(setting, reach, [...path, at], [name])),
  );
}

/** Each may read those before it. */
export function lookupsOf(
  setting: Setting,
  reach: Reach,
  path: Path,
  sources: Readonly<Record<string, Readonly<Record<string, string>>>> = {},
): Lookups {
  let lookups: Lookups = new Map();
  for (const [key, columns] of Object.entries(sources)) {
    const [, table = key, name = key] = /^(.+?)\s+as\s+(\w+)$/.exec(key) ?? [];
    const match = matchesOf(setting, { ...reach, lookups }, [...path, key], table, columns);
    lookups = new Map([...lookups, [name, { table, match }]]);
  }
  return lookups;
}
