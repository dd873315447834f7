// What the walk through a structure needs to know of the way ahead.
import { Automaton } from '../../codec/automaton.ts';
import { isWritten } from '../../codec/write/xml-tree.ts';
import { enclosing, isWithin, laterIn, siblingGroup } from '../../contract/groups.ts';
import type { Layout, RecordType, Repeat } from '../../contract/model.ts';
import { repeatsOf } from './conditions.ts';

/** In place of a position: the end of the file. */
export const END = -2;

export class Paths {
  readonly isXml: boolean;
  private readonly layout: Layout;
  private readonly automaton: Automaton;
  private readonly nested: Set<number>;
  private readonly known = new Map<number, unknown>();

  constructor(layout: Layout) {
    this.layout = layout;
    this.isXml = layout.framing.format === 'xml';
    this.automaton = new Automaton(layout);
    this.nested = new Set(layout.records.flatMap(repeatsOf).map(({ record }) => record));
  }

  private once<T>(question: number, position: number, group: number, work: () => T): T {
    const key = ((position + 2) * 4096 + group) * 8 + question;
    if (!this.known.has(key)) this.known.set(key, work());
    return this.known.get(key) as T;
  }

  recordAt(position: number): RecordType {
    return this.layout.records[this.layout.structure.positions[position]!.record]!;
  }

  isWritable({ paths }: RecordType): boolean {
    return !this.isXml || isWritten(paths[0]);
  }

  /** How many levels of records can be written inside one. */
  height(record: RecordType): number {
    const inner = repeatsOf(record).map((repeat) => this.layout.records[repeat.record]!);
    return Math.max(0, ...inner.filter((child) => this.isWritable(child)).map((child) => 1 + this.height(child)));
  }

  /** Whether an XML record stands for the document: it is the root, or a wrapper of several levels. */
  isDocument(record: RecordType): boolean {
    const wraps = repeatsOf(record).some((repeat) => repeatsOf(this.layout.records[repeat.record]!).length > 0);
    return this.isXml && (record.paths[0]!.steps.length === 1 || wraps);
  }

  /** What may follow a record and all that it holds. */
  after(position: number): number[] {
    return this.once(0, position, 0, () => {
      const next = position >= 0 && this.isDocument(this.recordAt(position)) ? [] : this.automaton.after(position);
      const outer = next.filter(
        (other) => !this.nested.has(this.recordAt(other).index) && this.isWritable(this.recordAt(other)),
      );
      return this.automaton.mayEnd(position) ? [...outer, END] : outer;
    });
  }

  /** The place of a nested record inside the one at a position. */
  inside(position: number, { record }: Repeat): number {
    const { structure } = this.layout;
    const { group } = structure.positions[position]!;
    return this.once(1, position, record, () =>
      structure.positions.findIndex((other, at) => other.record === record && siblingGroup(structure, at) === group),
    );
  }

  /** Whether a position goes on with the instance of a group that is open. */
  stays(position: number, group: number): boolean {
    if (position === END) return false;
    const { structure } = this.layout;
    const { head, group: own } = structure.positions[position]!;
    return this.once(
      2,
      position,
      group,
      () => isWithin(structure, position, group) && !(head && own === group && group > 0),
    );
  }

  comesAgain(position: number): boolean {
    const { structure } = this.layout;
    return this.once(6, position, 0, () =>
      laterIn(structure, position, siblingGroup(structure, position)).has(position),
    );
  }

  /** Whether any number of records can still come in a group after this one. */
  grows(position: number, group: number): boolean {
    const { structure } = this.layout;
    const loops = (other: number): boolean =>
      !this.nested.has(this.recordAt(other).index) && laterIn(structure, other, group).has(other);
    return this.once(
      3,
      position,
      group,
      () => this.stays(position, group) && [position, ...laterIn(structure, position, group)].some(loops),
    );
  }

  /** The fewest records, this one included, that must come before a group can end. */
  toLeave(position: number, group: number): number {
    return this.once(4, position, group, () => {
      const steps = new Map([[position, 0]]);
      for (const [at, taken] of steps) {
        if (!this.stays(at, group)) return taken;
        for (const next of this.after(at)) if (!steps.has(next)) steps.set(next, taken + 1);
      }
      return steps.size;
    });
  }

  /** The fewest records, this one included, up to one of a type. */
  toReach(position: number, record: number): number {
    if (position === END) return Number.MAX_SAFE_INTEGER;
    if (this.recordAt(position).index === record) return 0;
    return 1 + (this.automaton.missing(position, record)?.length ?? Number.MAX_SAFE_INTEGER - 1);
  }

  /** How many levels of bracketed groups lie inside one. */
  depthUnder(group: number): number {
    const { structure } = this.layout;
    return this.once(5, 0, group, () => {
      const inner = structure.groups.filter((other, at) => !other.implicit && enclosing(structure, at).includes(group));
      return Math.max(0, ...inner.map(({ depth }) => depth - structure.groups[group]!.depth));
    });
  }
}
