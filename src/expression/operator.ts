import type { Code } from './code.ts';
import type { Call, Expression } from './tree.ts';
import { isNumeric, type Kind, typeOf, type ValueType } from './value.ts';

/** Where the stores' SQL differs. */
export interface SqlDialect {
  /** A type that holds any whole number of 38 digits. */
  readonly whole: string;
  /** Division of two such numbers, toward zero. */
  quotient(dividend: string, divisor: string): string;
}

export const duckdbSql: SqlDialect = { whole: 'hugeint', quotient: (a, b) => `(${a} // ${b})` };
export const postgresSql: SqlDialect = { whole: 'numeric', quotient: (a, b) => `div(${a}, ${b})` };

interface Signature {
  /** What each argument is converted to. */
  readonly args: readonly ValueType[];
  readonly result: ValueType;
}

export interface Operator {
  /** For messages and docs: what it accepts. */
  readonly takes: string;
  type(args: readonly Expression<unknown>[]): Signature | undefined;
  /** Whether it sees nulls. Otherwise any null argument makes the result null. */
  readonly seesNull?: true;
  /** `temporary` gives a fresh variable. Unless it sees nulls, each argument is already a variable or a literal. */
  js(args: readonly Code[], call: Call<unknown>, temporary: () => Code): Code;
  /** Absent where the operator runs only in JavaScript. */
  sql?(args: readonly string[], call: Call<unknown>, dialect: SqlDialect): string;
}

export type Operators = Readonly<Record<string, Operator>>;

/** The type rule of an operator with one signature. */
export function signature(kinds: readonly Kind[], result: Kind): Operator['type'] {
  return (args) => {
    const fits = args.length === kinds.length && args.every(({ type }, i) => [kinds[i], 'null'].includes(type.kind));
    return fits ? { args: kinds.map((kind) => typeOf(kind)), result: typeOf(result) } : undefined;
  };
}

/** The one type that all of these fit. Quoted text may stand for a date or time. */
export function commonType(args: readonly Expression<unknown>[]): ValueType | undefined {
  const known = args.filter((arg) => arg.type.kind !== 'null');
  const temporal = known.some(({ type }) => ['date', 'time', 'timestamp'].includes(type.kind));
  const types = known
    .filter((arg) => !(temporal && arg.node === 'literal' && arg.type.kind === 'text'))
    .map((arg) => arg.type);
  if (types.some(({ kind }) => kind === 'decimal') && types.every(isNumeric)) {
    return typeOf('decimal', Math.max(...types.map(({ scale }) => scale)));
  }
  const kind = types[0]?.kind ?? 'null';
  return types.every((type) => type.kind === kind) ? typeOf(kind) : undefined;
}

export function sqlType(type: ValueType): string {
  if (isNumeric(type)) return `decimal(38, ${type.scale})`;
  return type.kind === 'flag' ? 'boolean' : type.kind === 'null' ? 'text' : type.kind;
}

export const literalOf = (arg: Expression<unknown> | undefined): unknown =>
  arg?.node === 'literal' ? arg.value : undefined;
