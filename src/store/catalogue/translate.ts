// One store's types and SQL in the other's words. Whatever else differs, the other store refuses.
import type { ColumnDescription } from '../description.ts';
import { MAX_DIGITS } from '../dialect.ts';
import { quoteName } from '../names.ts';
import type { Dialect } from '../store.ts';
import { isPlainList } from './values.ts';

/** Each in DuckDB's spelling and in PostgreSQL's. Where a name comes again, its first partner is taken. */
const TYPES = [
  ['VARCHAR', 'text'],
  ['BOOLEAN', 'boolean'],
  ['SMALLINT', 'smallint'],
  ['INTEGER', 'integer'],
  ['BIGINT', 'bigint'],
  ['FLOAT', 'real'],
  ['DOUBLE', 'double precision'],
  ['DATE', 'date'],
  ['TIME', 'time without time zone'],
  ['TIME WITH TIME ZONE', 'time with time zone'],
  ['TIMESTAMP', 'timestamp without time zone'],
  ['TIMESTAMP WITH TIME ZONE', 'timestamp with time zone'],
  ['INTERVAL', 'interval'],
  ['UUID', 'uuid'],
  ['BLOB', 'bytea'],
  ['JSON', 'json'],
  ['JSON', 'jsonb'],
  ['VARCHAR', 'character varying'],
  ['VARCHAR', 'character'],
  ['TINYINT', 'smallint'],
  ['UTINYINT', 'smallint'],
  ['USMALLINT', 'integer'],
  ['UINTEGER', 'bigint'],
  ['UBIGINT', 'numeric(20,0)'],
  ['HUGEINT', 'numeric(39,0)'],
  ['UHUGEINT', 'numeric(39,0)'],
  ['TIMESTAMP_S', 'timestamp without time zone'],
  ['TIMESTAMP_MS', 'timestamp without time zone'],
] as const;

export interface Column extends ColumnDescription {
  /** Where a decimal's type sets no scale, the most places that any of its values has. */
  readonly places?: number;
}

function inPostgres(type: string): string | undefined {
  if (isPlainList(type)) return inPostgres(type.slice(0, -2))?.concat('[]');
  return type.startsWith('DECIMAL(') && type.endsWith(')') ? type : TYPES.find(([ours]) => ours === type)?.[1];
}

function inDuckdb({ nativeType, type, precision, bits, places }: Column): string | undefined {
  if (places !== undefined) return places <= MAX_DIGITS ? `DECIMAL(${MAX_DIGITS},${places})` : undefined;
  if (type && precision !== null && bits === null) return `DECIMAL(${Math.min(precision, MAX_DIGITS)},${type.scale})`;
  return TYPES.find(([, theirs]) => theirs === nativeType.replace(/\(\d+\)/, ''))?.[0];
}

/** Undefined where this store has no type that holds the same values. */
export function typeIn(dialect: Dialect, column: Column): string | undefined {
  const named = dialect.name === 'postgres' ? inPostgres(column.nativeType) : inDuckdb(column);
  // A domain is known by the type beneath it.
  const isDomain = column.type !== null && column.type.kind !== 'decimal';
  return named ?? (isDomain ? dialect.typeName(column.type) : undefined);
}

const LITERAL = `'(?:[^']|'')*'`;
const LIST = `\\(\\(?ARRAY\\[((?:${LITERAL}|[^\\]'])*)\\](?:\\)::[\\w ]+\\[\\])?\\)`;

/** Each pattern has at most one group, for which `$1` stands. */
const SPELLINGS: Readonly<Record<Dialect['name'], readonly (readonly [string, string])[]>> = {
  postgres: [
    ['\\bcount_star\\(\\)', 'count(*)'],
    ['\\bAS DOUBLE\\)', 'AS double precision)'],
    ['\\bAS BLOB\\)', 'AS bytea)'],
    ['\\buuid\\(\\)', 'gen_random_uuid()'],
    ['\\b(?:get_current_timestamp|current_localtimestamp)\\(\\)', 'now()'],
    ['"(left|right|position|substring|trim)"\\(', 'pg_catalog."$1"('],
  ],
  duckdb: [
    ['::regclass\\b', ''],
    ['::jsonb\\b', '::json'],
    ['::bpchar\\b', '::text'],
    ['::numeric\\b(?!\\()', '::decimal(38, 10)'],
    [' USING btree\\b', ''],
    [' as (?:smallint|integer)(?= increment by )', ''],
    [`= ANY ${LIST}`, 'IN ($1)'],
    [`<> ALL ${LIST}`, 'NOT IN ($1)'],
  ],
};

function outsideLiterals(sql: string, pattern: string, replacement: string): string {
  return sql.replace(new RegExp(`${LITERAL}|${pattern}`, 'g'), (found, group) =>
    found.startsWith("'") ? found : replacement.replace('$1', () => group),
  );
}

/** `homes` are the schemas in which the two stores keep names that have none. */
export function sqlIn(dialect: Dialect, sql: string, homes: { readonly from: string; readonly to: string }): string {
  const from = homes.from.replace(/\W/g, '\\$&');
  const moved = outsideLiterals(sql, `(?<![\\w."])(?:"${from}"|${from})\\.`, `${quoteName(homes.to)}.`);
  return SPELLINGS[dialect.name].reduce((text, [pattern, to]) => outsideLiterals(text, pattern, to), moved);
}
