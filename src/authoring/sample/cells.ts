// How each field of a record type gets its value in one sample.
import { stepsOf } from '../../codec/write/xml-tree.ts';
import type { Field, Layout, RecordType } from '../../contract/model.ts';
import { judgingExpressions, steeringExpressions } from '../../contract/uses.ts';
import type { Condition } from './conditions.ts';
import type { Demands } from './demands.ts';
import { Dice } from './dice.ts';
import { type Draw, drawOf, type Order, ordered } from './draw.ts';
import { rescaled } from './hints.ts';
import type { Reader, Scene } from './scene.ts';
import { aimsOf, bareField, callsIn, fieldsBehind, formulaOf, type Term } from './terms.ts';
import { ceilingOf, fits, type Known } from './values.ts';

export interface Setting {
  readonly layout: Layout;
  readonly demands: Demands;
  readonly scene: Scene;
  readonly seed: number;
  readonly day: number;
  readonly records: number;
}

export interface Cell {
  readonly field: Field;
  readonly slot: number;
  /** Absent where the sample has no say in the value. */
  draw?: Draw;
  readonly formula?: Reader;
  /** What a check says that it must be, where that is known. */
  readonly follows?: Reader;
  readonly exists?: Reader;
  readonly width?: Reader;
  readonly otherwise?: Reader;
  /** How often it is left empty. Zero if it never may be, and next to zero if only a rule should empty it. */
  readonly emptiness: number;
  /** Whether its row carries it. The writer works out the rest. */
  readonly written: boolean;
}

const MOST_COUNTED = 3;
const MOST_WIDTH = 12;
const SPARE = /^(reserved|filler|spare|unused)/;

const conjuncts = (test: Term): Term[] =>
  test.node === 'call' && test.operator === 'and' ? test.args.flatMap(conjuncts) : [test];

/** The comparisons of a bare field with something else, that a record must always meet. */
function comparisonsOf(
  field: Field,
  record: number,
  conditions: readonly Condition[],
): [operator: string, other: Term][] {
  return conditions
    .flatMap(({ test }) => conjuncts(test))
    .flatMap((test) =>
      test.node === 'call' && test.args.length === 2 && bareField(test.args[0]!, record) === field.name
        ? [[test.operator, test.args[1]!] as [string, Term]]
        : [],
    );
}

function largest({ layout, records }: Setting, record: RecordType, field: Field): number | undefined {
  const reads = (term?: Term | number): boolean =>
    typeof term === 'object' && fieldsBehind(layout, record.index, term).includes(field);
  const items = layout.records.flatMap((other) => other.items);
  if (items.some((item) => item.item === 'repeat' && item.count && bareField(item.count, record.index) === field.name))
    return MOST_COUNTED;
  if (items.some((item) => item.item === 'field' && reads(item.location.width))) return MOST_WIDTH;
  const isSum = (term: Term): boolean =>
    aimsOf(term).some((aim) => aim.of === 'aggregate' && layout.aggregates[aim.index]!.name === 'sum');
  const sums = layout.records.flatMap((owner) =>
    owner.fields.flatMap((total) => {
      const formula = total.value ? undefined : formulaOf(owner, total);
      const wraps = formula && callsIn(formula).some(({ operator }) => operator === '%' || operator === 'mod');
      return formula && isSum(formula) && !wraps && reads(formula)
        ? Number(ceilingOf(total)) / 10 ** (total.type.scale - field.type.scale)
        : [];
    }),
  );
  return sums.length ? Math.floor(Math.min(...sums) / (records + 2)) : undefined;
}

const namedValues = new WeakMap<Field, Known[]>();

/** The texts that the layout compares a field with. */
function named(layout: Layout, record: RecordType, field: Field): Known[] {
  if (!namedValues.has(field)) {
    const sides = [...judgingExpressions(layout), ...layout.records.flatMap(steeringExpressions)]
      .flatMap(callsIn)
      .flatMap(({ operator, args: [own, ...others] }) =>
        /^(=|in)$/.test(operator) && bareField(own!, record.index) === field.name ? others : [],
      );
    const values = sides.flatMap((side) =>
      side.node === 'literal' && side.value !== null && fits(field, side.value) ? [side.value] : [],
    );
    namedValues.set(field, [...new Set(values)]);
  }
  return namedValues.get(field)!;
}

function drawFor(setting: Setting, record: RecordType, field: Field, comparisons: [string, Term][]): Draw {
  const { layout, demands, scene, seed, day, records } = setting;
  const dice = new Dice(seed, `${record.name}.${field.name}`);
  const pool = demands.pools.get(field)?.length ? demands.pools.get(field) : undefined;
  const { kind } = field.type;
  const most = kind === 'integer' || kind === 'decimal' ? largest(setting, record, field) : undefined;
  const draw = drawOf(field, dice, { day, pool, most, named: kind === 'text' ? named(layout, record, field) : [] });
  const [operator, previous] =
    comparisons.find(
      ([sign, other]) => /^[<>]=?$/.test(sign) && bareField(other, record.index, 'previous') === field.name,
    ) ?? [];
  if (!operator) return draw;
  const order: Order = {
    way: operator.startsWith('>') ? 1 : -1,
    strict: operator.length === 1,
    previous: scene.reader(previous!),
  };
  return ordered(field, draw, dice, order, records, pool);
}

export function cellsOf(setting: Setting, record: RecordType, conditions: readonly Condition[]): Cell[] {
  const { layout, scene } = setting;
  const reader = (term?: Term | number): Reader | undefined =>
    typeof term === 'object' ? scene.reader(term) : undefined;
  const placed =
    layout.framing.format === 'xml'
      ? stepsOf(layout, record.items).flatMap((step) => ('field' in step ? step.field : []))
      : record.fields;
  const first = record.fields.find((field) => placed.includes(field) && !field.constants && !formulaOf(record, field));
  return record.fields.map((field): Cell => {
    const formula = formulaOf(record, field);
    const { constants, location } = field;
    const free = placed.includes(field) && !formula && !constants && !field.mustBeBlank && !location.redefines;
    const overlays =
      location.redefines !== undefined && !formula && (field.type.kind !== 'text' || field.codes || field.pattern);
    const comparisons = comparisonsOf(field, record.index, conditions);
    const [, equal] =
      comparisons.find(([sign, other]) => sign === '=' && !fieldsBehind(layout, record.index, other).includes(field)) ??
      [];
    const wanted = reader(equal);
    // Raw bytes have no way to be empty, and neither has a whole record.
    const stays =
      field.required === true ||
      field.spelling.usage !== 'text' ||
      (field === first && !field.required && !SPARE.test(field.name!));
    const isWanted = typeof field.required === 'object' || comparisons.length > 0 || setting.demands.loaded.has(field);
    const isTotal = formula && aimsOf(formula).some(({ of }) => of === 'aggregate');
    return {
      field,
      slot: scene.fieldSlot(record.index, field.name!),
      draw: free || overlays ? drawFor(setting, record, field, comparisons) : undefined,
      formula: constants ? () => constants[0]! : field.late ? undefined : reader(formula),
      follows: wanted && (() => (wanted() === null ? null : rescaled(wanted()!, equal!.type, field.type))),
      exists: reader(field.when),
      width: reader(location.width),
      otherwise: reader(field.default),
      emptiness: stays ? 0 : SPARE.test(field.name!) ? 1 : isWanted ? Number.MIN_VALUE : 0.25,
      written: free || Boolean(formula && !field.value && !isTotal && field.required !== true),
    };
  });
}
