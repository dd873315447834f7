// Questions about a structure that the contract's checks and the codec both ask.
import type { Layout, Structure } from './model.ts';

/** A group and those around it, innermost first. */
export function enclosing(structure: Structure, group: number): number[] {
  return group < 0 ? [] : [group, ...enclosing(structure, structure.groups[group]!.parent)];
}

export function isWithin(structure: Structure, position: number, group: number): boolean {
  return enclosing(structure, structure.positions[position]!.group).includes(group);
}

export function positionsOf(structure: Structure, record: number): number[] {
  return structure.positions.flatMap((position, i) => (position.record === record ? [i] : []));
}

/** The group in which a position's records are siblings, or -1 for the head of the file. */
export function siblingGroup(structure: Structure, position: number): number {
  const { group, head } = structure.positions[position]!;
  return head ? structure.groups[group]!.parent : group;
}

/** The position of the record that encloses this one, or -1. */
export function parentPosition(structure: Structure, position: number): number {
  const heads = enclosing(structure, siblingGroup(structure, position)).map((group) =>
    structure.positions.findIndex((other) => other.head && other.group === group),
  );
  return heads.find((head) => head >= 0) ?? -1;
}

/** The type of each position's parent, where a record's own type does not tell which XML element it was in. */
export function parentNames(
  { framing, structure, records }: Layout,
  type: number,
): Map<number, string | undefined> | undefined {
  const positions = positionsOf(structure, type);
  if (framing.format !== 'xml' || positions.length < 2) return undefined;
  return new Map(
    positions.map((position) => {
      const parent = structure.positions.find(({ head, group }) => head && group === siblingGroup(structure, position));
      return [position, parent && records[parent.record]!.name];
    }),
  );
}

/** The positions that can follow this one before its instance of `group` ends. */
export function laterIn(structure: Structure, position: number, group: number): Set<number> {
  const stays = (next: number): boolean => {
    const { head, group: own } = structure.positions[next]!;
    return isWithin(structure, next, group) && !(head && own === group);
  };
  const later = new Set(structure.positions[position]!.next.filter(stays));
  for (const reached of later) for (const next of structure.positions[reached]!.next.filter(stays)) later.add(next);
  return later;
}
