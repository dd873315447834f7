// What expressions can see while a sample is being made. Every change can be taken back, so that a record can be tried.
import { enclosing, siblingGroup } from '../../contract/groups.ts';
import type { Aggregate, Layout } from '../../contract/model.ts';
import { type Code, join, js, run } from '../../expression/code.ts';
import { add, type Exact } from '../../expression/exact.ts';
import { Emitter } from '../../expression/javascript.ts';
import type { Value } from '../../expression/value.ts';
import type { Aim, Term } from './terms.ts';

export type Reader = () => Value;

interface Feeding {
  readonly aggregate: Aggregate;
  readonly slots: readonly number[];
  readonly value?: Reader;
  readonly filter?: Reader;
}

type Stage = 'before' | 'running' | 'after';

const stageOf = ({ physical, running }: Aggregate): Stage => (physical ? 'before' : running ? 'running' : 'after');
const startOf = ({ name }: Aggregate): Value => (name === 'count' || name === 'sum' ? 0 : null);

function folded({ name }: Aggregate, total: Value, value: NonNullable<Value>): Value {
  if (name === 'count' || name === 'sum') return add(total as Exact, name === 'count' ? 1 : (value as Exact));
  return total === null || (name === 'min' ? value < total : value > total) ? value : total;
}

export class Scene {
  readonly values: Value[] = [];
  private readonly layout: Layout;
  private readonly slots = new Map<string, number>();
  private readonly trail: Value[] = [];
  private readonly readers = new WeakMap<Term, Reader>();
  private readonly feedings: Feeding[][];
  /** By group: the slots that start afresh with it. */
  private readonly fresh: [slot: number, value: Value][][];
  /** By type: the fields whose earlier values are read. */
  private readonly remembered: { from: number; to: number; once: boolean }[][];
  private readonly presence: number[];
  private readonly counts: number[];
  private readonly line = this.slot('line');
  private readonly group = this.slot('group');

  constructor(layout: Layout) {
    const { records, structure, aggregates } = layout;
    this.layout = layout;
    this.presence = records.map(({ index }) => this.slot(`present ${index}`));
    this.counts = records.map(({ index }) => this.slot(`count ${index}`));
    this.remembered = records.map(() => []);
    this.fresh = structure.groups.map(() => []);
    for (const [position, { record, group }] of structure.positions.entries()) {
      this.fresh[group]!.push([this.presence[record]!, false]);
      this.fresh[siblingGroup(structure, position)]?.push([this.counts[record]!, 0]);
    }
    const totals = aggregates.map((aggregate, index) =>
      [...new Set(aggregate.groups)].map((group) => {
        this.fresh[group]!.push([this.slot(`total ${index} ${group}`), startOf(aggregate)]);
        return this.slot(`total ${index} ${group}`);
      }),
    );
    this.feedings = records.map(({ index, repeatOf }) =>
      aggregates.flatMap((aggregate, at): Feeding[] => {
        const slots = totals[at]!;
        if (aggregate.physical) return repeatOf === undefined ? [{ aggregate, slots }] : [];
        return aggregate.feeds
          .filter(({ record }) => record === index && aggregate.timing !== 'each')
          .map(({ value, filter }) => ({
            aggregate,
            slots,
            value: value && this.reader(value),
            filter: filter && this.reader(filter),
          }));
      }),
    );
  }

  private slot(key: string): number {
    if (!this.slots.has(key)) this.slots.set(key, this.values.push(null) - 1);
    return this.slots.get(key)!;
  }

  fieldSlot(record: number, name: string): number {
    return this.slot(`field ${record} ${name}`);
  }

  private earlier(record: number, field: string, once: boolean): number {
    const to = this.slot(`${once ? 'first' : 'previous'} ${record} ${field}`);
    const known = this.remembered[record]!;
    if (!known.some((other) => other.to === to)) known.push({ from: this.fieldSlot(record, field), to, once });
    return to;
  }

