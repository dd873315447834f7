// Reads a report's queries. Each is wrapped in a select, so that it can only be a query.
import type { BoundSql } from '../../contract/bound-sql.ts';
import { type Arguments, bindSql } from '../../load/bound-sql.ts';
import type { Parameters, Plain, Store, Transaction } from '../../store/store.ts';

export type ColumnKind = 'text' | 'number' | 'date' | 'time' | 'timestamp' | 'flag';

export interface Query {
  /** A `from` clause, whose columns are `c0`, `c1` and so on. */
  readonly from: string;
  readonly parameters: Parameters;
  /** As the query names them. */
  readonly columns: readonly string[];
}

const KINDS: readonly (readonly [RegExp, ColumnKind])[] = [
  [/^(u?(tiny|small|big|huge)?int(eger)?|numeric|decimal(\(.*\))?|real|float|double( precision)?)$/, 'number'],
  [/^date$/, 'date'],
  [/^timestamp[^[]*$/, 'timestamp'],
  [/^time( without time zone)?$/, 'time'],
  [/^boolean$/, 'flag'],
];

/** The store checks that it only reads, and plans it, but does not run it. */
export async function openQuery(store: Store, sql: BoundSql, given: Arguments): Promise<Query> {
  const [text, parameters] = bindSql(store.dialect, sql, given);
  let columns: readonly string[] = [];
  for await (const page of store.inspect(`select * from (${text}\n) q limit 0`, parameters)) columns = page.columns;
  return { from: `(${text}\n) q (${columns.map((_, at) => `c${at}`).join(', ')})`, parameters, columns };
}

export async function kindsOf(transaction: Transaction, { from, parameters, columns }: Query): Promise<ColumnKind[]> {
  const types = columns.map((_, at) => `cast(pg_typeof(c${at}) as text) as c${at}`);
  const [row] = await transaction.query(
    `select ${types.join(', ')} from (select 1) one left join (select * from ${from} limit 0) r on true`,
    parameters,
  );
  return Object.values(row!).map((type) => KINDS.find(([pattern]) => pattern.test(String(type)))?.[1] ?? 'text');
}

/** `values` is SQL for each column. It is one plain statement: PostgreSQL would run a cursor's query on one core. */
export async function rowsOf(
  transaction: Transaction,
  { from, parameters }: Query,
  values = '*',
  page = '',
): Promise<Plain[][]> {
  return (await transaction.query(`select ${values} from ${from} ${page}`, parameters)).map(Object.values);
}
