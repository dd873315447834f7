import type { Layout, Repeat } from '../../contract/model.ts';

/** Structures are small, but following every way through two at once can grow without bound. */
const MOST_STATES = 20_000;
const START = -1;

/** The record types that hold this one, as a run of fields or as nested XML. */
export const holdersOf = ({ records }: Layout, type: number): { readonly name: string; readonly repeat: Repeat }[] =>
  records.flatMap(({ name, items }) =>
    items.flatMap((item) => (item.item === 'repeat' && item.record === type ? { name, repeat: item } : [])),
  );

const nextOf = ({ structure }: Layout, at: number): readonly number[] =>
  at === START ? structure.first : structure.positions[at]!.next;
const nameAt = ({ structure, records }: Layout, at: number): string => records[structure.positions[at]!.record]!.name;
const mayEnd = ({ structure }: Layout, at: number): boolean =>
  at === START ? structure.mayBeEmpty : structure.positions[at]!.last;
const isRepeat = (layout: Layout, at: number): boolean =>
  holdersOf(layout, layout.structure.positions[at]!.record).length > 0;

/** Repeats lie inside their records, and are compared there. */
function beyond(layout: Layout, from: readonly number[]): { next: number[]; ends: boolean } {
  const reached = new Set(from);
  for (const at of reached) for (const inner of nextOf(layout, at)) if (isRepeat(layout, inner)) reached.add(inner);
  const next = [...reached].flatMap((at) => nextOf(layout, at)).filter((at) => !isRepeat(layout, at));
  return { next: [...new Set(next)].sort(), ends: [...reached].some((at) => mayEnd(layout, at)) };
}

/** The shortest run of records that one layout allows and another refuses. Null if there is none. */
export function refusedOrder(written: Layout, read: Layout): readonly string[] | null | 'unknown' {
  const queue = [{ at: START, others: [START], run: [] as string[] }];
  const seen = new Set<string>();
  for (const { at, others, run } of queue) {
    const [ours, theirs] = [beyond(written, [at]), beyond(read, others)];
    if (ours.ends && !theirs.ends) return run;
    for (const position of ours.next) {
      const name = nameAt(written, position);
      const matching = theirs.next.filter((other) => nameAt(read, other) === name);
      const key = `${position} ${matching}`;
      if (!seen.has(key)) queue.push({ at: position, others: matching, run: [...run, name] });
      if (seen.add(key).size > MOST_STATES) return 'unknown';
    }
  }
  return null;
}