  private total(index: number): Code {
    const { groups, timing } = this.layout.aggregates[index]!;
    if (timing === 'each') return js`null`;
    const byGroup = this.layout.structure.groups.map((_, inner) => {
      const group = enclosing(this.layout.structure, inner).find((outer) => groups.includes(outer));
      return this.slot(`total ${index} ${group ?? groups[0]}`);
    });
    return js`v[${Int32Array.from(byGroup)}[v[${this.group}]]]`;
  }

  private readonly code = (aim: Aim): Code => {
    if (aim.of === 'field')
      return js`(v[${this.presence[aim.record]}] ? v[${this.fieldSlot(aim.record, aim.field)}] : null)`;
    if (aim.of === 'previous')
      return js`(v[${this.counts[aim.record]}] > 1 ? v[${this.earlier(aim.record, aim.field, false)}] : null)`;
    if (aim.of === 'first') return js`v[${this.earlier(aim.record, aim.field, true)}]`;
    if (aim.of === 'file') return js`v[${this.slot(`file ${aim.field}`)}]`;
    if (aim.of === 'row_number') return js`v[${this.counts[aim.record]}]`;
    if (aim.of === 'line_number') return js`v[${this.line}]`;
    if (aim.of === 'aggregate') return this.total(aim.index);
    return js`${aim.answer}([${join(
      aim.args.map((arg) => js`${this.reader(arg)}()`),
      js`, `,
    )}])`;
  };

  reader(term: Term): Reader {
    if (!this.readers.has(term)) {
      const emitter = new Emitter(this.code);
      const code = emitter.emit(term);
      const program = run<(values: Value[]) => Reader>(
        js`return (v) => () => { ${emitter.declarations()} return ${code}; };`,
      );
      this.readers.set(term, program(this.values));
    }
    return this.readers.get(term)!;
  }

  /** Starts a file. */
  start(file: Readonly<Record<string, { readonly value: Value }>>): void {
    this.values.fill(null);
    for (const [name, { value }] of Object.entries(file)) this.set(this.slot(`file ${name}`), value);
    for (const slot of [this.line, this.group, ...this.counts]) this.set(slot, 0);
    for (const [slot, value] of this.fresh.flat()) this.set(slot, value);
    this.keep();
  }

  set(slot: number, value: Value): void {
    this.trail.push(slot, this.values[slot]!);
    this.values[slot] = value;
  }

  mark(): number {
    return this.trail.length;
  }

  undo(mark: number): void {
    const { trail, values } = this;
    while (trail.length > mark) {
      const value = trail.pop()!;
      values[trail.pop() as number] = value;
    }
  }

  keep(): void {
    this.trail.length = 0;
  }

  isPresent(record: number): boolean {
    return this.values[this.presence[record]!] === true;
  }

  /** Starts a record, whose fields are set next. */
  enter(position: number): void {
    const { record, group, head } = this.layout.structure.positions[position]!;
    const { values } = this;
    if (head) for (const [slot, value] of this.fresh[group]!) this.set(slot, value);
    for (const { from, to, once } of this.remembered[record]!)
      if (!once || values[to] === null) this.set(to, values[from]!);
    this.set(this.group, group);
    this.set(this.presence[record]!, true);
    this.set(this.counts[record]!, Number(values[this.counts[record]!]) + 1);
    if (this.layout.records[record]!.repeatOf === undefined) this.set(this.line, Number(values[this.line]) + 1);
  }

  /** Adds the record in hand to the totals that take it at this stage of its making. */
  feed(record: number, stage: Stage): void {
    for (const { aggregate, slots, value, filter } of this.feedings[record]!) {
      if (stageOf(aggregate) !== stage || (filter && filter() !== true)) continue;
      const own = value ? value() : true;
      if (own !== null) for (const slot of slots) this.set(slot, folded(aggregate, this.values[slot]!, own));
    }
  }
}
