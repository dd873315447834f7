// Chooses a sample's records, in an order that its structure allows and in about the number asked for.
import { BEGINNING } from '../../codec/automaton.ts';
import type { Repeat } from '../../contract/model.ts';
import type { Setting } from './cells.ts';
import { type Goal, repeatsOf } from './conditions.ts';
import { Dice } from './dice.ts';
import type { Maker } from './maker.ts';
import { END, type Paths } from './paths.ts';
import type { Insistence, Placer } from './placer.ts';

/** A group in progress, and the count of records at which it has had its share. */
interface Open {
  readonly group: number;
  readonly until: number;
}

/** Records past a group's share, after which its rules are given up. */
const MOST_OVERRUN = 300;
const MOST_DRIFT = 16;
/** A sample that is after one type of record stops looking when it is this long. */
const MOST_SEARCH = 40;

/** A large file has a few dozen groups at its top, so that a small counter of them does not overflow. */
const shareOf = (records: number): number => Math.max(records ** 0.6, records / 40, 4);

export class Walk {
  /** Records so far. A run of fields that repeats inside a record is no record of its own here. */
  made = 0;
  /** How many of the wanted type have come. */
  found = 0;
  private readonly setting: Setting;
  private readonly paths: Paths;
  private readonly placer: Placer;
  private readonly wanted?: number;
  private readonly dice: Dice;
  private readonly open: Open[];

  constructor(setting: Setting, paths: Paths, placer: Placer, wanted?: number) {
    this.setting = setting;
    this.paths = paths;
    this.placer = placer;
    this.wanted = wanted;
    this.dice = new Dice(setting.seed);
    this.open = [{ group: 0, until: setting.records }];
  }

  private get searching(): boolean {
    return this.wanted !== undefined && this.found < (this.placer.owesFault ? 3 : 1) && this.made < MOST_SEARCH;
  }

  /** The outermost group that has had its share. */
  private spent(choices: readonly number[]): Open | undefined {
    const least = (group: number): number => Math.min(...choices.map((next) => this.paths.toLeave(next, group)));
    return this.open.find(({ group, until }) => this.made + least(group) >= until);
  }

  /** The false rules to make true now. Sums that must balance are left to drift, but never far. */
  private pressing(spent: Open | undefined): [group: number, goal: Goal][] {
    const ending = spent ? this.open.indexOf(spent) : this.open.length;
    return this.open.flatMap(({ group }, depth) =>
      this.placer
        .unsettled(group)
        .filter(({ balances }) => !balances || depth >= ending || this.made % MOST_DRIFT === MOST_DRIFT - 1)
        .map((goal): [number, Goal] => [group, goal]),
    );
  }

  private ranked(choices: readonly number[], spent: Open | undefined, pressing: readonly [number, Goal][]): number[] {
    const { paths, open, dice } = this;
    const scored = choices.map((next, i) => {
      const search = this.searching ? Math.min(paths.toReach(next, this.wanted!), 99) : 0;
      const settles = pressing.some(
        ([group, { feeders }]) => paths.stays(next, group) && feeders.includes(paths.recordAt(next).index),
      );
      const leave = spent ? Math.min(paths.toLeave(next, spent.group), 99) : 0;
      const growth = open.findLastIndex(({ group }) => paths.grows(next, group));
      // Among equals, a type that the layout names early is the more usual one.
      const luck = (dice.fraction() * (1 + i)) / (choices.length + 1);
      return { next, score: ((search * 2 + Number(!settles)) * 100 + leave) * 100 - growth + luck };
    });
    return scored.sort((a, b) => a.score - b.score).map(({ next }) => next);
  }

  /** Takes a step if the groups that it ends are in order and its record can be made. */
  private step(next: number, insistence: Insistence): Maker | typeof END | undefined {
    const { placer, paths, open } = this;
    const ending = open.filter(({ group }) => !paths.stays(next, group));
    if (insistence !== 'force' && ending.some(({ group }) => placer.unsettled(group).some(({ late }) => late)))
      return undefined;
    for (const { group } of ending) placer.close(group);
    const maker = next === END ? END : placer.place(next, insistence);
    if (maker !== undefined) open.length -= ending.length;
    return maker;
  }

