// The variables of a compiled judge, and the code that opens and closes groups.
import { isWithin, positionsOf, siblingGroup } from '../../contract/groups.ts';
import type { Aggregate, Field, Layout, RecordType, Target } from '../../contract/model.ts';
import { fieldNamed, judgingExpressions, targetsOf } from '../../contract/uses.ts';
import { type Code, js, variable } from '../../expression/code.ts';
import { register } from '../registers.ts';

export const previous = (record: number, field: Field): Code => variable(js`previous`, record, field.cell);
export const rowNumber = (record: number): Code => variable(js`number`, record);
export const accumulator = (aggregate: number, group: number): Code => variable(js`total`, aggregate, group);
/** Where a record that waits for its group to close is: its place in the batch, or a kept site. */
export const waiting = (position: number): Code => variable(js`waiting`, position);

export const initial = ({ name }: Aggregate): Code => (name === 'count' || name === 'sum' ? js`0` : js`null`);

/** Which values a layout's rules read. Any of them is undefined while a fault has made it unknown. */
export class State {
  private readonly layout: Layout;
  private readonly targets: readonly Target[];

  constructor(layout: Layout) {
    this.layout = layout;
    this.targets = targetsOf(judgingExpressions(layout));
  }

  /** The fields of a type that live in registers. */
  registers(record: RecordType): Field[] {
    return record.fields.filter((field) => field.cell < record.ruleCells);
  }

  remembered(record: RecordType): Field[] {
    return record.fields.filter(({ name }) =>
      this.targets.some(
        (target) => target.of === 'previous' && target.record === record.index && target.field === name,
      ),
    );
  }

  isRead({ index, rules }: RecordType, { name }: Field): boolean {
    return (
      rules.some((rule) => rule.field === name) ||
      this.targets.some((target) => target.of === 'field' && target.record === index && target.field === name)
    );
  }

  get readsLine(): boolean {
    return this.targets.some((target) => target.of === 'line_number');
  }

  isNumbered(record: number): boolean {
    return this.targets.some((target) => target.of === 'row_number' && target.record === record);
  }

  /** The variable behind a name, for a rule at `position`; -1 is the file. */
  variableFor(target: Target, position: number): Code {
    const { records, aggregates, structure } = this.layout;
    switch (target.of) {
      case 'field':
        return register(target.record, fieldNamed(records[target.record]!, target.field));
      case 'previous':
        return previous(target.record, fieldNamed(records[target.record]!, target.field));
      case 'row_number':
        return rowNumber(target.record);
      case 'file':
        return js`file[${target.field}]`;
      case 'line_number':
        return js`line`;
      case 'aggregate': {
        const { owner, groups } = aggregates[target.index]!;
        return accumulator(target.index, groups[owner < 0 ? 0 : positionsOf(structure, owner).indexOf(position)]!);
      }
    }
  }

  private accumulators(): { name: Code; group: number; aggregate: Aggregate }[] {
    return this.layout.aggregates.flatMap((aggregate, i) =>
      [...new Set(aggregate.groups)].map((group) => ({ name: accumulator(i, group), group, aggregate })),
    );
  }

  private sequences(record: RecordType): Code[] {
    return [
      ...this.remembered(record).map((field) => previous(record.index, field)),
      ...(this.isNumbered(record.index) ? [rowNumber(record.index)] : []),
    ];
  }

  variables(): Code[] {
    const { records, structure } = this.layout;
    const own = records.flatMap((record) => [
      ...this.registers(record).map((field) => register(record.index, field)),
      ...this.sequences(record),
    ]);
    return [
      ...own,
      ...this.accumulators().map(({ name }) => name),
      ...structure.positions.map((_, position) => waiting(position)),
    ];
  }

  /** Those that a record at this position may change, and the next may read. */
  carriedAt(position: number): Code[] {
    const { records, structure } = this.layout;
    const record = records[structure.positions[position]!.record]!;
    const totals = this.accumulators().filter(
      ({ aggregate, group }) =>
        isWithin(structure, position, group) &&
        (aggregate.physical || aggregate.feeds.some((feed) => feed.record === record.index)),
    );
    return [...this.sequences(record), ...totals.map(({ name }) => name)];
  }

  setRegisters(record: RecordType, value: null | undefined): Code {
    return js`${this.registers(record).map((field) => js`${register(record.index, field)} = ${value};`)}`;
  }

  /** Starts a new instance of a group. */
  open(group: number): Code {
    const { records, structure } = this.layout;
    const members = new Set(
      structure.positions.flatMap(({ record }, position) =>
        Math.max(siblingGroup(structure, position), 0) === group ? [records[record]!] : [],
      ),
    );
    return js`${this.accumulators().flatMap((total) => (total.group === group ? [js`${total.name} = ${initial(total.aggregate)};`] : []))}
      ${[...members].map((record) => js`${this.setRegisters(record, null)} ${this.sequences(record).map((name) => js`${name} = null;`)}`)}`;
  }

  /** After a fault of structure nothing that was being counted is known, so that it makes no further findings. */
  forget(): Code {
    const names = [
      ...this.accumulators().map(({ name }) => name),
      ...this.layout.records.flatMap((record) => this.sequences(record)),
    ];
    return js`${names.map((name) => js`${name} = undefined;`)}`;
  }
}
