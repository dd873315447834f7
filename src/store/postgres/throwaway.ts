import { randomUUID } from 'node:crypto';
import { Failure } from '../../finding/failure.ts';
import { reasonOf } from './errors.ts';
import { openPool } from './pool.ts';
import { openPostgres } from './store.ts';

export interface Throwaway {
  readonly name: string;
  readonly url: string;
  drop(): Promise<void>;
}

/** These statements cannot run in a transaction, and so not through a store. */
async function administer(url: string, sql: string): Promise<void> {
  const pool = openPool(url, 'waybill test');
  try {
    await pool.query(sql);
  } catch (error) {
    throw new Failure('outside', `PostgreSQL refused \`${sql}\`: ${reasonOf(error)}`);
  } finally {
    await pool.end();
  }
}

/** A new database beside the one at `url`, which is itself left alone. It is empty, or a copy of `like`. */
export async function throwawayDatabase(url: string, like?: Throwaway): Promise<Throwaway> {
  // A store says what is wrong with a URL, or with the server, and shows no password.
  if (!like) await (await openPostgres({ kind: 'postgres', url })).close();
  const name = `waybill_test_${randomUUID().replaceAll('-', '')}`;
  await administer(url, `create database ${name}${like ? ` template ${like.name}` : ''}`);
  return {
    name,
    url: url.replace(/^([^/]*\/\/[^/?]*)[^?]*/, `$1/${name}`),
    drop: () => administer(url, `drop database ${name} with (force)`),
  };
}
