// Which columns of a query depend on a sensitive one, however views have renamed or combined it.
import { literally } from '../../contract/glob.ts';
import type { sensitiveColumns } from '../../contract/interface/sensitive.ts';
import type { Transaction } from '../../store/store.ts';
import type { Query } from './query.ts';

export type SensitiveColumns = ReturnType<typeof sensitiveColumns>;

interface Definition {
  readonly name: string;
  readonly text: string;
  /** Whether a plan does not show what it reads. */
  readonly opaque: boolean;
}

/** DuckDB's plans spell out its macros and its generated columns. */
const DEFINITIONS = {
  duckdb: 'select view_name as name, sql as text, false as opaque from duckdb_views() where not internal',
  postgres: `
    select cast(c.relname as text) as name, pg_get_viewdef(c.oid) as text, c.relkind = 'm' as opaque from pg_class c
    where c.relkind in ('v', 'm') and c.relnamespace not in ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
    union all select proname, pg_get_functiondef(oid), true from pg_proc
    where prokind = 'f' and pronamespace not in ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)
    union all select c.relname, c.relname || ' ' || pg_get_expr(d.adbin, d.adrelid), true
    from pg_attrdef d join pg_class c on c.oid = d.adrelid
    join pg_attribute a on a.attrelid = d.adrelid and a.attnum = d.adnum where a.attgenerated <> ''`,
};

/** `then` is a pattern for what must follow the name. */
function mentions(text: string, name: string, then = ''): boolean {
  const word = literally(name.replaceAll('"', '""'));
  return new RegExp(`(?<!\\w)${word}(?!\\w)${then}`, 'i').test(text);
}

const GAP = String.raw`(?:\s|--.*|/\*[^]*?\*/)*`;
/** An alias with a list of columns, as in `card c (a, b)`. PostgreSQL's plans then use the new names alone. */
const RENAMING = String.raw`"?${GAP}(?:as\b${GAP})?(?!(?:where|on|using|join|union|having)\b)(?:"[^"]+"|\w+)${GAP}\(`;

/** The views and functions that some SQL names, and those that they name. */
function reachedFrom(sql: string, definitions: readonly Definition[]): Definition[] {
  const reached = new Set(definitions.filter(({ name }) => mentions(sql, name)));
  for (const { text } of reached) for (const other of definitions) if (mentions(text, other.name)) reached.add(other);
  return [...reached];
}

/** These nodes name each column that they use. A PostgreSQL scan beneath one lists all its table's, used or not. */
const NAMING = ['Aggregate', 'Group', 'Nested Loop', 'Hash Join', 'Merge Join', 'Result', 'Gather', 'WindowAgg'];

/** Every name and expression in a plan. */
function planWords(node: unknown, parent?: unknown): string[] {
  if (typeof node !== 'object' || node === null) return [String(node)];
  if (Array.isArray(node)) return node.flatMap((child) => planWords(child, parent));
  const { Output: output = [], ...keys } = node as Record<string, unknown> & { Output?: string[] };
  const listsAll =
    'Relation Name' in keys &&
    NAMING.includes(String(parent)) &&
    /Outer|Inner/.test(String(keys['Parent Relationship']));
  return [
    ...output.filter((value) => !(listsAll && /^[\w."]+$/.test(value))),
    ...planWords(Object.values(keys), keys['Node Type']),
  ];
}

/** The planner drops whatever these values do not need, so what is left is all that they depend on. */
async function planOf(transaction: Transaction, { from, parameters }: Query, values: string): Promise<string> {
  const options = transaction.dialect.name === 'postgres' ? 'verbose, format json' : 'format json';
  const [row] = await transaction.query(`explain (${options}) select ${values} from ${from}`, parameters);
  return planWords(JSON.parse(String(Object.values(row!).at(-1)))).join('\n');
}

/** DuckDB can answer from a column's statistics, and its plan then has no trace of the column. */
const PRECOMPUTED = /^(EXPRESSION_SCAN|EMPTY_RESULT)$/m;

/** For each column, whether it may tell anything of a sensitive value. One that only filters or sorts by it does. */
export async function exposedColumns(
  transaction: Transaction,
  query: Query,
  sensitive: SensitiveColumns,
): Promise<boolean[]> {
  const all = (exposed: boolean): boolean[] => query.columns.map(() => exposed);
  if (sensitive.size === 0) return all(false);
  const definitions = await transaction.query<Definition>(DEFINITIONS[transaction.dialect.name]);
  const tables = [...sensitive].map(([table, columns]) => ({ name: table.split('.').at(-1)!, columns }));
  const expanded = (sql: string): string => [sql, ...reachedFrom(sql, definitions).map(({ text }) => text)].join('\n');
  const tablesIn = (text: string, then?: string) => tables.filter(({ name }) => mentions(text, name, then));
  const whole = expanded(query.from);
  const plan = await planOf(transaction, query, '*');
  const secrets = tablesIn(`${whole}\n${plan}`).flatMap(({ columns }) => [...columns]);
  if (secrets.length === 0) return all(false);
  const hides = ({ opaque, text }: Definition): boolean => opaque && tablesIn(expanded(text)).length > 0;
  if (reachedFrom(query.from, definitions).some(hides) || tablesIn(whole, RENAMING).length > 0) return all(true);

  const isNamed = (text: string): boolean => secrets.some((name) => mentions(text, name));
  const tells = (text: string): boolean =>
    isNamed(text) || text.includes('.*') || (isNamed(whole) && PRECOMPUTED.test(text));
  if (!tells(plan)) return all(false);
  const exposed: boolean[] = [];
  for (const at of query.columns.keys()) exposed.push(tells(await planOf(transaction, query, `c${at}`)));
  return exposed;
}
