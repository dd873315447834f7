import { mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { Failure } from '../../finding/failure.ts';
import { duckdb } from '../dialect.ts';
import { quoteText } from '../names.ts';
import type { DuckdbSettings, Store } from '../store.ts';
import { transact } from '../transaction.ts';
import { reasonOf } from './errors.ts';
import { Feeds } from './feeds.ts';
import { inspect } from './inspect.ts';
import { Locks } from './locks.ts';
import { DuckdbTransaction } from './transaction.ts';

/** Opened directly, a file gives its name to its catalogue, and `waybill.duckdb` would hide the ledger's schema. */
const CATALOGUE = 'waybill_store';
const DEFAULT_MEGABYTES = 768;
const POLL_MILLISECONDS = 100;

/** The system's lock belongs to the process, so it would let a second instance here open the file and lose rows. */
const openPaths = new Set<string>();

export async function openDuckdb(settings: DuckdbSettings): Promise<Store> {
  const path = resolve(settings.path);
  const instance = await DuckDBInstance.create(':memory:', {
    memory_limit: `${settings.memoryMegabytes ?? DEFAULT_MEGABYTES}MiB`,
    ...(settings.threads === undefined ? {} : { threads: String(settings.threads) }),
    temp_directory: `${path}.tmp`,
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    // Each row group goes to disk as it fills, while the next is being encoded, and not five at a time.
    write_buffer_row_group_count: '1',
  });
  const first = await instance.connect();
  const feeds = new Feeds(first);
  try {
    await attachInTurn(first, path, settings);
    await first.run(`set global TimeZone = 'UTC'`);
    await first.run('set enable_external_access = false');
  } catch (error) {
    first.closeSync();
    instance.closeSync();
    throw error instanceof Failure
      ? error
      : new Failure('outside', `Cannot open the store ${path}: ${reasonOf(error)}`);
  }
  first.closeSync();

  const locks = new Locks();
  const connect = async (): Promise<DuckDBConnection> => {
    const connection = await instance.connect();
    await connection.run(`use ${CATALOGUE}`);
    return connection;
  };
  let closed = false;
  return {
    dialect: duckdb,
    place: path,
    transaction: (work, options = {}) =>
      transact(async () => new DuckdbTransaction(await connect(), { feeds, locks }, options), work, options),
    inspect: (sql, parameters = []) => inspect(connect, sql, parameters),
    async close(): Promise<void> {
      if (closed) return;
      closed = true;
      // The instance outlives `closeSync` until its statements are collected; detaching lets go of the file now.
      // It also checkpoints, and if that fails the log still holds every commit.
      const last = await instance.connect();
      await last.run(`detach ${CATALOGUE}`).catch(() => {});
      last.closeSync();
      instance.closeSync();
      openPaths.delete(path);
    },
  };
}

async function attachInTurn(connection: DuckDBConnection, path: string, settings: DuckdbSettings): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const deadline = performance.now() + 1000 * (settings.waitSeconds ?? Number.POSITIVE_INFINITY);
  for (let attempt = 0; ; attempt++) {
    const holder = await attach(connection, path);
    if (holder === null) return;
    if (performance.now() >= deadline) {
      const who = holder.pid === null ? 'another process' : `process ${holder.pid}`;
      throw new Failure('outside', `The store ${path} is in use by ${who}, and admits one at a time`);
    }
    if (attempt === 0) settings.onWait?.(holder);
    await sleep(POLL_MILLISECONDS);
  }
}

/** Gives the file's holder, or null once it is ours. */
async function attach(connection: DuckDBConnection, path: string): Promise<{ pid: number | null } | null> {
  if (openPaths.has(path)) return { pid: process.pid };
  openPaths.add(path);
  try {
    await connection.run(`attach ${quoteText(path)} as ${CATALOGUE} (type duckdb)`);
    return null;
  } catch (error) {
    openPaths.delete(path);
    const reason = reasonOf(error);
    if (!/Conflicting lock|Resource temporarily unavailable|already open in/.test(reason)) throw error;
    const pid = /\(PID (\d+)\)/.exec(reason)?.[1];
    return { pid: pid === undefined ? null : Number(pid) };
  }
}
