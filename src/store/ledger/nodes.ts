// The services that share a PostgreSQL store. Times here are the server's, so that no node's clock can bend them.
import type { Transaction } from '../store.ts';
import type { LedgerPart } from './part.ts';

export const nodeTables: LedgerPart = {
  tables: `
create table waybill.node (pool text primary key, session text not null, seen_at timestamp not null);`,
};

/** A node's pool of workers, and the name that the server knows all its connections by. */
export interface Member {
  readonly pool: string;
  readonly session: string;
}

const isSilent = `seen_at < localtimestamp - $1 * interval '1 millisecond'`;

export async function signIn(transaction: Transaction, { pool, session }: Member): Promise<void> {
  await transaction.run(
    `insert into waybill.node values ($1, $2, localtimestamp) on conflict (pool) do update set seen_at = localtimestamp`,
    [pool, session],
  );
}

export async function signOut(transaction: Transaction, { pool }: Member): Promise<void> {
  await transaction.run('delete from waybill.node where pool = $1', [pool]);
}

/**
 * Ends every connection of the nodes that have been silent for `lease` milliseconds, which rolls back their work and
 * frees their locks. Gives their names.
 */
export async function cutOffSilent(transaction: Transaction, own: string, lease: number): Promise<string[]> {
  const silent = await transaction.query<{ session: string }>(
    `select session from waybill.node where session <> $2 group by session having bool_and(${isSilent})`,
    [lease, own],
  );
  for (const { session } of silent) {
    await transaction.query(
      'select pg_terminate_backend(pid) from pg_stat_activity where application_name = $1 and datname = current_database()',
      [session],
    );
  }
  await transaction.run(
    `delete from waybill.node where pool in (select pool from waybill.node where ${isSilent} for update skip locked)`,
    [lease],
  );
  return silent.map(({ session }) => session);
}

/** A node that was killed has no connection left, so it need not be waited for. */
export const LIVE_NODES =
  '(select * from waybill.node where session in (select application_name from pg_stat_activity))';

export async function countNodes(transaction: Transaction): Promise<number> {
  const [row] = await transaction.query<{ nodes: number }>(
    `select count(distinct session) as nodes from ${LIVE_NODES} n`,
  );
  return row!.nodes;
}
