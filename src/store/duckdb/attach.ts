import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { chmod, link, realpath, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DuckDBConnection } from '@duckdb/node-api';
import { makeFolder, NOT_FOR_OTHERS, syncFolder } from '../../transport/folder/durable.ts';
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
/** A process that was killed while it renewed keeps others out for no longer than this. */
const CLAIM_MILLISECONDS = 20_000;

interface Holder {
  readonly pid: number | null;
}

/** This process's hold on a store's file. */
export class Attachment {
  private readonly connection: DuckDBConnection;
  private readonly path: string;
  /** Stands while the file is let go of for a moment, and tells another Waybill that its turn has not come. */
  private readonly claim: string;

  private constructor(connection: DuckDBConnection, path: string) {
    this.connection = connection;
    this.path = path;
    this.claim = `${path}.claim`;
  }

  static async inTurn(connection: DuckDBConnection, path: string, settings: DuckdbSettings): Promise<Attachment> {
    if (!existsSync(path)) await create(connection, path);
    const attachment = new Attachment(connection, await realpath(path).catch(() => path));
    const deadline = performance.now() + 1000 * (settings.waitSeconds ?? Number.POSITIVE_INFINITY);
    for (let attempt = 0; ; attempt++) {
      const holder = await attachment.take();
      if (holder === null) return attachment;
      if (performance.now() >= deadline) {
        const who = holder.pid === null ? 'another process' : `process ${holder.pid}`;
        throw new InUseFailure(`The store ${path} is in use by ${who}, and admits one at a time`);
      }
      if (attempt === 0) settings.onWait?.(holder);
      await sleep(POLL_MILLISECONDS);
    }
  }

  /**
   * DuckDB keeps 85 kB about each row group that it has written, and only closing the file frees that. No statement
   * may run meanwhile. If this fails, the store is closed until it is called again.
   */
  async renew(): Promise<void> {
    try {
      // On a full disk, the file just stays open.
      await writeFile(this.claim, '')
        .then(() => this.connection.run(`detach database if exists ${CATALOGUE}`))
        .catch(() => {});
      while (await attach(this.connection, this.path)) await sleep(POLL_MILLISECONDS);
    } finally {
      await rm(this.claim, { force: true });
    }
  }

  /** Lets go of the file at once, which closing the instance does not while a statement awaits collection. */
  async release(): Promise<void> {
    // Detaching also checkpoints. If that fails, the log still holds every commit.
    await this.connection.run(`detach ${CATALOGUE}`).catch(() => {});
    attached.delete(this.path);
  }

  /** Gives the file's holder, or null once it is ours. */
  private async take(): Promise<Holder | null> {
    if (attached.has(this.path)) return { pid: process.pid };
    attached.add(this.path);
    let holder: Holder | null = { pid: null };
    try {
      const other = await attach(this.connection, this.path);
      const claim = other ? undefined : statSync(this.claim, { throwIfNoEntry: false });
      if (!claim || Math.abs(Date.now() - claim.mtimeMs) > CLAIM_MILLISECONDS) holder = other;
      return holder;
    } finally {
      if (holder) await this.release();
    }
  }
}

/** A kill or a full disk while the file's headers are being written would leave one that never opens. */
async function create(connection: DuckDBConnection, path: string): Promise<void> {
  const draft = `${path}.${randomUUID()}.new`;
  // The folder hides the log and the spilled rows too, which DuckDB makes as the umask has it.
  await makeFolder(dirname(path), dirname(dirname(path)), NOT_FOR_OTHERS);
  try {
    await connection.run(`attach ${quoteText(draft)} as draft (type duckdb)`);
    await connection.run('detach draft');
    await chmod(draft, statSync(draft).mode & NOT_FOR_OTHERS).catch(() => {});
    // Unlike a rename, this leaves alone a file that another process has just made.
    // Where the file system has no links, attaching makes the file instead.
    await link(draft, path).catch(() => {});
    await syncFolder(dirname(path));
  } finally {
    await rm(draft, { force: true });
  }
}

/** Gives the process that has the file's lock, or null if we now do. */
async function attach(connection: DuckDBConnection, path: string): Promise<Holder | null> {
  try {
    const options = `type duckdb, row_group_size ${ROW_GROUP_SIZE}`;
    await connection.run(`attach if not exists ${quoteText(path)} as ${CATALOGUE} (${options})`);
    return null;
  } catch (error) {
    const reason = reasonOf(error);
    if (!/Conflicting lock|Resource temporarily unavailable|already open in/.test(reason)) throw error;
    const pid = /\(PID (\d+)\)/.exec(reason)?.[1];
    return { pid: pid === undefined ? null : Number(pid) };
  }
}