  private advance(at: number): [number, Maker | typeof END] {
    const { paths } = this;
    const choices = paths.after(at);
    const spent = this.spent(choices);
    const pressing = this.pressing(spent);
    const ranked = choices.length > 1 ? this.ranked(choices, spent, pressing) : choices;
    const settling = pressing.length > 0;
    const ways: Insistence[] =
      spent && this.made > spent.until + MOST_OVERRUN ? [] : settling ? ['settle', 'usual'] : ['usual'];
    for (const next of ranked) {
      for (const way of ways) {
        const maker = this.step(next, way);
        if (maker !== undefined) return [next, maker];
      }
    }
    const shortest = choices.toSorted((a, b) => paths.toLeave(a, 0) - paths.toLeave(b, 0))[0] ?? END;
    return [shortest, this.step(shortest, 'force')!];
  }

  private begin(position: number): void {
    const { paths, open, dice, made } = this;
    const { group, head } = this.setting.layout.structure.positions[position]!;
    if (!head || group === 0) return;
    const depth = paths.depthUnder(group);
    const around = open.at(-1)!.until - made;
    const isLarge = open.length === 1 || (depth > 1 && around > 30);
    const comesOnce = !paths.comesAgain(position);
    const share = comesOnce
      ? around
      : isLarge
        ? shareOf(open.length === 1 ? this.setting.records : around) * (0.5 + dice.fraction())
        : dice.between(-1, 2 + 3 * depth);
    open.push({ group, until: made + Math.round(share) });
  }

  private count(position: number): void {
    const { index, repeatOf } = this.paths.recordAt(position);
    if (repeatOf === undefined) this.made++;
    if (index === this.wanted) this.found++;
  }

  /** How many of a nested record there must be, or else how many would look right. */
  private times({ when, count, min, max = Number.POSITIVE_INFINITY }: Repeat): { exactly?: number; about: number } {
    const { scene, records } = this.setting;
    if (when && scene.reader(when)() !== true) return { exactly: 0, about: 0 };
    const counted = count ? scene.reader(count)() : null;
    if (counted !== null) return { exactly: Number(counted), about: 0 };
    if (!this.paths.isXml) return { about: Math.min(this.dice.between(1, 3), max) };
    if (this.searching) return { about: min + this.dice.between(1, 2) };
    return { about: this.made >= records ? min : min + Number(this.dice.chance(0.75)) + Number(min > 0) };
  }

  /** The records inside the one just made. In XML the tallest kind of them goes on until the count reaches `until`. */
  private *inside(position: number, until: number): Generator<string> {
    const { paths, placer } = this;
    const { records, structure } = this.setting.layout;
    const parent = paths.recordAt(position);
    const { group } = structure.positions[position]!;
    const repeats = repeatsOf(parent).filter(({ record }) => paths.isWritable(records[record]!));
    const heightOf = ({ record }: Repeat): number => paths.height(records[record]!);
    const main =
      until > this.made
        ? repeats.filter(({ max }) => !max).toSorted((a, b) => heightOf(b) - heightOf(a))[0]
        : undefined;
    for (const [i, repeat] of repeats.entries()) {
      const child = paths.inside(position, repeat);
      const { exactly, about } = this.times(repeat);
      const isLastToFeed = ({ feeders }: { feeders: readonly number[] }): boolean =>
        feeders.includes(repeat.record) && !repeats.slice(i + 1).some(({ record }) => feeders.includes(record));
      for (let n = 0, extra = 0; n < (exactly ?? Number.POSITIVE_INFINITY) && extra < MOST_SEARCH; n++) {
        const isDue = exactly !== undefined || (repeat === main ? this.made < until : n < about);
        if (!isDue && !placer.unsettled(group).some(isLastToFeed)) break;
        if (!isDue) extra++;
        const maker =
          (isDue ? undefined : placer.place(child, 'settle')) ??
          placer.place(child, exactly === undefined ? 'usual' : 'force');
        if (!maker) break;
        this.count(child);
        yield maker.row(paths.isXml ? parent.name : undefined);
        if (heightOf(repeat) === 0) continue;
        const share =
          repeat === main && heightOf(repeat) > 1 ? (repeat.min ? until - this.made : shareOf(until - this.made)) : 0;
        yield* this.inside(child, Math.min(until, this.made + share));
        placer.close(structure.positions[child]!.group);
      }
    }
  }

  /** Each record as a line of JSON. */
  *rows(): Generator<string> {
    const { paths } = this;
    for (let at = BEGINNING; ; ) {
      const [next, maker] = this.advance(at);
      if (maker === END) return;
      this.count(next);
      this.begin(next);
      yield maker.row();
      const record = paths.recordAt(next);
      if (record.items.length > record.fields.length)
        yield* this.inside(next, paths.isDocument(record) ? this.setting.records : 0);
      at = next;
    }
  }
}
