// Puts records into a sample one by one, and keeps the rules that span several of them.
import type { Setting } from './cells.ts';
import { type Condition, type Goal, negated } from './conditions.ts';
import type { Key } from './demands.ts';
import { serial } from './draw.ts';
import { Maker } from './maker.ts';
import { answerTerm, bareField, FLAG, fieldsBehind } from './terms.ts';

export interface Rules {
  readonly conditions: readonly Condition[];
  readonly goals: readonly Goal[];
}

/** `settle` also asks a record to make its group's false rules true, and `force` takes it whatever it breaks. */
export type Insistence = 'usual' | 'settle' | 'force';

interface Taken {
  readonly key: Key;
  readonly seen: Set<string>;
  current(): string;
}

export class Placer {
  /** The rules that a record had to break, and those that last kept one out. */
  readonly unmet = new Set<string>();
  readonly obstacles = new Map<number, readonly string[]>();
  /** Whether the rule that was to be broken has been. */
  broke = false;
  private readonly setting: Setting;
  private readonly rules: Rules;
  private readonly fault?: object;
  private readonly makers = new Map<number, Maker>();
  private readonly taken: Taken[] = [];
  private readonly faultyGoal?: Goal;
  private faulty?: Maker;

  /** `fault` is the source of a condition that is to fail once. */
  constructor(setting: Setting, rules: Rules, fault?: object) {
    this.setting = setting;
    this.rules = rules;
    this.fault = fault;
    const goal = rules.goals.find(({ source }) => fault && source === fault);
    this.faultyGoal = goal && negated(goal);
    // A field's earlier values are remembered only once something reads them.
    for (const { test } of [...rules.conditions, ...rules.goals]) setting.scene.reader(test);
  }

  get owesFault(): boolean {
    return this.fault !== undefined && !this.broke;
  }

  /** A key is kept unique by counting in one of its fields, or where none can count by remembering every value. */
  private unique(maker: Maker, key: Key, conditions: readonly Condition[]): Condition | undefined {
    const { layout, scene, records } = this.setting;
    const bound = conditions.flatMap(({ test }) => fieldsBehind(layout, key.record, test));
    for (const cell of key.source && key.source === this.fault ? [] : maker.cells.toReversed()) {
      const { field, draw } = cell;
      const counts =
        draw &&
        !field.codes &&
        !bound.includes(field) &&
        key.values.some((term) => bareField(term, key.record) === field.name);
      const counter = counts ? serial(field, draw, records) : undefined;
      if (counter) return void Object.assign(cell, { draw: counter, emptiness: 0 });
    }
    const current = scene.reader(answerTerm(FLAG, key.values, (values) => values.join('\0'))) as () => string;
    const taken = this.taken.find((other) => other.key === key) ?? { key, seen: new Set(), current };
    if (!this.taken.includes(taken)) this.taken.push(taken);
    return { ...key, test: answerTerm(FLAG, key.values, (values) => !taken.seen.has(values.join('\0'))) };
  }

  private newMaker(record: number, broken?: object): Maker {
    const { layout, demands } = this.setting;
    const turned = (condition: Condition): Condition =>
      broken && condition.source === broken ? negated(condition) : condition;
    const conditions = this.rules.conditions.filter((condition) => condition.record === record).map(turned);
    // A value that must be outside its table cannot be drawn from it.
    const setting = broken
      ? { ...this.setting, demands: { ...demands, pools: this.poolsBeside(conditions, broken) } }
      : this.setting;
    const maker = new Maker(setting, layout.records[record]!, conditions);
    for (const key of demands.keys.filter((other) => other.record === record)) {
      const condition = this.unique(maker, key, conditions);
      if (condition) maker.require(turned(condition));
    }
    return maker;
  }

  private poolsBeside(conditions: readonly Condition[], broken: object): Setting['demands']['pools'] {
    const { layout, demands } = this.setting;
    const isLookup = ({ source }: Condition): boolean => source === broken && Object(source).test?.of === 'in';
    const freed = conditions.filter(isLookup).flatMap(({ record, test }) => fieldsBehind(layout, record, test));
    return new Map([...demands.pools].filter(([field]) => !freed.includes(field)));
  }

  private goals(wanted: (goal: Goal) => boolean): Goal[] {
    const { scene } = this.setting;
    return this.rules.goals
      .filter((goal) => wanted(goal) && (!goal.late || goal.record < 0 || scene.isPresent(goal.record)))
      .map((goal) => (!this.broke && goal.source === this.faultyGoal?.source ? this.faultyGoal! : goal));
  }

  private isFalse = (goal: Goal): boolean => this.setting.scene.reader(goal.test)() === false;

  /** The rules of a group that would fail if it ended now. */
  unsettled(group: number): Goal[] {
    return this.goals(({ groups }) => groups.includes(group)).filter(this.isFalse);
  }

  /** Notes how a group's rules stand as it ends. */
  close(group: number): void {
    for (const goal of this.goals(({ groups, late }) => late && groups.includes(group))) this.judge(goal);
  }

  private judge(goal: Goal): void {
    if (this.isFalse(goal) && goal !== this.faultyGoal) this.unmet.add(goal.text);
    if (!this.isFalse(goal) && goal === this.faultyGoal) this.broke = true;
  }

  private tryFault(record: number, more: readonly Condition[]): Maker | undefined {
    const { scene, demands } = this.setting;
    if (!this.owesFault) return undefined;
    if (![...this.rules.conditions, ...demands.keys].some((one) => one.source === this.fault && one.record === record))
      return undefined;
    this.faulty ??= this.newMaker(record, this.fault);
    const mark = scene.mark();
    this.broke = this.faulty.make(more);
    if (this.broke) return this.faulty;
    scene.undo(mark);
    return undefined;
  }

  /** Makes the record at a position, and gives what made it. With none, the scene is as it was. */
  place(position: number, insistence: Insistence): Maker | undefined {
    const { layout, scene } = this.setting;
    const { record, head, group } = layout.structure.positions[position]!;
    if (!this.makers.has(record)) this.makers.set(record, this.newMaker(record));
    const usual = this.makers.get(record)!;
    const owned = this.goals((goal) => goal.record === record && !goal.late);
    if (insistence !== 'force' && owned.some(this.isFalse)) return undefined;
    const fed = this.goals(({ feeders, groups }) => feeders.includes(record) && !(head && groups.includes(group)));
    const more = insistence === 'settle' ? fed : fed.filter((goal) => !goal.balances && !this.isFalse(goal));

    const mark = scene.mark();
    scene.enter(position);
    const maker = this.tryFault(record, more) ?? usual;
    if (maker === usual && !usual.make(more, insistence === 'force')) {
      const texts = usual.failed.map(({ text }) => text);
      this.obstacles.set(record, texts);
      if (insistence !== 'force') return void scene.undo(mark);
      for (const text of texts) this.unmet.add(text);
    }
    for (const goal of owned) this.judge(goal);
    for (const { key, seen, current } of this.taken) if (key.record === record) seen.add(current());
    scene.keep();
    return maker;
  }
}
