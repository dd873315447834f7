// Makes one type's records: draws every field, and then changes one at a time until no condition is false.
import { plainDialect } from '../../codec/dialect.ts';
import { codecs } from '../../codec/types/value.ts';
import type { RecordType } from '../../contract/model.ts';
import { type Value, valueText } from '../../expression/value.ts';
import { type Cell, cellsOf, type Setting } from './cells.ts';
import type { Condition } from './conditions.ts';
import { Dice } from './dice.ts';
import { comparisonsIn, hint } from './hints.ts';
import type { Reader } from './scene.ts';
import { fieldsBehind, spelledOut, type Term } from './terms.ts';
import { fits, type Known } from './values.ts';

interface Test {
  readonly condition: Condition;
  readonly holds: Reader;
  /** The cells that could change its outcome. */
  readonly levers: readonly number[];
  readonly comparisons: readonly (readonly Term[])[];
}

/** Changes that are tried for one record. A type that keeps failing gets fewer, since it may be impossible here. */
const MOST_TRIES = 5000;
const FEWEST_TRIES = 150;

export class Maker {
  readonly cells: Cell[];
  /** Those that the last record failed. */
  failed: Condition[] = [];
  private readonly setting: Setting;
  private readonly record: RecordType;
  private readonly dice: Dice;
  private readonly own: Test[] = [];
  private readonly tests = new Map<Condition, Test>();
  private readonly overlays: readonly (readonly [overlay: Cell, base: number])[];
  private readonly chosen: Value[] = [];
  private readonly empty: boolean[] = [];
  private readonly given: Value[] = [];
  private readonly keys: readonly string[];
  private patience = MOST_TRIES;

  constructor(setting: Setting, record: RecordType, conditions: readonly Condition[]) {
    this.setting = setting;
    this.record = record;
    this.dice = new Dice(setting.seed, record.name);
    this.cells = cellsOf(setting, record, conditions);
    this.keys = record.fields.map(({ name }) => `,${JSON.stringify(name)}:`);
    this.overlays = this.cells.flatMap((cell) => {
      const base = record.fields.findIndex(({ name }) => name === cell.field.location.redefines);
      return cell.draw && base >= 0 ? [[cell, base] as const] : [];
    });
    for (const condition of conditions) this.require(condition);
  }

  require(condition: Condition): void {
    this.own.push(this.testOf(condition));
  }

  private testOf(condition: Condition): Test {
    if (!this.tests.has(condition)) {
      const { layout, scene } = this.setting;
      const fields = fieldsBehind(layout, this.record.index, condition.test);
      const levers = this.cells.flatMap((cell, i) => (cell.draw && fields.includes(cell.field) ? i : []));
      const comparisons = comparisonsIn(spelledOut(layout, this.record.index, condition.test));
      this.tests.set(condition, { condition, holds: scene.reader(condition.test), levers, comparisons });
    }
    return this.tests.get(condition)!;
  }

  private settle(cell: Cell, i: number): void {
    const { scene } = this.setting;
    const exists = !cell.exists || cell.exists() === true;
    let value: Value = null;
    if (exists && cell.formula) value = cell.formula();
    else if (exists && cell.draw) {
      const wanted = cell.follows?.() ?? null;
      value = wanted !== null && fits(cell.field, wanted) ? wanted : this.empty[i] ? null : this.chosen[i]!;
      if (cell.width && typeof value === 'string') value = value.slice(0, Number(cell.width())).trimEnd() || null;
    }
    this.given[i] = value;
    scene.set(cell.slot, value ?? (exists && cell.otherwise ? cell.otherwise() : null));
  }

  /** An overlay is never written, so the text under it is spelt as the overlay would be. */
  private underlay(overlay: Cell, base: number): void {
    const { scene, layout } = this.setting;
    const { field, slot } = this.cells[base]!;
    const value = scene.values[overlay.slot]!;
    if (value === null || field.type.kind !== 'text') return;
    const { type, spelling, location } = overlay.field;
    const text = codecs[type.kind].spell(value, overlay.field, plainDialect(layout).habits);
    if (typeof text !== 'string') return;
    this.given[base] = spelling.align === 'right' ? text.padStart(Number(location.width ?? 0), spelling.pad) : text;
    scene.set(slot, this.given[base]);
  }

