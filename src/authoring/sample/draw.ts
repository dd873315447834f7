// Where one field's values come from.
import type { Field } from '../../contract/model.ts';
import { dayOfYear, yearOf } from '../../expression/calendar.ts';
import { multiply, power10 } from '../../expression/exact.ts';
import { timestampOf } from '../../expression/value.ts';
import type { Dice } from './dice.ts';
import { spellerOf } from './pattern.ts';
import { ceilingOf, compare, fits, type Known, MINUTE, roomOf, stepped } from './values.ts';
import { codeFor, wordingFor } from './words.ts';

export interface Draw {
  /** A value that looks right. */
  usual(): Known;
  /** One from a wider range, for when the usual ones break a rule. */
  any(): Known;
}

export interface Leaning {
  /** The business date, as days since 1970. */
  readonly day: number;
  /** The only values to take, such as a reference table's. */
  readonly pool?: readonly Known[];
  /** Values that the layout's expressions name. */
  readonly named?: readonly Known[];
  /** The largest number, where a total must hold many of them or a repeat is counted by it. */
  readonly most?: number;
}

const TRIES = 50;
const RANGES: readonly (readonly [RegExp, number])[] = [
  [/week/, 52],
  [/month/, 12],
  [/day|period|version|till|page/, 7],
  [/latitude|longitude|rate|percent|quantity|qty|count|tax|fee/, 25],
];

function numbers(field: Field, dice: Dice, { day, most = Number.POSITIVE_INFINITY }: Leaning): Draw {
  const { name = '', type } = field;
  const top = Math.max(Math.min(Number(ceilingOf(field)) - 1, most, 1e12), 1);
  const decimals = Math.min(type.scale, 2);
  const unit = power10(type.scale - decimals);
  const usual = (RANGES.find(([names]) => names.test(name))?.[1] ?? 2500) * 10 ** decimals;
  const range = Math.min(usual, Math.floor(top / Number(unit)));
  const calendar = /year$/.test(name) && top > 2000 ? yearOf(day) : name === 'day' && top === 999 ? dayOfYear(day) : 0;
  return {
    usual: () =>
      (type.scale === 0 && calendar) || (range ? multiply(dice.between(1, range), unit) : dice.between(1, top)),
    any: () => dice.between(0, Math.min(top, 10 ** dice.between(1, String(top).length))),
  };
}

function moments({ name = '', type }: Field, dice: Dice, { day }: Leaning): Draw {
  const time = (from: number, to: number): number => dice.between(60 * from, 60 * to - 1) * MINUTE;
  const near = (): number => {
    if (/birth|dob/.test(name)) return day - dice.between(7000, 25_000);
    return /due|expir|deliver|next|until/.test(name) ? day + dice.between(1, 30) : day;
  };
  const far = (): number => day + dice.between(-1, 1) * dice.between(0, dice.pick([7, 60, 400]));
  if (type.kind === 'date') return { usual: near, any: far };
  if (type.kind === 'time') return { usual: () => time(8, 18), any: () => time(0, 24) };
  return { usual: () => timestampOf(near(), time(8, 18)), any: () => timestampOf(far(), time(0, 24)) };
}

function texts(field: Field, dice: Dice): Draw {
  const { name = '', pattern, spelling } = field;
  const room = roomOf(field);
  const plain = spelling.usage === 'hex' ? spellerOf(`[0-9A-F]{${room}}`) : pattern ? spellerOf(pattern) : undefined;
  const code = codeFor(name);
  const any = (): string => (plain ? plain(dice) : code(dice, room));
  const wording = spelling.usage === 'hex' ? undefined : wordingFor(name);
  const worded = (): string => wording!(dice, room).slice(0, room).trimEnd();
  const suits = wording && Array.from({ length: 8 }, worded).every((text) => fits(field, text));
  return { usual: suits ? worded : any, any };
}

function byKind(field: Field, dice: Dice, leaning: Leaning): Draw {
  const { kind } = field.type;
  if (kind === 'flag') return { usual: () => dice.chance(0.2), any: () => dice.chance(0.5) };
  if (kind === 'text') return texts(field, dice);
  return (kind === 'integer' || kind === 'decimal' ? numbers : moments)(field, dice, leaning);
}

export function drawOf(field: Field, dice: Dice, leaning: Leaning): Draw {
  const fitting = (draw: () => Known) => (): Known => {
    let value = draw();
    for (let left = TRIES; left > 0 && !fits(field, value); left--) value = draw();
    return value;
  };
  const from = (values: readonly Known[] | undefined) => (values?.length ? () => dice.pick(values) : undefined);
  const closed = from(leaning.pool) ?? from(field.codes);
  const own = byKind(field, dice, leaning);
  const named = field.type.kind === 'text' && !field.pattern ? from(leaning.named) : undefined;
  const any = closed ?? fitting(own.any);
  const usual = from(leaning.pool) ?? from(field.examples) ?? closed ?? named ?? fitting(own.usual);
  return { usual, any: () => (dice.chance(field.examples ? 0.5 : 0.2) ? usual() : any()) };
}

const sorted = (values: readonly Known[], way: number): Known[] => values.toSorted((a, b) => way * compare(a, b));
const firstOf = (draw: Draw, way: number): Known => sorted(Array.from({ length: 30 }, draw.usual), way)[0]!;

/** Values that never come twice, or undefined if the field has no room to count that far. */
export function serial(field: Field, draw: Draw, count: number): Draw | undefined {
  const { kind } = field.type;
  const first = firstOf(draw, 1);
  const last = kind === 'text' || kind === 'integer' ? stepped(first, 4 * count + 1000, kind) : undefined;
  if (last === undefined || !fits(field, last)) return undefined;
  let taken = 0;
  const next = (): Known => stepped(first, taken++, kind) ?? first;
  return { usual: next, any: next };
}

export interface Order {
  readonly way: 1 | -1;
  readonly strict: boolean;
  previous(): Known | null;
}

/** Values in order, in steps small enough that `count` of them do not run out. */
export function ordered(field: Field, draw: Draw, dice: Dice, order: Order, count: number, pool = field.codes): Draw {
  const { way, strict, previous } = order;
  const list = pool && sorted(pool, way);
  const following = new Map(list?.map((value, i) => [value, list[i + 1]]));
  const moves = Math.min(0.3, (list?.length ?? 5000) / count);
  const next = (moving: boolean): Known => {
    const before = previous();
    if (before === null) return list?.[0] ?? firstOf(draw, way);
    if (!moving) return before;
    const after = list ? following.get(before) : stepped(before, way, field.type.kind);
    return after !== undefined && fits(field, after) ? after : before;
  };
  return { usual: () => next(strict || dice.chance(moves)), any: () => next(strict || dice.chance(0.1)) };
}
