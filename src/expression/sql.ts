import { duckdbSql, type SqlDialect, sqlType } from './operator.ts';
import { operators } from './operators.ts';
import type { Expression, Reference } from './tree.ts';
import { isNumeric, type Value, type ValueType, valueText } from './value.ts';

export function sqlLiteral(value: Value, type: ValueType): string {
  if (value === null) return type.kind === 'null' ? 'null' : `cast(null as ${sqlType(type)})`;
  const text = valueText(value, type);
  if (isNumeric(type) || type.kind === 'flag') return `(${text})`;
  return `cast('${text.replaceAll("'", "''")}' as ${sqlType(type)})`;
}

/** The first operator in the expression that runs only in JavaScript, if there is one. */
export function withoutSql(expression: Expression<unknown>): string | undefined {
  if (expression.node !== 'call') return undefined;
  return operators.get(expression.operator)!.sql ? expression.args.map(withoutSql).find(Boolean) : expression.operator;
}

const MAX_SQL_LENGTH = 1_000_000;

function sqlLength(expression: Expression<unknown>): number {
  if (expression.node !== 'call') return 1;
  const lengths = expression.args.map(sqlLength);
  const longest = Math.max(...lengths);
  if (longest > MAX_SQL_LENGTH) return longest;
  const args = lengths.map((length) => ' '.repeat(length));
  return operators.get(expression.operator)!.sql!(args, expression, duckdbSql).length;
}

/** Some operators repeat an argument in their SQL, which multiplies where they nest. Ask `withoutSql` first. */
export const outgrowsSql = (expression: Expression<unknown>): boolean => sqlLength(expression) > MAX_SQL_LENGTH;

/** SQL with our meaning. Ask `withoutSql` first. */
export function toSql<T>(
  expression: Expression<T>,
  column: (reference: Reference<T>) => string,
  dialect: SqlDialect,
): string {
  if (expression.node === 'literal') return sqlLiteral(expression.value, expression.type);
  if (expression.node === 'reference') return column(expression);
  const args = expression.args.map((arg) => toSql(arg, column, dialect));
  return `(${operators.get(expression.operator)!.sql!(args, expression, dialect)})`;
}
