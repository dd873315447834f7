// Runs a statement without a superuser's rights. `set role` will not do, since a query can undo it with `set_config`.
// Inside a function that runs as its owner, the server refuses any change of role.
import { randomBytes } from 'node:crypto';
import { Failure } from '../../finding/failure.ts';
import { notAQuery, SqlFailure } from '../failures.ts';
import type { Page, Transaction } from '../store.ts';
import { QUERY } from './inspect.ts';

/** The rows are held in memory, since they cannot outlive their transaction. */
const MAX_ROWS = 100_000;

const RIGHTS = `
  with mine as (select * from pg_roles where pg_has_role(session_user, oid, 'member'))
  select current_setting('is_superuser') = 'on' as superuser,
    exists (select from mine where rolsuper
      or rolname in ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program')
      or exists (select from pg_proc p where has_function_privilege(mine.oid, p.oid, 'execute') and proname in
        ('pg_read_file', 'pg_read_binary_file', 'pg_ls_dir', 'pg_stat_file', 'lo_import', 'lo_export'))) as files,
    current_setting('server_version_num')::int < 160000 and exists (select from mine where rolcreaterole) as grants`;

/** Whether the connection's role could reach the server's files. It throws if so and the role cannot be lowered. */
export async function needsConfining(transaction: Transaction, writing: boolean): Promise<boolean> {
  if (transaction.dialect.name !== 'postgres') return false;
  const [rights] = await transaction.query<Record<'superuser' | 'files' | 'grants', boolean>>(RIGHTS);
  if (rights!.superuser || !(rights!.files || (writing && rights!.grants))) return rights!.superuser;
  throw new Failure('refused', "the store's role can reach its server's files; for SQL over HTTP, use one that cannot");
}

/** The role lasts only inside the transaction, so nobody else ever sees it. */
async function lowerRole(transaction: Transaction, rights: string): Promise<string> {
  const role = `waybill_sql_${randomBytes(8).toString('hex')}`;
  await transaction.script(`create role ${role} nologin bypassrls in role ${rights}`);
  return role;
}

/** `prepare` takes one query or one change of rows, and runs none of it. */
async function requireOneStatement(transaction: Transaction, name: string, statement: string): Promise<void> {
  await transaction.run(`prepare ${name} as ${statement}`).catch((error: unknown) => {
    if (!(error instanceof SqlFailure) || !/syntax error|multiple commands/.test(error.message)) throw error;
    const advice = 'Over HTTP, a superuser may run one query, insert, update, delete or merge';
    throw new SqlFailure(`${error.message}\n${advice}`);
  });
  await transaction.run(`deallocate ${name}`);
}

/** Gives the number of rows. */
async function runAs(transaction: Transaction, role: string, statement: string): Promise<number> {
  const own = `pg_temp.${role}`;
  await transaction.script(`
    create function ${own}(statement text) returns bigint language plpgsql security definer as $$
      declare counted bigint;
      begin execute statement; get diagnostics counted = row_count; return counted; end $$;
    alter function ${own} owner to ${role}`);
  const [row] = await transaction.query<{ counted: number }>(`select ${own}($1) as counted`, [statement]);
  await transaction.script(`drop function ${own}`);
  return row!.counted;
}

/** The transaction must be rolled back. */
export async function confinedRead(transaction: Transaction, query: string): Promise<Page[]> {
  const role = await lowerRole(transaction, 'pg_read_all_data');
  await requireOneStatement(transaction, role, query);
  if (!QUERY.test(query)) throw notAQuery();
  const from = `from (${query.replace(/[\s;]+$/, '')}\n) q`;
  // Two columns may have one name, which a table cannot. With a limit of none, nothing is run.
  let columns: Page['columns'] = [];
  await transaction.script(`set local role ${role}`);
  for await (const page of transaction.stream(`select * ${from} limit 0`)) columns = page.columns;
  await transaction.script('set local role none');
  const table = `${role} (${columns.map((_, at) => `c${at}`).join(', ')})`;
  const count = await runAs(
    transaction,
    role,
    `create temporary table ${table} as select * ${from} limit ${MAX_ROWS + 1}`,
  );
  if (count > MAX_ROWS) throw new Failure('refused', `the result has more than ${MAX_ROWS} rows; add a limit`);
  const pages: Page[] = [];
  for await (const { rows } of transaction.stream(`select * from pg_temp.${role}`)) pages.push({ columns, rows });
  return pages;
}

export async function confinedWrite(transaction: Transaction, statement: string): Promise<number> {
  const role = await lowerRole(transaction, 'pg_read_all_data, pg_write_all_data');
  await requireOneStatement(transaction, role, statement);
  const changed = await runAs(transaction, role, statement);
  await transaction.script(`drop role ${role}`);
  return changed;
}
