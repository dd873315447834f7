import type { BoundSql } from '../contract/bound-sql.ts';
import { type Value, type ValueType, valueText } from '../expression/value.ts';
import type { Dialect } from '../store/store.ts';

/** A parameter's value, or a list's items. One that was left out has none. */
export interface Argument {
  readonly type: ValueType;
  readonly values: readonly NonNullable<Value>[];
}

export type Arguments = ReadonlyMap<string, Argument>;

/** The statement and its parameters. A list becomes its items with commas between, for `in (:list)`. */
export function bindSql(dialect: Dialect, sql: BoundSql, given: Arguments): [string, (string | null)[]] {
  const parameters: (string | null)[] = [];
  const placeholders = ({ type, values }: Argument): string =>
    (values.length === 0 ? [null] : values.map((value) => valueText(value, type)))
      .map((text) => `cast($${parameters.push(text)} as ${dialect.typeName(type)})`)
      .join(', ');
  return [sql.map((piece, at) => (at % 2 === 0 ? piece : placeholders(given.get(piece)!))).join(''), parameters];
}
