import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type pg from 'pg';
import { Failure } from '../../finding/failure.ts';
import { postgres } from '../dialect.ts';
import type { PostgresSettings, Store, TransactionOptions } from '../store.ts';
import { transact } from '../transaction.ts';
import { reasonOf } from './errors.ts';
import { inspect } from './inspect.ts';
import { openPool } from './pool.ts';
import { preferringTls } from './tls.ts';
import { PostgresTransaction } from './transaction.ts';
import { plainTypes } from './values.ts';

export async function openPostgres({ url }: PostgresSettings): Promise<Store> {
  const place = placeOf(url);
  const session = `waybill ${hostname()
    .replace(/[^\w.-]/g, '')
    .slice(0, 30)} ${process.pid} ${randomUUID().slice(0, 8)}`;
  const cannotConnect = (error: unknown): never => {
    throw new Failure('outside', `Cannot connect to the store ${place}: ${reasonOf(error)}`);
  };
  const pool = openPool(await preferringTls(url).catch(cannotConnect), session, { types: plainTypes });

  const connect = (): Promise<pg.PoolClient> => pool.connect().catch(cannotConnect);
  const begin = async (options: TransactionOptions): Promise<PostgresTransaction> =>
    new PostgresTransaction(await connect(), options);

  (await connect()).release();
  return {
    dialect: postgres,
    place,
    session,
    transaction: (work, options = {}) => transact(() => begin(options), work, options),
    inspect: (sql, parameters = []) => inspect(() => begin({ mode: 'read-only' }), sql, parameters),
    close: async () => (pool.ending ? undefined : pool.end()),
  };
}

/** The URL without its password or its query, which may hold one. */
function placeOf(url: string): string {
  // A socket's URL has a user and no host, which `URL` refuses.
  const hosted = url.replace('@/', '@localhost/');
  const parsed = URL.canParse(hosted) ? new URL(hosted) : null;
  // An @ past the host is the end of a password whose / ? or # was not encoded, and so would be shown as a path.
  if (
    !parsed ||
    !/^postgres(?:ql)?:$/.test(parsed.protocol) ||
    /@/.test(parsed.pathname + parsed.hash + parsed.search.split('=')[0])
  ) {
    throw new Failure(
      'usage',
      "The store's URL must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any / ? # or % in the password percent-encoded",
    );
  }
  return `postgres://${parsed.username && `${parsed.username}@`}${parsed.host}${parsed.pathname}`;
}
