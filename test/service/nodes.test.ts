import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { generateDay } from '../../examples/horizon-mi/generate.mjs';
import { withEngine } from '../../src/operations/premises/engine.ts';
import { openLedger } from '../../src/operations/premises/store.ts';
import { eventually, startService } from '../support/service.ts';
import { workspaceWith } from '../support/workspace.ts';

const ROWS = `select count(*), md5(string_agg(f.name || (to_jsonb(t) - '_file_id')::text, ',' order by f.name, _line))
  from mi_transaction t join waybill.file f on f.id = t._file_id`;
const FILES = "select name, status, loaded from waybill.file where interface = 'horizon-mi' order by name";

test('three nodes, with one killed and one frozen in the middle of their loads, end with the tables of one', async () => {
  const [w, alone] = [
    await workspaceWith('postgres', {}, 'horizon-mi'),
    await workspaceWith('postgres', {}, 'horizon-mi'),
  ];
  w.write('waybill.yaml', `${readFileSync(join(w.directory, 'waybill.yaml'))}takeover: 4 seconds\n`);
  const day = join(w.directory, 'day');
  generateDay({ out: day, records: 6400, files: 'transactions' });
  const names = readdirSync(day).slice(0, 9);
  await alone.run('load', { interface: 'horizon-mi', files: names.map((name) => join(day, name)) });

  const nodes = await Promise.all([1, 2, 3].map(() => startService(w.directory, w.environment)));
  await eventually(async () => expect(await w.rows('select count(*) from waybill.node')).toEqual([[6]]));
  const gate = new pg.Client(w.environment.WAYBILL_STORE);
  onTestFinished(() => gate.end());
  await gate.connect();
  await gate.query('begin; lock table mi_transaction in share mode');
  await w.run('pause', { interface: 'horizon-mi' });
  for (const name of names) renameSync(join(day, name), w.write(`inbox/${name}`, ''));
  await w.run('resume', { interface: 'horizon-mi' });

  // That all three wait for the table shows that they load side by side.
  const loading = `select count(distinct application_name) from pg_stat_activity
    where datname = current_database() and wait_event = 'relation'`;
  await eventually(async () => expect(await w.rows(loading)).toEqual([[3]]));
  const [killed, frozen, survivor] = nodes;
  frozen.signal('SIGSTOP');
  await killed.stop('SIGKILL');
  await gate.query('commit');
  await eventually(async () => expect(await w.rows(FILES)).toEqual(await alone.rows(FILES)));
  expect(survivor.log().filter(({ node }) => node?.includes(` ${frozen.pid} `))).not.toEqual([]);

  // The one that was frozen joins again, and is the only one left to load the last file.
  frozen.signal('SIGCONT');
  expect(await survivor.stop()).toBe(0);
  const last = readdirSync(day)[0];
  await alone.run('load', { interface: 'horizon-mi', files: [join(day, last)] });
  renameSync(join(day, last), join(w.directory, 'inbox', last));
  await eventually(async () => expect(await w.rows(FILES)).toEqual(await alone.rows(FILES)));
  expect(await frozen.stop()).toBe(0);
  expect(await w.rows(ROWS)).toEqual(await alone.rows(ROWS));
  expect((await w.rows(ROWS))[0][0]).toBe(1000);
});

test('work that has lost its lock cannot commit', async () => {
  const w = await workspaceWith('postgres');
  await w.query('create table done (n integer)');
  const job = w.inContext({}, async (context) =>
    withEngine(context, await openLedger(context), { kind: 'run', dryRun: false }, (engine) =>
      engine.exclusive('job', async () => {
        await engine.transact((transaction) => transaction.run('insert into done values (1)'));
        await w.query(`select pg_terminate_backend(pid, 10000) from pg_locks
          where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())`);
        await engine.transact((transaction) => transaction.run('insert into done values (2)'));
      }),
    ),
  );
  await expect(job).rejects.toMatchObject({ kind: 'outside' });
  expect(await w.rows('select n from done')).toEqual([[1]]);
});
