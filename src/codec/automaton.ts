import type { Layout } from '../contract/model.ts';

/** The state before any record. Every other state is the position of the last record. */
export const BEGINNING = -1;

/** Follows a layout's structure, record by record. */
export class Automaton {
  /** At `(state + 1) * types + type`: the next position, or -1. */
  readonly table: Int16Array;
  private readonly layout: Layout;
  private readonly detours = new Map<number, readonly number[] | undefined>();

  constructor(layout: Layout) {
    const { positions, groups } = layout.structure;
    const types = layout.records.length;
    this.layout = layout;
    this.table = new Int16Array((positions.length + 1) * types).fill(-1);
    for (let state = BEGINNING; state < positions.length; state++) {
      // Only XML offers one type in two places at once. The innermost wins.
      const depth = (position: number): number => groups[positions[position]!.group]!.depth;
      for (const next of this.after(state).toSorted((a, b) => depth(a) - depth(b)))
        this.table[(state + 1) * types + positions[next]!.record] = next;
    }
  }

  after(state: number): readonly number[] {
    const { first, positions } = this.layout.structure;
    return state === BEGINNING ? first : positions[state]!.next;
  }

  next(state: number, type: number): number {
    return this.table[(state + 1) * this.layout.records.length + type]!;
  }

  mayEnd(state: number): boolean {
    const { mayBeEmpty, positions } = this.layout.structure;
    return state === BEGINNING ? mayBeEmpty : positions[state]!.last;
  }

  /** The fewest positions to pass before a record of this type may come, or with -1 before the file may end. */
  missing(state: number, type: number): readonly number[] | undefined {
    const key = (state + 1) * (this.layout.records.length + 1) + type + 1;
    if (!this.detours.has(key)) {
      const paths = new Map<number, number[]>([[state, []]]);
      const arrives = (at: number): boolean => (type < 0 ? this.mayEnd(at) : this.next(at, type) >= 0);
      for (const [at, path] of paths)
        for (const next of this.after(at)) if (!paths.has(next)) paths.set(next, [...path, next]);
      this.detours.set(key, [...paths].find(([at]) => arrives(at))?.[1]);
    }
    return this.detours.get(key);
  }

  /** The names of the types that may come next. */
  expected(state: number): string[] {
    const { records, structure } = this.layout;
    const types = this.after(state).map((position) => records[structure.positions[position]!.record]!);
    return [
      ...types.filter((type) => type.repeatOf === undefined).map((type) => type.name),
      ...(this.mayEnd(state) ? ['the end of the file'] : []),
    ];
  }
}
