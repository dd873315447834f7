// A DuckDB store, reached through the service that holds its file. The command does all its own work but the SQL.
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { connect } from 'node:net';
import { Failure } from '../../finding/failure.ts';
import { duckdb } from '../dialect.ts';
import { appendAsBatches } from '../row-batches.ts';
import type { Store, Transaction, TransactionOptions } from '../store.ts';
import { retrying } from '../transaction.ts';
import { socketPath, withAddress } from './address.ts';
import { Link } from './link.ts';
import { ROOT } from './wire.ts';

function transactionAt(link: Link, target: number): Transaction {
  const forward =
    <T>(method: keyof Transaction) =>
    (...parameters: unknown[]): Promise<T> =>
      link.call(target, method, parameters);
  const transaction: Transaction = {
    dialect: duckdb,
    query: (sql, parameters) => link.call(target, 'query', [sql, parameters]),
    run: forward('run'),
    script: forward('script'),
    temporary: forward('temporary'),
    columns: forward('columns'),
    streamColumns: (...parameters) => link.iterate(target, 'streamColumns', parameters),
    lock: forward('lock'),
    describe: forward('describe'),
    stream: (...parameters) => link.iterate(target, 'stream', parameters),
    savepoint: () => Promise.reject(new Error('duckdb has no savepoints')),
    async bulk(targets) {
      const bulk = await link.open(target, 'bulk', [targets]);
      return {
        append: (batch) => link.call(bulk, 'append', [{ ...batch, findings: [] }]),
        finish: () => link.call(bulk, 'finish', [], 'forget'),
      };
    },
    appendRows: (table, columns, rows) => appendAsBatches(transaction, table, columns, rows),
  };
  return transaction;
}

async function perform<T>(
  link: Link,
  work: (transaction: Transaction) => Promise<T>,
  options: TransactionOptions,
): Promise<T> {
  const target = await link.open(ROOT, 'begin', [{ ...options, retries: 0 }]);
  const result = await work(transactionAt(link, target)).catch(async (error: unknown) => {
    await link.call(target, 'finish', [false], 'forget').catch(() => {});
    throw error;
  });
  await link.call(target, 'finish', [true], 'forget');
  return result;
}

async function linkTo(path: string): Promise<Link | undefined> {
  try {
    await stat(socketPath(path));
    return await withAddress(path, async (address) => {
      const socket = connect(address);
      await once(socket, 'connect');
      return new Link(socket);
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EACCES') return undefined;
    throw new Failure('usage', `The store ${path} is held by a service, which only the user who runs it can reach`);
  }
}

/** Undefined if no service holds the store. */
export async function reachService(path: string, version: string): Promise<Store | undefined> {
  const link = await linkTo(path);
  const theirs = await link?.call<string>(ROOT, 'version').catch(() => undefined);
  if (!link || theirs === undefined) return undefined;
  if (theirs !== version) {
    link.close();
    throw new Failure('usage', `The store is held by Waybill ${theirs}, and this is ${version}. Restart the service.`);
  }
  return {
    dialect: duckdb,
    place: path,
    borrowed: true,
    transaction: (work, options = {}) => retrying(() => perform(link, work, options), options),
    inspect: (...parameters) => link.iterate(ROOT, 'inspect', parameters),
    close: async () => link.close(),
  };
}
