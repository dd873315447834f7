import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DuckDBInstance } from '@duckdb/node-api';
import { build } from 'esbuild';
import { describe, expect, it, onTestFinished } from 'vitest';
import { freshFolder, freshSettings, openForTest, select } from '../../../test/support/stores.ts';
import { openStore } from '../open.ts';
import { Attachment, CATALOGUE } from './attach.ts';

/** Starts a process that opens the store as `store` and runs `body`. */
async function startProcess(settings, body, shellPrefix = '', onWait = '') {
  const folder = freshFolder();
  symlinkSync(join(process.cwd(), 'node_modules'), join(folder, 'node_modules'));
  const contents = `import { openStore } from '../open.ts';
    const store = await openStore({ ...${JSON.stringify(settings)}, onWait() { ${onWait} } });
    const columns = [{ name: 'n', type: { kind: 'integer', scale: 0 } }];
    const load = (count) => store.transaction((t) => t.appendRows({ name: 't' }, columns, Array.from({ length: count }, () => [Math.floor(Math.random() * 2 ** 50)])));
    await store.transaction((t) => t.run('create table if not exists t (n bigint)'));
    ${body}`;
  const outfile = join(folder, 'main.mjs');
  await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  const child = spawn('bash', ['-c', `${shellPrefix} exec "$0" "$1"`, process.execPath, outfile], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill('SIGKILL'));
  return { child, exited: once(child, 'exit'), said: once(child.stdout, 'data').then(String) };
}

describe('a DuckDB file', () => {
  it('is taken in turns by two processes', async () => {
    const settings = await freshSettings('duckdb');
    const { child, said, exited } = await startProcess(
      settings,
      `console.log('open'); process.stdin.resume().on('end', () => load(3).then(() => store.close()));`,
    );
    await said;
    await expect(openStore({ ...settings, waitSeconds: 0 })).rejects.toThrow(`in use by process ${child.pid}`);
    const holders = [];
    const store = await openForTest({ ...settings, onWait: (holder) => holders.push(holder) && child.stdin.end() });
    expect(holders).toEqual([{ pid: child.pid }]);
    expect(await select(store, 'select count(*) as n from t')).toEqual([{ n: 3 }]);
    expect(await exited).toEqual([0, null]);
  });

  it('is not lost to a waiting process while it is closed and opened again', async () => {
    const settings = await freshSettings('duckdb');
    const instance = await DuckDBInstance.create(':memory:');
    const connection = await instance.connect();
    const attachment = await Attachment.inTurn(connection, settings.path, settings);
    // This leaves the file free for long enough that the other is sure to find it so.
    const run = connection.run.bind(connection);
    connection.run = (sql) => run(sql).then((result) => (/^detach database/.test(sql) ? sleep(400, result) : result));
    const { said, exited } = await startProcess(settings, `await store.close();`, '', `console.log('waits')`);
    expect(await said).toBe('waits\n');
    await attachment.renew();
    // The other makes the table as soon as it has its turn.
    const tables = await connection.runAndReadAll(`from duckdb_tables() where database_name = '${CATALOGUE}'`);
    expect(tables.getRows()).toEqual([]);
    await attachment.release();
    expect(await exited).toEqual([0, null]);
    instance.closeSync();
  });

  it('is taken in turns within one process', async () => {
    const settings = await freshSettings('duckdb');
    const first = await openForTest(settings);
    await first.transaction((transaction) => transaction.run('create table t as select 1 as n'));
    const path = join(freshFolder(), 'link.duckdb');
    symlinkSync(settings.path, path);
    const second = await openForTest({ ...settings, path, onWait: () => first.close() });
    expect(await select(second, 'select n from t')).toEqual([{ n: 1 }]);
  });

  it('holds whole transactions after its process is killed', async () => {
    const settings = await freshSettings('duckdb');
    for (const [round, delay] of [0, 40, 170].entries()) {
      const body = `await load(130000); console.log('loaded'); for (;;) await load(130000);`;
      const { child, said, exited } = await startProcess(settings, body);
      await said;
      setTimeout(() => child.kill('SIGKILL'), delay);
      await exited;
      const store = await openForTest(settings);
      const [{ n }] = await select(store, 'select count(*) as n from t');
      expect(n % 130_000).toBe(0);
      expect(n / 130_000).toBeGreaterThan(round);
      await store.close();
    }
  });

  it('reports a write that the disk refuses, and opens afterwards', async () => {
    const settings = await freshSettings('duckdb');
    const body = `await load(5); await load(900000).catch((error) => console.log(error.kind)); await store.close();`;
    const { said, exited } = await startProcess(settings, body, 'ulimit -f 2000;');
    expect(await said).toBe('outside\n');
    expect(await exited).toEqual([0, null]);
    expect(await select(await openForTest(settings), 'select count(*) as n from t')).toEqual([{ n: 5 }]);
  });

  it('is not opened under a limit on file size that would tear a checkpoint', async () => {
    const settings = await freshSettings('duckdb');
    await (await openForTest(settings)).close();
    const { said } = await startProcess(settings, '', 'ulimit -f 4; exec 2>&1;');
    expect(await said).toContain('ulimit -f');
  });

  it('is refused in a line if it is something else', async () => {
    const settings = await freshSettings('duckdb');
    writeFileSync(settings.path, 'not a database');
    await expect(openStore(settings)).rejects.toMatchObject({
      kind: 'outside',
      message: expect.stringMatching(/^Cannot open the store .*$/),
    });
  });

  it('spills a temporary table that outgrows its memory', async () => {
    const settings = await freshSettings('duckdb');
    const store = await openForTest({
      ...settings,
      path: join(dirname(settings.path), "it's/new.duckdb"),
      memoryMegabytes: 40,
    });
    const count = await store.transaction(async (transaction) => {
      const { name } = await transaction.temporary('large', {
        as: 'select hash(range) as a, hash(-range) as b from range(4000000)',
      });
      return transaction.query(`select count(a) as n from ${name}`);
    });
    expect(count).toEqual([{ n: 4_000_000 }]);
  });
});
