import { once } from 'node:events';
import { renameSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { generateDay } from '../../examples/horizon-mi/generate.mjs';
import { openLedger } from '../../src/operations/premises/store.ts';
import { ConstraintFailure } from '../../src/store/failures.ts';
import { eventually, startService } from '../support/service.ts';
import { stores } from '../support/stores.ts';
import { waybill } from '../support/waybill.ts';
import { workspaceWith } from '../support/workspace.ts';
import { interfaceOf, kinds, notes } from './notes.ts';

const arrive = (w, path, text) => renameSync(w.write('arriving', text), join(w.directory, path));

/** It takes connections and never says a word. */
async function silentServer() {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.on('error', () => {}))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const hangUp = () => [server.close(), ...sockets.map((socket) => socket.destroy())];
  onTestFinished(hangUp);
  return { port: server.address().port, called: () => sockets.length > 0, hangUp };
}

describe.each(stores)('serve on %s', (kind) => {
  test('loads beside a silent server, keeps the last good contracts, takes up mended ones, and stops cleanly', async () => {
    const silent = await silentServer();
    const endpoints = `endpoints: { a: a, b: { url: 'ftp://me:hunter2@127.0.0.1:${silent.port}/', retries: 0 } }`;
    const settings = `${endpoints}\npoll: { local: 100 milliseconds }\n`;
    const w = await workspaceWith(kind, { ...notes(), 'waybill.yaml': settings, 'a/1.csv': 'text\none\n' });
    const service = await startService(w.directory, w.environment);
    const logged = (text) =>
      eventually(() => expect(service.log().map(({ msg }) => msg)).toContainEqual(expect.stringContaining(text)));
    await logged('1.csv is accepted');
    await eventually(() => expect(silent.called()).toBe(true));

    w.write('interfaces/a.yaml', interfaceOf('a', 'rules: [{ field: note.text, in: nowhere.text }]\n'));
    await logged('nowhere');
    w.write('waybill.yaml', 'endpoints: [');
    await logged('waybill.yaml:');
    arrive(w, 'a/2.csv', 'text\ntwo\n');
    await logged('2.csv is accepted');

    const takenUp = () => service.log().filter(({ msg }) => msg === 'Took up the changed contracts').length;
    const before = takenUp();
    w.write('interfaces/a.yaml', interfaceOf('a', `rules: [{ check: "note.text <> 'three'" }]\n`));
    w.write('waybill.yaml', settings);
    await eventually(() => expect(takenUp()).toBeGreaterThan(before));
    arrive(w, 'a/3.csv', 'text\nthree\n');
    await logged('3.csv is rejected');
    silent.hangUp();
    await eventually(async () => expect(kinds(await w.run('alerts')).sort()).toEqual(['a rejected', 'b unreachable']));
    expect(kinds(await w.run('alerts', { state: 'closed' }))).toEqual(['a failed', 'null failed']);

    await w.release();
    expect(await service.stop()).toBe(0);
    expect(service.log().at(-1).msg).toBe('Stopped');
    expect(JSON.stringify(service.log())).not.toContain('hunter2');
    expect(await w.rows('select text from note order by 1')).toEqual([['one'], ['two']]);
  });
});

test('commands use a DuckDB store through the service that holds it, and again by themselves once it is killed', async () => {
  const w = await workspaceWith('duckdb', {}, 'horizon-mi');
  // Too long for a socket's address.
  w.write('waybill.yaml', `store: ${'deep/'.repeat(20)}store.duckdb\nendpoints: { inbox: inbox }\n`);
  const service = await startService(w.directory);
  expect(statSync(join(w.directory, `${'deep/'.repeat(20)}store.duckdb.service`)).mode & 0o777).toBe(0o700);
  const day = generateDay({ out: join(w.directory, 'day'), records: 30_000, files: 'single' });
  const cli = (...words) => waybill(['--json', ...words], { cwd: w.directory });
  expect(cli('load', 'horizon-mi', 'day/W_060001.TPB').json().files[0].status).toBe('accepted');
  const totals = 'select count(*) as count, sum(amount) as amount from mi_transaction';
  expect(cli('sql', totals).json()).toEqual([{ count: 30_000, amount: day.amount }]);
  expect(cli('serve', '--port', '0')).toMatchObject({ status: 2, stderr: expect.stringContaining('Another service') });
  expect((await w.run('backout', { id: 1, dryRun: true })).files[0].status).toBe('backed-out');

  const store = await w.inContext({}, openLedger);
  expect(store.borrowed).toBe(true);
  const repeated = store.transaction((transaction) =>
    transaction.run("insert into waybill.counter values ('file', 1)"),
  );
  await expect(repeated).rejects.toBeInstanceOf(ConstraintFailure);
  const dying = store.transaction(async (transaction) => {
    await transaction.lock('pauses');
    await transaction.run('delete from mi_transaction');
    await w.release();
  });
  await expect(dying).rejects.toThrow('stopped');
  expect((await w.run('pause', { interface: 'horizon-mi' })).acted).toBe(true);

  await w.release();
  await service.stop('SIGKILL');
  expect(await w.query(totals)).toEqual([{ count: 30_000, amount: day.amount }]);
});
