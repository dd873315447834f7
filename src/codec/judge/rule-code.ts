import { isWithin } from '../../contract/groups.ts';
import type {
  Aggregate,
  Feed,
  Field,
  Layout,
  LayoutExpression,
  RecordType,
  Rule,
  Target,
} from '../../contract/model.ts';
import { fieldNamed, targetsOf } from '../../contract/uses.ts';
import { all, type Code, join, js, nothing, variable } from '../../expression/code.ts';
import { add } from '../../expression/exact.ts';
import { Emitter } from '../../expression/javascript.ts';
import { ordered } from '../../expression/operators/logic.ts';
import { referencesOf } from '../../expression/tree.ts';
import { isNumeric } from '../../expression/value.ts';
import { DETAIL, EMPTY, ENTRY, HEAP, LINE, VALUE } from '../batch.ts';
import { locatedFields } from '../fields.ts';
import { cellCode, register } from '../registers.ts';
import { accumulator, previous, rowNumber, type State } from './state.ts';

export interface Mode {
  /** Whether derived values and defaults are stored in their cells. */
  readonly values: boolean;
  /** Whether `equals` computes its field. */
  readonly writing: boolean;
  /** Whether each record comes with its position, as in XML, where one type can stand in several places. */
  readonly placed: boolean;
}

/** On writing, counts, totals and the file's name replace what a row says. Any other `equals` only fills a gap. */
function overrides({ expression, severity }: Rule): boolean {
  const computed = (target: Target): boolean =>
    target.of === 'aggregate' ||
    target.of === 'row_number' ||
    (target.of === 'file' && ['name', 'stem'].includes(target.field));
  return severity === 'error' && targetsOf([expression]).some(computed);
}

/** The code that judges a record at one position. It runs with `at`, the record's place, in hand; `host` is the `Judge`. */
export class RuleCode {
  readonly emitter: Emitter<Target>;
  private readonly layout: Layout;
  private readonly state: State;
  private readonly mode: Mode;
  private readonly position: number;
  private readonly giveUp?: Code;
  private readonly unstored = new Set<Field>();

  /** `giveUp` stands in place of every report of a breach. Nothing is then stored but by `whole`. */
  constructor(layout: Layout, state: State, mode: Mode, position: number, giveUp?: Code) {
    this.giveUp = giveUp;
    this.layout = layout;
    this.state = state;
    this.mode = mode;
    this.position = position;
    this.emitter = new Emitter((target) => state.variableFor(target, position));
  }

  private get record(): RecordType {
    return this.layout.records[this.layout.structure.positions[this.position]!.record]!;
  }

  private breach(call: Code): Code {
    return this.giveUp ?? js`host.breaches.${call};`;
  }

  private known(...expressions: (LayoutExpression | undefined)[]): Code {
    const names = targetsOf(expressions).map((target) => this.state.variableFor(target, this.position));
    return all([...new Map(names.map((name) => [name.text, js`${name} !== undefined`])).values()]);
  }

  /** An expression's value, or undefined if it reads one that is. */
  value(expression: LayoutExpression): Code {
    return js`(${this.known(expression)} ? ${this.emitter.emit(expression)} : undefined)`;
  }

  private loadCells(record: RecordType, wanted: (field: Field) => boolean): Code {
    const fields = this.state.registers(record).filter(wanted);
    return js`${fields.map((field) => js`${register(record.index, field)} = ${cellCode(field)};`)}`;
  }

  /** Counts the record in, and loads its cells. A message may ask for a derived value before it is known. */
  opening(): Code {
    const { record, state } = this;
    const { positions, groups } = this.layout.structure;
    const number = rowNumber(record.index);
    const derived = state.registers(record).filter(({ value, late }) => value && !late);
    return js`${state.readsLine ? js`line = batch.firstLine + batch.index[at * ${ENTRY} + ${LINE}];` : nothing}
      ${this.mode.values ? js`batch.parents[at] = heads[${groups[positions[this.position]!.group]!.depth}];` : nothing}
      ${state.isNumbered(record.index) ? js`if (${number} !== undefined) ${number} += 1;` : nothing}
      ${this.loadCells(record, (field) => !field.value)}
      ${derived.map((field) => js`${register(record.index, field)} = undefined;`)}`;
  }

  /** All that need not wait for the record's group to close. */
  judging(rules: readonly Rule[]): Code {
    const { index } = this.record;
    return js`${this.fill(false)} ${this.feeds('before')} ${rules.map((rule) => this.rule(rule))} ${this.required()} ${this.feeds('after')}
      ${this.state.remembered(this.record).map((field) => js`${previous(index, field)} = ${register(index, field)};`)}`;
  }

  private isReloaded(record: RecordType, field: Field): boolean {
    return !field.value || (!field.late && this.state.isRead(record, field));
  }

