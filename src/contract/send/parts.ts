// Arranges the record types that a message writes as its layout nests them.

import { suggestion } from '../../finding/nearest.ts';
import type { Path } from '../document.ts';
import { parentPosition } from '../groups.ts';
import { keysOf, type Levels } from '../levels.ts';
import type { Layout, Structure } from '../model.ts';
import { type Given, recordFillings } from './fillings.ts';
import type { Part, RecordPart, RowSource } from './model.ts';
import type { MessageSource, RecordSource } from './schema.ts';
import { conditionAt, type Scope, sourceOf } from './scope.ts';

export interface Drafting {
  readonly layout: Layout;
  readonly levels: Levels<MessageSource>;
  /** The record types that are written for each due row, where a file has many. */
  readonly each: readonly number[];
  readonly due: readonly [RowSource, Scope];
  /** Takes each nested source as it is met. */
  readonly sources: Map<string, readonly [RowSource, Scope]>;
}

/** A map that every level adds to. */
export function givenIn(levels: Levels<Readonly<Record<string, string>> | undefined>): Given {
  return new Map(
    levels.flatMap(({ path, keys = {} }) =>
      Object.entries(keys).map(([name, text]) => [name, [[...path, name], text]]),
    ),
  );
}

export function recordAt({ setting }: Scope, { records }: Layout, path: Path, name: string): number[] {
  const names = records.map((record) => record.name);
  if (names.includes(name)) return [names.indexOf(name)];
  setting.document.report(path, `\`${name}\` is not a record type${suggestion(name, names)}`, 'key');
  return [];
}

/** The types' positions, with those that enclose them. A type with several places takes the one in which least is added. */
function positionsFor(structure: Structure, types: readonly number[]): number[] {
  const lineage = (position: number): number[] =>
    position < 0 ? [] : [position, ...lineage(parentPosition(structure, position))];
  const added = (line: number[]): number =>
    line.filter((at) => !types.includes(structure.positions[at]!.record)).length;
  const lines = types.map((type) => {
    const places = structure.positions.flatMap(({ record }, at) => (record === type ? [lineage(at)] : []));
    return places.toSorted((a, b) => added(a) - added(b) || b.length - a.length)[0] ?? [];
  });
  return [...new Set(lines.flat())].sort((a, b) => a - b);
}

function partAt(drafting: Drafting, positions: readonly number[], position: number, outer: Scope): Part {
  const { layout, levels, sources } = drafting;
  const record = layout.records[layout.structure.positions[position]!.record]!;
  const own: Levels<RecordSource> = levels.map(({ path, keys }) => ({
    path: [...path, 'records', record.name],
    keys: keys.records?.[record.name] ?? {},
  }));
  const keys = keysOf(own);
  const [, table] = keys('from');
  const nested = table === undefined ? undefined : sourceOf(outer, record.name, table, keys);
  if (nested && outer.reach.lookups!.has(record.name))
    outer.setting.document.report(keys('from')[0], `\`${record.name}\` is already in reach here, as a table`);
  if (nested) sources.set(record.name, nested);
  for (const key of nested ? [] : (['on', 'lookups', 'order', 'key'] as const)) {
    if (keys(key)[1] !== undefined) outer.setting.document.report(keys(key)[0], `\`${key}\` needs \`from\``, 'key');
  }
  const scope = nested?.[1] ?? outer;
  const given = givenIn(own.map(({ path, keys }) => ({ path: [...path, 'set'], keys: keys.set })));
  const part: RecordPart = {
    of: 'record',
    record: record.index,
    position,
    where: nested ? undefined : conditionAt(scope, keys('where')),
    fillings: recordFillings(scope, record, keys, given),
    parts: partsUnder(drafting, positions, position, scope),
  };
  return nested ? { of: 'rows', source: nested[0], parts: [part] } : part;
}

function partsUnder(drafting: Drafting, positions: readonly number[], parent: number, scope: Scope): Part[] {
  const { structure } = drafting.layout;
  const [due, dueScope] = drafting.due;
  const inside = positions.filter((position) => parentPosition(structure, position) === parent);
  // A type of `each` that lies inside another is already written for each row.
  const forEach = scope.wholeFile ? inside.filter((at) => drafting.each.includes(structure.positions[at]!.record)) : [];

  return inside.flatMap((position): Part | [] => {
    if (!forEach.includes(position)) return partAt(drafting, positions, position, scope);
    if (position !== forEach[0]) return [];
    return { of: 'rows', source: due, parts: forEach.map((at) => partAt(drafting, positions, at, dueScope)) };
  });
}

/** A message writes the types that it lists, and those that enclose them. The keys above it are only defaults. */
export function compileParts(drafting: Drafting, file: Scope): Part[] {
  const { layout, levels, each } = drafting;
  const listed = levels.map(({ path, keys }) =>
    Object.keys(keys.records ?? {}).flatMap((name) => recordAt(file, layout, [...path, 'records', name], name)),
  );
  const types = [...each, ...(listed.findLast((some) => some.length > 0) ?? [])];
  const first = layout.structure.positions[layout.structure.first[0]!]!.record;
  return partsUnder(drafting, positionsFor(layout.structure, types.length > 0 ? types : [first]), -1, file);
}
