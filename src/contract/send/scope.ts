// What the expressions of a message type can read: the row in hand, its lookups, and the rows that enclose it.
import { FLAG, typeOf, type ValueType } from '../../expression/value.ts';
import type { Path } from '../document.ts';
import { formulaAt } from '../interface/formula.ts';
import { joinOf, matchesOf } from '../interface/match.ts';
import type { Formula, Match } from '../interface/model.ts';
import { type Base, columnsNamed, type Reach, type Setting } from '../interface/setting.ts';
import type { Keys } from '../levels.ts';
import type { Layout } from '../model.ts';
import type { RowSource } from './model.ts';
import type { RecordSource } from './schema.ts';

export interface Scope {
  readonly setting: Setting;
  readonly reach: Reach;
  /** The only columns of the row in hand that are left, where it stands for a group or a whole file. */
  readonly only?: readonly string[];
  /** Whether no one row is in hand. */
  readonly wholeFile?: boolean;
}

export function fileScope(base: Base, layout: Layout, daily: boolean) {
  const facts = new Map<string, ValueType>([
    ['file.kind', typeOf('text')],
    ['file.created', typeOf('timestamp')],
    ['file.time_zone', typeOf('text')],
    ...(daily ? [['file.business_date', typeOf('date')] as const] : []),
  ]);
  // Here a record type's name stands for its row, and not for its fields.
  return { setting: { ...base, layout: { ...layout, records: [] }, nesting: [], facts }, reach: {} } satisfies Scope;
}

/** A lookup whose row the query has already found. */
const inHand = (table: string) => [table, { table, match: [] }] as const;

/** Takes a table's row in hand. The one that was in hand stays in reach, under its alias. */
function entering({ setting, reach }: Scope, alias: string, table: string): Scope {
  const { catalogue } = setting;
  const outer = [...(reach.lookups ?? []), ...(reach.input ? [inHand(reach.input.table)] : [])];
  return {
    setting: { ...setting, catalogue: catalogue && ((name) => catalogue(name === alias ? table : name)) },
    reach: { input: { table: alias, assignments: [], changes: false }, lookups: new Map([...outer, inHand(alias)]) },
  };
}

export const conditionAt = ({ setting, reach }: Scope, [path, text]: [Path, string | undefined]): Formula | undefined =>
  formulaAt(setting, reach, path, text, FLAG);

/** Columns of a table, as the store spells them. */
export function columnsAt(
  { setting }: Scope,
  table: string,
  [path, names = []]: [Path, string[] | undefined],
): string[] {
  return columnsNamed(setting, path, table, names);
}

/** Each lookup may read those before it. */
function withLookups(scope: Scope, [path, tables = {}]: [Path, RecordSource['lookups']]) {
  const lookups = new Map<string, Match[]>();
  let { reach } = scope;
  for (const [table, columns] of Object.entries(tables)) {
    if (reach.lookups!.has(table))
      scope.setting.document.report([...path, table], `\`${table}\` is already in reach here`, 'key');
    lookups.set(table, matchesOf(scope.setting, reach, [...path, table], table, columns));
    reach = { ...reach, lookups: new Map([...reach.lookups!, [table, { table, match: lookups.get(table)! }]]) };
  }
  return { lookups, scope: { ...scope, reach } };
}

/** The `where` of `due` rows cannot read lookups: it is judged before they are grouped and looked up. */
export function sourceOf(
  outer: Scope,
  alias: string,
  table: string,
  keys: Keys<Pick<RecordSource, 'from' | 'on' | 'where' | 'lookups' | 'order' | 'key'>>,
  due = false,
): [RowSource, Scope] {
  const { document, catalogue } = outer.setting;
  if (catalogue && !catalogue(table)) {
    document.report(keys('from')[0], `the store has no table \`${table}\`; create it in schema/`);
    document.finish();
  }
  const bare = entering(outer, alias, table);
  const { lookups, scope } = withLookups(bare, keys('lookups'));
  const [path, texts = []] = keys('order');
  const order = texts.flatMap((text, at) => {
    const value = formulaAt(scope.setting, scope.reach, [...path, at], text.replace(/\s+(asc|desc)$/i, ''));
    return value ? { value, descending: /\sdesc$/i.test(text) } : [];
  });
  const [onPath, on = {}] = keys('on');
  const source = {
    alias,
    table,
    on: joinOf(outer.setting, outer.reach, onPath, table, on),
    where: conditionAt(due ? bare : scope, keys('where')),
    lookups,
    order,
    key: columnsAt(outer, table, keys('key')),
  };
  return [source, scope];
}
