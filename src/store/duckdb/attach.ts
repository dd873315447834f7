import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, realpath, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DuckDBConnection } from '@duckdb/node-api';
import { makeFolder, syncFolder } from '../../transport/folder/durable.ts';
import { InUseFailure } from '../failures.ts';
import { quoteText } from '../names.ts';
import type { DuckdbSettings } from '../store.ts';
import { reasonOf } from './errors.ts';

/** Opened directly, a file gives its name to its catalogue, and `waybill.duckdb` would hide the ledger's schema. */
export const CATALOGUE = 'waybill_store';
const POLL_MILLISECONDS = 100;

/**
 * A quarter of the usual size. Only a full row group is compressed while its file is still being read, and the rest waits
 * for the commit. On files of 230,000 rows this took a fifth off the load, and made the store an eighth larger.
 */
const ROW_GROUP_SIZE = 30_720;
/** The system's lock belongs to the process, so it would let a second instance here open the file and lose rows. */
const attached = new Set<string>();

/** Lets go of the file at once, which closing the instance does not while a statement awaits collection. */
export type Detach = () => Promise<void>;

export async function attachInTurn(
  connection: DuckDBConnection,
  path: string,
  settings: DuckdbSettings,
): Promise<Detach> {
  if (!existsSync(path)) await create(connection, path);
  const real = await realpath(path).catch(() => path);
  const deadline = performance.now() + 1000 * (settings.waitSeconds ?? Number.POSITIVE_INFINITY);
  for (let attempt = 0; ; attempt++) {
    const holder = await attach(connection, real);
    if (holder === null) break;
    if (performance.now() >= deadline) {
      const who = holder.pid === null ? 'another process' : `process ${holder.pid}`;
      throw new InUseFailure(`The store ${path} is in use by ${who}, and admits one at a time`);
    }
    if (attempt === 0) settings.onWait?.(holder);
    await sleep(POLL_MILLISECONDS);
  }
  return async () => {
    // Detaching also checkpoints. If that fails, the log still holds every commit.
    await connection.run(`detach ${CATALOGUE}`).catch(() => {});
    attached.delete(real);
  };
}

/** A kill or a full disk while the file's headers are being written would leave one that never opens. */
async function create(connection: DuckDBConnection, path: string): Promise<void> {
  const draft = `${path}.${randomUUID()}.new`;
  await makeFolder(dirname(path), dirname(dirname(path)));
  try {
    await connection.run(`attach ${quoteText(draft)} as draft (type duckdb)`);
    await connection.run('detach draft');
    // Unlike a rename, this leaves alone a file that another process has just made.
    // Where the file system has no links, attaching makes the file instead.
    await link(draft, path).catch(() => {});
    await syncFolder(dirname(path));
  } finally {
    await rm(draft, { force: true });
  }
}

/** Gives the file's holder, or null once it is ours. */
async function attach(connection: DuckDBConnection, path: string): Promise<{ pid: number | null } | null> {
  if (attached.has(path)) return { pid: process.pid };
  attached.add(path);
  try {
    await connection.run(`attach ${quoteText(path)} as ${CATALOGUE} (type duckdb, row_group_size ${ROW_GROUP_SIZE})`);
    return null;
  } catch (error) {
    attached.delete(path);
    const reason = reasonOf(error);
    if (!/Conflicting lock|Resource temporarily unavailable|already open in/.test(reason)) throw error;
    const pid = /\(PID (\d+)\)/.exec(reason)?.[1];
    return { pid: pid === undefined ? null : Number(pid) };
  }
}