  /** For a record that was visited before, and whose derived cells were stored then. */
  reload(record: RecordType): Code {
    return this.loadCells(record, (field) => this.isReloaded(record, field));
  }

  /** A value that is worked out before its group closes still has its row in hand. */
  private store(field: Field, late: boolean): Code {
    const own = register(this.record.index, field);
    const general = js`host.derived.store(${field}, at, ${own});`;
    if (late || field.type.kind === 'text' || field.type.kind === 'flag') return general;
    return js`if (typeof ${own} === 'number') { states[z + ${field.cell}] = ${VALUE}; numbers[c + ${field.cell}] = ${own}; } else ${general}`;
  }

  private putOff(field: Field): Code {
    this.unstored.add(field);
    return js`${variable(js`changed`, field.cell)} = true;`;
  }

  /** Follows `judging` with the stores that it put off, so that a record which is given up is left as it was. */
  whole(judging: Code): Code {
    const changed = (field: Field): Code => variable(js`changed`, field.cell);
    const fields = [...this.unstored];
    return js`${fields.map((field) => js`let ${changed(field)} = false;`)} ${judging}
      ${fields.map((field) => js`if (${changed(field)}) { ${this.store(field, false)} }`)}`;
  }

  private assign(field: Field, value: Code, late: boolean): Code {
    const own = register(this.record.index, field);
    const limit = 10n ** BigInt(field.type.precision);
    const bound =
      limit > Number.MAX_SAFE_INTEGER
        ? js`typeof ${own} === 'bigint' && (${own} >= ${limit} || ${own} <= ${-limit})`
        : js`${own} >= ${Number(limit)} || ${own} <= ${-Number(limit)}`;
    const revisits = this.layout.aggregates.some(({ timing }) => timing === 'each');
    const stored = this.mode.values || (revisits && this.isReloaded(this.record, field));
    return js`${own} = ${value};
      ${isNumeric(field.type) ? js`if (${bound}) { ${this.breach(js`fieldFault(${field}, 'overflow', at, ${own})`)} ${own} = undefined; }` : nothing}
      ${stored ? (this.giveUp ? this.putOff(field) : this.store(field, late)) : nothing}`;
  }

  /** The layout's order, but that a default or a running total brings forward a derived field that it reads. */
  private fillingOrder(): Field[] {
    const { fields, index } = this.record;
    const needs = (target: Target): (Field | undefined)[] => {
      if (target.of === 'field' && target.record === index) return [fieldNamed(this.record, target.field)];
      if (target.of !== 'aggregate') return [];
      const { running, feeds } = this.layout.aggregates[target.index]!;
      const feed = running ? feeds.find(({ record }) => record === index) : undefined;
      return [...targetsOf([feed?.value, feed?.filter]).flatMap(needs), this.readerOf(target.index)];
    };
    const met = new Set<Field>();
    const after = (field: Field): Field[] => {
      if (met.has(field)) return [];
      met.add(field);
      const read = targetsOf([field.default, field.value]).flatMap(needs);
      const first = fields.filter((other, at) => read.includes(other) && (other.value || at < fields.indexOf(field)));
      return [...first.flatMap(after), field];
    };
    return fields.flatMap(after);
  }

  /** Defaults and derived fields. */
  fill(late: boolean): Code {
    const steps = this.fillingOrder().flatMap((field) => {
      const own = register(this.record.index, field);
      if (field.default && !late)
        return js`${this.feeds('before', field)} if (${own} === null) { ${this.assign(field, this.value(field.default), late)} }`;
      if (!field.value || field.late !== late) return [];
      return js`${this.feeds('before', field)} ${this.assign(field, this.value(field.value), late)} ${field.required === true ? js`if (${own} === null) { ${this.breach(js`fieldFault(${field}, 'required', at)`)} ${own} = undefined; }` : nothing}`;
    });
    return js`${steps}`;
  }

  /** Fields that are required on a condition. Those that share one are tested together, since they are usually all there. */
  private required(): Code {
    const byCondition = new Map<string, Field[]>();
    for (const field of this.record.fields.filter(({ required, late }) => typeof required === 'object' && !late)) {
      const key = JSON.stringify(field.required, (_, value) => (typeof value === 'bigint' ? `${value}n` : value));
      byCondition.set(key, [...(byCondition.get(key) ?? []), field]);
    }
    const stateOf = (field: Field): Code => js`states[z + ${field.cell}]`;
    const tests = [...byCondition.values()].map((fields) => {
      const located = locatedFields(fields).filter((field) => field.cell >= this.record.ruleCells);
      const lacks = (field: Field): Code =>
        located.includes(field)
          ? js`(${stateOf(field)} & ${EMPTY}) !== 0`
          : js`${register(this.record.index, field)} === null`;
      const quick = [
        ...(located.length ? [js`(${join(located.map(stateOf), js` | `)}) > ${HEAP}`] : []),
        ...fields.filter((field) => !located.includes(field)).map(lacks),
      ];
      return js`if ((${join(quick, js` || `)}) && ${this.value(fields[0]!.required as LayoutExpression)} === true) {
        ${fields.map((field) => js`if (${lacks(field)}) ${this.breach(js`fieldFault(${field}, 'required', at)`)}`)}
      }`;
    });
    return js`${tests}`;
  }

