import { duckdbSql, postgresSql } from '../expression/operator.ts';
import { type Value, valueText } from '../expression/value.ts';
import { quoteName, quoteText } from './names.ts';
import type { ColumnDefinition, ColumnType, Dialect } from './store.ts';

export const MAX_DIGITS = 38;

export function digitsOf(type: ColumnType): number {
  return Math.min(type.precision ?? (type.kind === 'integer' ? 18 : MAX_DIGITS), MAX_DIGITS);
}

/**
 * Text has no size, since the layout enforces it and only one store would.
 * No integer is a smallint, in which a user's own `quantity * 1000` would overflow.
 */
function typeName(type: ColumnType): string {
  const digits = digitsOf(type);
  switch (type.kind) {
    case 'integer':
      return digits <= 9 ? 'integer' : digits <= 18 ? 'bigint' : `numeric(${digits}, 0)`;
    case 'decimal':
      return `numeric(${Math.max(digits, type.scale, 1)}, ${type.scale})`;
    case 'flag':
      return 'boolean';
    case 'null':
      return 'text';
    default:
      return type.kind;
  }
}

export const duckdb: Dialect = {
  name: 'duckdb',
  savepoints: false,
  rowLocks: false,
  sharedLocks: false,
  needsAnalyze: false,
  needsIndexes: false,
  rowId: 'rowid',
  expressions: duckdbSql,
  typeName,
  rowHash: (values) => `hash(${values.join(', ')})`,
  sha256: (text) => `sha256(${text})`,
};

export const postgres: Dialect = {
  name: 'postgres',
  savepoints: true,
  rowLocks: true,
  sharedLocks: true,
  needsAnalyze: true,
  needsIndexes: true,
  rowId: 'ctid',
  expressions: postgresSql,
  typeName,
  rowHash: (values) => `hashtextextended(cast(row(${values.join(', ')}) as text), 0)`,
  sha256: (text) => `encode(sha256(convert_to(${text}, 'UTF8')), 'hex')`,
};

/** A value as SQL of its own type. */
export function literal(dialect: Dialect, value: Value, type: ColumnType): string {
  return `cast(${value === null ? 'null' : quoteText(valueText(value, type))} as ${dialect.typeName(type)})`;
}

export function columnsSql(dialect: Dialect, columns: readonly ColumnDefinition[]): string {
  return columns.map(({ name, type }) => `${quoteName(name)} ${dialect.typeName(type)}`).join(', ');
}
