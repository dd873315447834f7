import type { DuckDBConnection } from '@duckdb/node-api';
import { notAQuery, SqlFailure } from '../failures.ts';
import type { Page, Parameters } from '../store.ts';
import { classify } from './errors.ts';
import { bind, plainRows } from './values.ts';

/** Table functions that only read. Others run SQL given as text, change settings, or open files. */
const READING_FUNCTION =
  /^(?:range|generate_series|unnest|repeat|repeat_row|json_each|json_tree|duckdb_\w+|pragma_\w+)$/i;
const READING_NODE = /^(?:SELECT|SET_OPERATION|RECURSIVE_CTE|CTE)_NODE$/;

export async function* inspect(
  connect: () => Promise<DuckDBConnection>,
  sql: string,
  parameters: Parameters,
): AsyncGenerator<Page> {
  const connection = await connect();
  try {
    await connection.run('begin transaction read only');
    await assertQuery(connection, sql.replace(/^\s*explain\s+(?:analy[sz]e\s+)?/i, ''));
    const statement = await connection.prepare(sql);
    bind(statement, parameters);
    const result = await statement.stream();
    const columns = result.columnNames();
    let pages = 0;
    for await (const chunk of result) {
      pages++;
      yield { columns, rows: plainRows(chunk.getRows(), result.columnTypes()) };
    }
    // A stream that fails midway just ends, but it leaves the transaction aborted.
    await connection.run('select 1').catch(async () => {
      await connection.run('rollback');
      await connection.run('begin transaction read only');
      await statement.run();
      throw new SqlFailure('The query failed before its last row');
    });
    if (pages === 0) yield { columns, rows: [] };
  } catch (error) {
    throw classify(error);
  } finally {
    await connection.run('rollback').catch(() => {});
    connection.closeSync();
  }
}

/**
 * A read-only transaction guards tables but not files, and `with c as (copy … to …) select` counts as a select.
 * So DuckDB's own parse of the statement is searched.
 */
async function assertQuery(connection: DuckDBConnection, sql: string): Promise<void> {
  const parsed = await connection.runAndReadAll('select json_serialize_sql($1::text)::text', [sql]);
  const functions: string[] = [];
  const tree = JSON.parse(String(parsed.getRows()[0]![0]), (_, node) => {
    if (typeof node?.type === 'string' && node.type.endsWith('_NODE') && !READING_NODE.test(node.type))
      throw notAQuery();
    if (node?.type === 'TABLE_FUNCTION') functions.push(node.function.function_name);
    return node;
  });
  if (tree.error_type === 'parser') throw new SqlFailure(tree.error_message);
  if (tree.error || tree.statements.length !== 1) throw notAQuery();
  for (const name of functions.filter((name) => !READING_FUNCTION.test(name))) {
    const macro = await connection.runAndReadAll(
      "select bool_and(function_type = 'table_macro' and not internal) from duckdb_functions() where lower(function_name) = lower($1)",
      [name],
    );
    if (macro.getRows()[0]![0] === false) throw new SqlFailure(`A read-only query cannot call ${name}`);
  }
}