  rule(rule: Rule): Code {
    if (rule.kind === 'check') {
      const read = referencesOf(rule.expression).map(
        ({ target }) => js`${this.state.variableFor(target, this.position)},`,
      );
      return js`if (${this.value(rule.expression)} === false) ${this.breach(js`checkFailed(${rule}, at, [${read}])`)}`;
    }
    const field = fieldNamed(this.record, rule.field!);
    const own = register(this.record.index, field);
    const ofTheFile =
      rule.code === 'total' &&
      this.layout.structure.positions[this.position]!.group === 0 &&
      !this.layout.structure.positions[this.position]!.repeats;
    const computes = js`x != null && (${own} === null ? ${field.required !== false} : ${overrides(rule)})`;
    const check = js`if (x != null && ${own} != null && ${own} !== x) {
      ${this.breach(js`notEqual(${rule}, at, ${own}, x)`)} ${rule.severity === 'error' ? js`${own} = undefined;` : nothing}
    }`;
    return js`x = ${this.value(rule.expression)};
      ${this.mode.writing ? js`if (${computes}) { ${this.assign(field, js`x`, rule.late)} } else if (${own} === null && x !== undefined && ${field.required === true}) ${this.breach(js`fieldFault(${field}, 'required', at)`)}` : nothing}
      ${ofTheFile ? js`host.breaches.total(${this.record}, ${field}, ${own}, x);` : nothing}
      ${check}`;
  }

  feed(aggregate: Aggregate, total: Code, { value, filter }: Feed): Code {
    const better = js`${total} === null || ${ordered(js`x`, aggregate.name === 'min' ? js`<` : js`>`, total, aggregate.type)}`;
    const steps = {
      count: js`${total}++;`,
      sum: js`${total} = ${add}(${total}, x);`,
      min: js`if (${better}) ${total} = x;`,
      max: js`if (${better}) ${total} = x;`,
    };
    const taken = value
      ? js`x = ${this.value(value)}; if (x === undefined) ${total} = undefined; else if (x !== null) { ${steps[aggregate.name]} }`
      : steps.count;
    const filtered = filter
      ? js`x = ${this.value(filter)}; if (x === undefined) ${total} = undefined; else if (x) { ${taken} }`
      : taken;
    return js`if (${total} !== undefined) { ${filtered} }`;
  }

  /** The field of this record that is worked out from a running total, which must have taken the record by then. */
  private readerOf(index: number): Field | undefined {
    if (!this.layout.aggregates[index]!.running) return undefined;
    return this.record.fields.find((field) =>
      targetsOf([field.default, field.late ? undefined : field.value]).some(
        (target) => target.of === 'aggregate' && target.index === index,
      ),
    );
  }

  /**
   * Adds the record to the totals around it: before its own rules, after them if they change what it adds, or when its group closes.
   * With `reader`, only to the running totals that this field reads.
   */
  feeds(when: 'before' | 'after' | 'late', reader?: Field): Code {
    const { aggregates, structure, framing } = this.layout;
    const { record } = this;
    const steps = aggregates.flatMap((aggregate, index) =>
      [...new Set(aggregate.groups)].flatMap((group) => {
        if (aggregate.timing === 'each' || !isWithin(structure, this.position, group)) return [];
        if (this.readerOf(index) !== reader) return [];
        const total = accumulator(index, group);
        const pieces =
          framing.format === 'delimited' && framing.continuation
            ? js`+ batch.index[at * ${ENTRY} + ${DETAIL}]`
            : nothing;
        if (aggregate.physical)
          return when === 'before' && record.repeatOf === undefined
            ? js`if (${total} !== undefined) ${total} += 1 ${pieces};`
            : [];
        const feed = aggregate.feeds.find((candidate) => candidate.record === record.index);
        if (!feed) return [];
        const read = targetsOf([feed.value, feed.filter]).flatMap((target) =>
          target.of === 'field' && target.record === record.index ? [fieldNamed(record, target.field)] : [],
        );
        const computed =
          !aggregate.running &&
          read.some((field) => record.rules.some((rule) => rule.kind === 'equals' && rule.field === field.name));
        return when === (read.some((field) => field.late) ? 'late' : computed ? 'after' : 'before')
          ? this.feed(aggregate, total, feed)
          : [];
      }),
    );
    return js`${steps}`;
  }
}
