// A value that might make a failed comparison come out the other way.
import type { Field } from '../../contract/model.ts';
import { add, divide, type Exact, multiply, negate, power10 } from '../../expression/exact.ts';
import { isNumeric, type Value, type ValueType } from '../../expression/value.ts';
import type { Dice } from './dice.ts';
import type { Scene } from './scene.ts';
import { callsIn, type Term } from './terms.ts';
import { type Known, stepped } from './values.ts';

const COMPARISONS = ['=', '<>', '<', '<=', '>', '>=', 'in', 'is distinct from', 'like'];

export const comparisonsIn = (test: Term): (readonly Term[])[] =>
  callsIn(test).flatMap(({ operator, args }) => (COMPARISONS.includes(operator) ? [args] : []));

export function rescaled(value: Known, from: ValueType, to: ValueType): Known {
  if (from.scale === to.scale) return value;
  return divide(multiply(value as Exact, power10(to.scale)), power10(from.scale), 'round')!;
}

/** The other text itself, or laid over one end of the field's own, as `left(…)` and `like` ask. */
function overlaid(own: string, other: string, dice: Dice): string {
  const part = other.replaceAll('%', '');
  return dice.pick([part, part, part + own.slice(part.length), own.slice(0, -part.length) + part]);
}

function sized(own: string, length: number): string | undefined {
  return length > 0 && length < 10_000 ? own.padEnd(length, own).slice(0, length) : undefined;
}

export function hint(scene: Scene, sides: readonly Term[], field: Field, own: Value, dice: Dice): Known | undefined {
  const [left, right] = [sides[0]!, dice.pick(sides.slice(1))];
  const [a, b] = [scene.reader(left)(), scene.reader(right)()];
  const other = a === null || (b !== null && dice.chance(0.7)) ? b : a;
  if (other === null) return undefined;
  const { type } = field;
  const nudged = (value: Known): Known | undefined => stepped(value, dice.pick([0, 0, 1, -1]), type.kind);
  if (typeof own === 'string' && typeof other === 'string') return nudged(overlaid(own, other, dice));
  if (typeof own === 'string')
    return isNumeric(left.type) ? sized(own, Number(other) + dice.between(-1, 1)) : undefined;
  if (typeof other === 'string' || typeof other === 'boolean' || type.kind === 'flag') return undefined;
  const alike = left.type.kind === type.kind || (isNumeric(left.type) && isNumeric(type));
  if (a === null || b === null || own === null || (alike && dice.chance(0.3)))
    return alike ? nudged(rescaled(other, left.type, type)) : undefined;
  // Where the field counts once on either side, moving it by the gap between them closes the gap.
  const gap = rescaled(add(b as Exact, negate(a as Exact)), left.type, type) as Exact;
  return nudged(add(own as Exact, dice.chance(0.5) ? gap : negate(gap)));
}
