import { withinCalendar } from '../calendar.ts';
import { js } from '../code.ts';
import { absolute, add, decimalText, divide, multiply, negate, power10, type Rounding, remainder } from '../exact.ts';
import { commonType, literalOf, type Operator, type Operators, signature, sqlType } from '../operator.ts';
import type { Expression } from '../tree.ts';
import { isNumeric, timestampOf, typeOf, type ValueType } from '../value.ts';
import { shiftedDateSql } from './dates.ts';

const MAX_SCALE = 18;
const POWERS = Array.from({ length: MAX_SCALE + 1 }, (_, exponent) => power10(exponent));

const numberType = (scale: number): ValueType => typeOf(scale === 0 ? 'integer' : 'decimal', scale);
const allNumbers = (args: readonly Expression<unknown>[]): boolean =>
  args.every(({ type }) => isNumeric(type) || type.kind === 'null');
const ownTypes = (args: readonly Expression<unknown>[]): ValueType[] =>
  args.map(({ type }) => (type.kind === 'null' ? typeOf('integer') : type));

const numbers =
  (count: number): Operator['type'] =>
  (args) => {
    if (args.length !== count || !allNumbers(args)) return undefined;
    const [type] = ownTypes([{ node: 'literal', type: commonType(args)!, value: null }]);
    return { args: args.map(() => type!), result: type! };
  };

/** A column's own type would overflow long before 38 digits. */
const wide = (sql: string, type: ValueType): string => `cast(${sql} as ${sqlType(type)})`;

/** `round(a / b, scale)` and its kin. The checker gives a missing divisor as 1 and a missing scale as 0. */
const division = (rounding: Rounding): Operator => ({
  takes: `a number or a quotient, and a scale from 0 to ${MAX_SCALE} written out`,
  type(args) {
    const scale = args[2]?.type.kind === 'integer' ? literalOf(args[2]) : undefined;
    if (args.length !== 3 || !allNumbers(args) || typeof scale !== 'number' || scale < 0 || scale > MAX_SCALE)
      return undefined;
    return { args: ownTypes(args), result: numberType(scale) };
  },
  js([a, b], { args, type }) {
    const shift = type.scale + args[1]!.type.scale - args[0]!.type.scale;
    const [dividend, divisor] = [power10(Math.max(shift, 0)), power10(Math.max(-shift, 0))];
    return js`${divide}(${multiply}(${a}, ${dividend}), ${multiply}(${b}, ${divisor}), ${rounding})`;
  },
  sql(operands, { args, type }, dialect) {
    const shift = type.scale + args[1]!.type.scale - args[0]!.type.scale;
    const [a, b] = [shift, -shift].map((extra, i) => {
      const units = `cast(${wide(operands[i]!, args[i]!.type)} * ${power10(args[i]!.type.scale)} as ${dialect.whole})`;
      return `(${units} * ${power10(Math.max(extra, 0))})`;
    });
    const divisor = `nullif(${b}, 0)`;
    const left = `(${a} % ${divisor})`;
    const away = `(case when (${a} < 0) = (${b} < 0) then 1 else -1 end)`;
    const steps = {
      round: `2 * abs(${left}) >= abs(${b})`,
      trunc: 'false',
      floor: `${left} <> 0 and ${away} < 0`,
      ceil: `${left} <> 0 and ${away} > 0`,
    };
    const units = `${dialect.quotient(a!, divisor)} + case when ${steps[rounding]} then ${away} else 0 end`;
    return `cast(${units} as decimal(38, 0)) * ${decimalText(1, type.scale)}`;
  },
});

const modulo: Operator = {
  takes: 'two integers',
  type: signature(['integer', 'integer'], 'integer'),
  js: ([a, b]) => js`${remainder}(${a}, ${b})`,
  sql: ([a, b], _, { whole }) => `cast(${a} as ${whole}) % nullif(cast(${b} as ${whole}), 0)`,
};

export const arithmetic: Operators = {
  '+': {
    takes: 'two numbers, a date and a number of days, or a date and a time',
    type: (args) =>
      numbers(2)(args) ??
      signature(['date', 'integer'], 'date')(args) ??
      signature(['date', 'time'], 'timestamp')(args),
    js([a, b], { type }) {
      if (type.kind === 'date') return js`${withinCalendar}(${a} + Number(${b}))`;
      return js`${type.kind === 'timestamp' ? timestampOf : add}(${a}, ${b})`;
    },
    sql([a, b], { type }) {
      if (type.kind === 'date') return shiftedDateSql(a!, b!);
      return `${type.kind === 'timestamp' ? a : wide(a!, type)} + ${b}`;
    },
  },
  '-': {
    takes: 'two numbers, two dates, or a date and a number of days',
    type: (args) =>
      numbers(2)(args) ?? signature(['date', 'integer'], 'date')(args) ?? signature(['date', 'date'], 'integer')(args),
    js: ([a, b], { type }) =>
      type.kind === 'date' ? js`${withinCalendar}(${a} - Number(${b}))` : js`${add}(${a}, ${negate}(${b}))`,
    sql([a, b], { args, type }) {
      if (type.kind === 'date') return shiftedDateSql(a!, `(- ${b})`);
      return `${args[0]!.type.kind === 'date' ? a : wide(a!, type)} - ${b}`;
    },
  },
  '*': {
    takes: 'two numbers',
    type(args) {
      const scale = args[0]!.type.scale + args[1]!.type.scale;
      return allNumbers(args) && scale <= MAX_SCALE ? { args: ownTypes(args), result: numberType(scale) } : undefined;
    },
    js: ([a, b]) => js`${multiply}(${a}, ${b})`,
    sql: ([a, b], { args }) => `${wide(a!, args[0]!.type)} * ${wide(b!, args[1]!.type)}`,
  },
  '%': modulo,
  mod: modulo,
  power: {
    takes: `10, and an integer from 0 to ${MAX_SCALE}`,
    type: (args) => (literalOf(args[0]) === 10 ? signature(['integer', 'integer'], 'integer')(args) : undefined),
    js: ([, exponent]) => js`${POWERS}[${exponent}] ?? null`,
  },
  negate: {
    takes: 'a number',
    type: numbers(1),
    js: ([a]) => js`${negate}(${a})`,
    sql: ([a], { type }) => `- ${wide(a!, type)}`,
  },
  abs: {
    takes: 'a number',
    type: numbers(1),
    js: ([a]) => js`${absolute}(${a})`,
    sql: ([a], { type }) => `abs(${wide(a!, type)})`,
  },
  round: division('round'),
  trunc: division('trunc'),
  floor: division('floor'),
  ceil: division('ceil'),
  /** Put in by the checker wherever a number meets one of a larger scale. */
  'widen to': {
    takes: 'a number',
    type: numbers(1),
    js: ([a], { args, type }) => js`${multiply}(${a}, ${power10(type.scale - args[0]!.type.scale)})`,
    sql: ([a], { type }) => wide(a!, type),
  },
};
