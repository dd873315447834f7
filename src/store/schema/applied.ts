// The store's memory of what has been done to its schema. Every version reads this one table, so its shape is fixed.
import { Failure } from '../../finding/failure.ts';
import { LEDGER_SCHEMA } from '../names.ts';
import type { Store, Transaction } from '../store.ts';

export type Change = 'ledger' | 'migration' | 'seed';

const TABLE = `${LEDGER_SCHEMA}.schema_change`;

/** The fingerprints of the changes of one kind, by name. */
export async function appliedChanges(transaction: Transaction, kind: Change): Promise<Map<string, string>> {
  if (!(await hasTable(transaction))) return new Map();
  const rows = await transaction.query<{ name: string; fingerprint: string }>(
    `select name, fingerprint from ${TABLE} where kind = $1`,
    [kind],
  );
  return new Map(rows.map(({ name, fingerprint }) => [name, fingerprint]));
}

/** Takes no lock, so that a command which finds nothing to do waits for nobody. */
export function readApplied(store: Store, kind: Change): Promise<Map<string, string>> {
  return store.transaction((transaction) => appliedChanges(transaction, kind), { mode: 'read-only' });
}

/** Comes first in a transaction that changes the schema. Another process may have made the change meanwhile. */
export async function lockSchema(transaction: Transaction, kind: Change): Promise<Map<string, string>> {
  await transaction.lock('schema');
  return appliedChanges(transaction, kind);
}

export async function recordChange(
  transaction: Transaction,
  kind: Change,
  name: string,
  fingerprint = '',
): Promise<void> {
  if (!(await hasTable(transaction))) {
    // Even with `if not exists`, PostgreSQL demands the right to make schemas, which a role that was given one may lack.
    const schemas = await transaction.query('select 1 from pg_catalog.pg_namespace where nspname = $1', [
      LEDGER_SCHEMA,
    ]);
    if (schemas.length === 0) await transaction.run(`create schema ${LEDGER_SCHEMA}`);
    await transaction.run(
      `create table ${TABLE} (kind text not null, name text not null, fingerprint text not null,
        applied_at timestamp not null, primary key (kind, name))`,
    );
  }
  await transaction.run(`insert into ${TABLE} values ($1, $2, $3, cast(now() as timestamp))`, [
    kind,
    name,
    fingerprint,
  ]);
}

/** Puts a place before a fault in the user's own SQL or rows. A fault outside has no such place. */
export function placed(place: string, error: unknown): unknown {
  return error instanceof Failure && error.kind !== 'outside'
    ? new Failure('usage', `${place}: ${error.message}`)
    : error;
}

async function hasTable(transaction: Transaction): Promise<boolean> {
  const sql = `select 1 from pg_catalog.pg_tables where schemaname = $1 and tablename = 'schema_change'`;
  return (await transaction.query(sql, [LEDGER_SCHEMA])).length > 0;
}
