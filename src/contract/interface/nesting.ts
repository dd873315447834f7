import { enclosing, positionsOf, siblingGroup } from '../groups.ts';
import type { Layout, Structure } from '../model.ts';
import type { Nesting } from './model.ts';

function reachable(structure: Structure, from: number): Set<number> {
  const reached = new Set(structure.positions[from]!.next);
  for (const position of reached) for (const next of structure.positions[position]!.next) reached.add(next);
  return reached;
}

/** Whether a record of type `later` can come after one of type `earlier`. */
function canFollow(layout: Layout, earlier: number, later: number): boolean {
  const holder = layout.records[earlier]!.repeatOf;
  if (holder !== undefined) return canFollow(layout, holder, later);
  return positionsOf(layout.structure, earlier).some((place) =>
    [...reachable(layout.structure, place)].some((next) => layout.structure.positions[next]!.record === later),
  );
}

function parentsOf({ records, structure }: Layout, record: number): number[] {
  const holder = records[record]!.repeatOf;
  if (holder !== undefined) return [holder];
  return positionsOf(structure, record).flatMap((place) => {
    for (const group of enclosing(structure, siblingGroup(structure, place))) {
      const heads = structure.positions.filter((other) => other.head && other.group === group);
      if (heads.length > 0) return heads.map((head) => head.record);
    }
    return [];
  });
}

/** Works out, from a layout's structure, which records come once and which enclose which. */
export function nestingOf(layout: Layout): Nesting[] {
  const single = layout.records.map(
    ({ index, repeatOf }) => repeatOf === undefined && !canFollow(layout, index, index),
  );
  const around = layout.records.map(({ index }) => {
    const found = new Set(parentsOf(layout, index));
    for (const ancestor of found) for (const parent of parentsOf(layout, ancestor)) found.add(parent);
    return [...found].filter((ancestor) => ancestor !== index && !single[ancestor]);
  });
  return around.map((ancestors, index) => ({
    single: single[index]!,
    ancestors: ancestors.toSorted((a, b) => around[b]!.length - around[a]!.length),
  }));
}
