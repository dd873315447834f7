import { any, type Code, js } from '../code.ts';
import { commonType, literalOf, type Operator, type Operators, signature } from '../operator.ts';
import type { Call } from '../tree.ts';
import { FLAG, type ValueType } from '../value.ts';

/** By code point, as both stores order UTF-8. JavaScript's own order differs above U+FFFF. */
function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++)
    if (a.charCodeAt(i) !== b.charCodeAt(i)) return a.codePointAt(i)! - b.codePointAt(i)!;
  return a.length - b.length;
}

export function ordered(a: Code, symbol: Code, b: Code, type: ValueType): Code {
  return type.kind === 'text' ? js`${compareText}(${a}, ${b}) ${symbol} 0` : js`${a} ${symbol} ${b}`;
}

const collated = (sql: string, call: Call<unknown>): string =>
  call.args[0]!.type.kind === 'text' ? `${sql} collate "C"` : sql;

const alike =
  (result?: ValueType): Operator['type'] =>
  (args) => {
    const type = commonType(args);
    return type && { args: args.map(() => type), result: result ?? type };
  };

const TWO_ALIKE = 'two values of one type';

const order = (symbol: string, code: Code): Operator => ({
  takes: TWO_ALIKE,
  type: alike(FLAG),
  js: ([a, b], call) => ordered(a!, code, b!, call.args[0]!.type),
  sql: ([a, b], call) => `${collated(a!, call)} ${symbol} ${b}`,
});

/** `decisive` settles the result alone. */
const connective = (word: string, decisive: boolean): Operator => ({
  takes: 'two conditions',
  type: signature(['flag', 'flag'], 'flag'),
  seesNull: true,
  js([a, b], _, temporary) {
    const [x, y] = [temporary(), temporary()];
    return js`(${x} = ${a}) === ${decisive} || (${y} = ${b}) === ${decisive} ? ${decisive} : ${x} === null ? null : ${y}`;
  },
  sql: ([a, b]) => `${a} ${word} ${b}`,
});

const extreme = (name: string, symbol: Code): Operator => ({
  takes: 'values of one type',
  type: alike(),
  seesNull: true,
  js: (args, call, temporary) =>
    args.reduce((a, b) => {
      const [x, y] = [temporary(), temporary()];
      return js`(${x} = ${a}, ${y} = ${b}, ${y} === null || (${x} !== null && ${ordered(x, symbol, y, call.type)}) ? ${x} : ${y})`;
    }),
  sql: (args, call) => `${name}(${args.map((arg) => collated(arg, call)).join(', ')})`,
});

export const logic: Operators = {
  '=': { takes: TWO_ALIKE, type: alike(FLAG), js: ([a, b]) => js`${a} === ${b}`, sql: ([a, b]) => `${a} = ${b}` },
  '<>': { takes: TWO_ALIKE, type: alike(FLAG), js: ([a, b]) => js`${a} !== ${b}`, sql: ([a, b]) => `${a} <> ${b}` },
  '<': order('<', js`<`),
  '<=': order('<=', js`<=`),
  '>': order('>', js`>`),
  '>=': order('>=', js`>=`),
  and: connective('and', false),
  or: connective('or', true),
  not: { takes: 'a condition', type: signature(['flag'], 'flag'), js: ([a]) => js`!${a}`, sql: ([a]) => `not ${a}` },
  'is null': {
    takes: 'a value',
    type: alike(FLAG),
    seesNull: true,
    js: ([a]) => js`${a} === null`,
    sql: ([a]) => `${a} is null`,
  },
  'is distinct from': {
    takes: TWO_ALIKE,
    type: alike(FLAG),
    seesNull: true,
    js: ([a, b]) => js`${a} !== ${b}`,
    sql: ([a, b]) => `${a} is distinct from ${b}`,
  },
  in: {
    takes: 'a value and a list of its type',
    type: alike(FLAG),
    seesNull: true,
    js([value, ...list], call, temporary) {
      const x = temporary();
      // Each item is read twice, so one that is worked out is held.
      const held = list.map((item, i) => (call.args[i + 1]!.node === 'call' ? temporary() : item));
      const found = any(list.map((item, i) => js`${x} === ${held[i] === item ? item : js`(${held[i]} = ${item})`}`));
      const unknown = any(
        held.filter((_, i) => literalOf(call.args[i + 1]) == null).map((item) => js`${item} === null`),
      );
      return js`(${x} = ${value}) === null ? null : ${found} || (${unknown} ? null : false)`;
    },
    sql: ([value, ...list]) => `${value} in (${list.join(', ')})`,
  },
  case: {
    takes: 'conditions, and results of one type',
    type(args) {
      const isTest = (i: number): boolean => i % 2 === 0 && i < args.length - 1;
      const result = commonType(args.filter((_, i) => !isTest(i)));
      const tested = args.every(({ type }, i) => !isTest(i) || type.kind === 'flag' || type.kind === 'null');
      return result && tested ? { args: args.map((_, i) => (isTest(i) ? FLAG : result)), result } : undefined;
    },
    seesNull: true,
    js: (args) => js`${args.map((arg, i) => (i === args.length - 1 ? arg : i % 2 ? js`${arg} :` : js`${arg} ?`))}`,
    sql: (args) =>
      `case ${args.map((arg, i) => `${i === args.length - 1 ? 'else' : i % 2 ? 'then' : 'when'} ${arg}`).join(' ')} end`,
  },
  coalesce: {
    takes: 'values of one type',
    type: alike(),
    seesNull: true,
    js: (args) => args.reduce((a, b) => js`${a} ?? ${b}`),
    sql: (args) => `coalesce(${args.join(', ')})`,
  },
  nullif: {
    takes: TWO_ALIKE,
    type: (args) => (args.length === 2 ? alike()(args) : undefined),
    seesNull: true,
    js([a, b], _, temporary) {
      const x = temporary();
      return js`(${x} = ${a}) === ${b} ? null : ${x}`;
    },
    sql: ([a, b]) => `nullif(${a}, ${b})`,
  },
  least: extreme('least', js`<=`),
  greatest: extreme('greatest', js`>=`),
};