  private judge(mark: number, tests: readonly Test[]): Test[] {
    const { scene } = this.setting;
    const { cells } = this;
    scene.undo(mark);
    scene.feed(this.record.index, 'before');
    for (let i = 0; i < cells.length; i++) this.settle(cells[i]!, i);
    scene.feed(this.record.index, 'running');
    // A formula may read a field that comes after its own.
    for (let i = 0; i < cells.length; i++) if (cells[i]!.formula || cells[i]!.follows) this.settle(cells[i]!, i);
    for (const [overlay, base] of this.overlays) this.underlay(overlay, base);
    scene.feed(this.record.index, 'after');
    return tests.filter((test) => test.holds() === false);
  }

  private change({ comparisons }: Test, i: number): void {
    const { dice, chosen, empty } = this;
    const { field, draw, emptiness } = this.cells[i]!;
    if (emptiness > 0 && (empty[i] || dice.chance(0.03))) {
      empty[i] = !empty[i];
      return;
    }
    const hinted: Known | undefined =
      comparisons.length && dice.chance(0.6)
        ? hint(this.setting.scene, dice.pick(comparisons), field, chosen[i]!, dice)
        : undefined;
    chosen[i] = hinted !== undefined && fits(field, hinted) ? hinted : draw!.any();
  }

  /** Fills in the record that the scene has entered. If `failed` is not empty after that, the record is the nearest miss. */
  make(more: readonly Condition[], stubborn = false): boolean {
    const { dice, chosen, empty, cells } = this;
    const tests = more.length ? [...this.own, ...more.map((condition) => this.testOf(condition))] : this.own;
    const mark = this.setting.scene.mark();
    for (let i = 0; i < cells.length; i++) {
      const { draw, emptiness } = cells[i]!;
      chosen[i] = draw ? draw.usual() : null;
      empty[i] = emptiness > 0 && dice.chance(emptiness);
    }
    let failing = this.judge(mark, tests);
    let tries = 0;
    for (const most = stubborn ? MOST_TRIES : this.patience; failing.length > 0 && tries < most; tries++) {
      if (failing.some(({ levers }) => levers.length === 0)) break;
      const test = dice.pick(failing);
      const i = dice.pick(test.levers);
      const [was, wasEmpty] = [chosen[i]!, empty[i]!];
      this.change(test, i);
      const now = this.judge(mark, tests);
      // A number that moved to no purpose goes back, or a wrong step would double it each time.
      const isIdle = typeof was === 'number' && now.includes(test) && empty[i] === wasEmpty && !cells[i]!.field.codes;
      if (isIdle ? dice.chance(0.995) : now.length > failing.length && dice.chance(0.9)) {
        [chosen[i], empty[i]] = [was, wasEmpty];
        failing = this.judge(mark, tests);
      } else failing = now;
    }
    const tired = failing.length > 0 && tries > 0;
    this.patience = tired
      ? Math.max(this.patience / 2, FEWEST_TRIES)
      : Math.min(Math.max(this.patience, 30 * tries), MOST_TRIES);
    this.failed = failing.map(({ condition }) => condition);
    return failing.length === 0;
  }

  /** The last record, as a row to write. */
  row(parent?: string): string {
    let row = `{"_record":"${this.record.name}"${parent ? `,"_in":"${parent}"` : ''}`;
    for (let i = 0; i < this.cells.length; i++) {
      const value = this.given[i]!;
      const { written, field } = this.cells[i]!;
      if (value === null || !written) continue;
      row += this.keys[i] + (typeof value === 'string' ? JSON.stringify(value) : `"${valueText(value, field.type)}"`);
    }
    return `${row}}\n`;
  }
}
