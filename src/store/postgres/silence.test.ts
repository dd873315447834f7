import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { startProxy } from '../../../test/support/servers/proxy.ts';
import { freshDatabase } from '../../../test/support/stores.ts';
import { copyColumns } from './columns.ts';
import { askingAfresh } from './pool.ts';
import { watchSilence } from './silence.ts';

async function watched(connectionTimeoutMillis) {
  const url = await freshDatabase();
  const proxy = await startProxy({ port: Number(new URL(url).port), settings: { url } });
  onTestFinished(() => proxy.close());
  const server = { connectionString: proxy.settings.url, application_name: 'watched', connectionTimeoutMillis };
  const client = new pg.Client({ ...server, connectionTimeoutMillis: 0 }).on('error', () => {});
  await client.connect();
  watchSilence(client, askingAfresh(server), 50);
  return { client, proxy, ask: askingAfresh(server) };
}

it('waits for a long statement, and ends a connection that was swallowed, with its locks', async () => {
  const { client, proxy, ask } = await watched(30_000);
  await client.query('select pg_advisory_lock(1), pg_sleep(0.5)');
  proxy.stall();
  await expect(client.query('select 1')).rejects.toThrow('went silent');
  expect((await ask('select pg_advisory_lock(1)', [])).rowCount).toBe(1);
});

it('waits for a reader that has not taken what the server sent', async () => {
  const { client } = await watched(30_000);
  let rows = 0;
  for await (const { count } of copyColumns(client, [`repeat('x', 4000)`], 'generate_series(1, 4000)', 1)) {
    if (rows === 0) await setTimeout(800);
    rows += count;
  }
  expect(rows).toBe(4000);
});

it('gives up on a server that answers nobody', async () => {
  const { client, proxy } = await watched(50);
  proxy.stall(true);
  await expect(client.query('select 1')).rejects.toThrow('went silent');
});
