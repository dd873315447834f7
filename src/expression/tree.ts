import type { Value, ValueType } from './value.ts';

/** A typed expression. `T` is what its names stand for, which is the business of whoever gave the scope. */
export type Expression<T> = Literal | Reference<T> | Call<T>;

export interface Literal {
  readonly node: 'literal';
  readonly type: ValueType;
  readonly value: Value;
}

export interface Reference<T> {
  readonly node: 'reference';
  readonly type: ValueType;
  readonly target: T;
}

export interface Call<T> {
  readonly node: 'call';
  readonly type: ValueType;
  /** A key of the table of operators. */
  readonly operator: string;
  readonly args: readonly Expression<T>[];
  /** Where the operator is a function of the user's. */
  readonly callee?: Callee;
}

export interface Callee {
  readonly name: string;
  /** Of its result. */
  readonly type: ValueType;
}

export function referencesOf<T>(expression: Expression<T> | undefined): Reference<T>[] {
  if (expression?.node === 'call') return expression.args.flatMap(referencesOf);
  return expression?.node === 'reference' ? [expression] : [];
}

export function calleesOf(expression: Expression<unknown> | undefined): Callee[] {
  if (expression?.node !== 'call') return [];
  return [...(expression.callee ? [expression.callee] : []), ...expression.args.flatMap(calleesOf)];
}

/** A mistake in an expression. `at` is its offset in the expression's text. */
export class ExpressionError extends Error {
  readonly at: number;

  constructor(message: string, at: number) {
    super(message);
    this.at = at;
  }
}
