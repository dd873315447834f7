import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { Failure } from '../../finding/failure.ts';
import { duckdb } from '../dialect.ts';
import type { DuckdbSettings, Store } from '../store.ts';
import { transact } from '../transaction.ts';
import { Attachment } from './attach.ts';
import { Cache } from './cache.ts';
import { Connections } from './connections.ts';
import { Descriptions } from './descriptions.ts';
import { reasonOf } from './errors.ts';
import { Feeds } from './feeds.ts';
import { inspect } from './inspect.ts';
import { Locks } from './locks.ts';
import { requireWritable } from './size-limit.ts';
import { DuckdbTransaction } from './transaction.ts';

const DEFAULT_MEGABYTES = 768;

export async function openDuckdb(settings: DuckdbSettings): Promise<Store> {
  const path = resolve(settings.path);
  requireWritable(path);
  const megabytes = settings.memoryMegabytes ?? DEFAULT_MEGABYTES;
  const instance = await DuckDBInstance.create(':memory:', {
    memory_limit: `${megabytes}MiB`,
    temp_directory: `${path}.tmp`,
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    // Each row group goes to disk as it fills, while the next is being encoded, and not five at a time.
    write_buffer_row_group_count: '1',
  });
  const first = await instance.connect();
  const feeds = new Feeds(first);
  let attachment: Attachment | undefined;
  try {
    attachment = await Attachment.inTurn(first, path, settings);
    // What a killed process had spilled.
    await rm(`${path}.tmp`, { recursive: true, force: true });
    await first.run(`set global TimeZone = 'UTC'`);
    await first.run('set enable_external_access = false');
  } catch (error) {
    await attachment?.release();
    first.closeSync();
    instance.closeSync();
    throw error instanceof Failure
      ? error
      : new Failure('outside', `Cannot open the store ${path}: ${reasonOf(error)}`);
  }

  const connections = new Connections(instance);
  const shared = { connections, feeds, locks: new Locks(), descriptions: new Descriptions() };
  const cache = new Cache(first, feeds, attachment, megabytes);
  let closed = false;
  return {
    dialect: duckdb,
    place: path,
    transaction(work, options = {}) {
      const begin = async () => new DuckdbTransaction(await connections.take(), shared, options);
      return options.onlyLocks
        ? transact(() => cache.using(begin), work, options)
        : cache.using(() => transact(begin, work, options));
    },
    inspect: (sql, parameters = []) => cache.reading(inspect(() => connections.open(), sql, parameters)),
    async close(): Promise<void> {
      if (closed) return;
      closed = true;
      connections.close();
      await attachment.release();
      first.closeSync();
      instance.closeSync();
    },
  };
}
