// Runs a test on both stores:
//   describe.each(stores)('on %s', (kind) => { it('…', async () => { const store = await freshStore(kind); … }); });
// Call these inside a test. What they make is removed when it ends.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { inject, onTestFinished } from 'vitest';
import { openStore } from '../../src/store/open.ts';
import type { Parameters, Row, Store, StoreSettings } from '../../src/store/store.ts';

export const stores = ['duckdb', 'postgres'] as const;
export type StoreKind = (typeof stores)[number];

/**
 * For the longest scenarios, whose mechanisms other files test on both stores. DuckDB plans small statements two to
 * three times as slowly, so their DuckDB halves would add five minutes to `npm test`. `npm run test:full` runs both.
 */
export const quickStores = process.env.WAYBILL_FULL_TESTS ? stores : (['postgres'] as const);

export function freshFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'waybill-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const urlOf = (database: string) => `postgres://postgres@127.0.0.1:${inject('postgresPort')}/${database}`;

async function administer(sql: string): Promise<void> {
  const client = new pg.Client(urlOf('postgres'));
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

const databaseName = (url: string): string => new URL(url).pathname.slice(1);

/** The URL of a PostgreSQL database that lasts as long as the server. It is empty, or a copy of the one at `like`. */
export async function lastingDatabase(like?: string): Promise<string> {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await administer(`create database ${name} template ${like ? databaseName(like) : 'template1'}`);
  return urlOf(name);
}

/** The same for one test, fit for `WAYBILL_STORE`. */
export async function freshDatabase(like?: string): Promise<string> {
  const url = await lastingDatabase(like);
  onTestFinished(() => administer(`drop database ${databaseName(url)} with (force)`));
  return url;
}

export async function freshSettings(kind: StoreKind): Promise<StoreSettings> {
  return kind === 'duckdb'
    ? { kind, path: join(freshFolder(), 'waybill.duckdb') }
    : { kind, url: await freshDatabase() };
}

export async function openForTest(settings: StoreSettings): Promise<Store> {
  const store = await openStore(settings);
  onTestFinished(() => store.close());
  return store;
}

/** An empty store, on which `script` has been run. */
export async function freshStore(kind: StoreKind, script?: string): Promise<Store> {
  const store = await openForTest(await freshSettings(kind));
  if (script) await store.transaction((transaction) => transaction.script(script));
  return store;
}

export function select(store: Store, sql: string, parameters?: Parameters): Promise<Row[]> {
  return store.transaction((transaction) => transaction.query(sql, parameters), { mode: 'read-only' });
}
