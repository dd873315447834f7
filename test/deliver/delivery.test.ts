import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { drain } from '../../src/engine/deliver/drain.ts';
import { dispatchesSince } from '../../src/engine/deliver/manifest.ts';
import { deliverFiles } from '../../src/engine/deliver/task.ts';
import { startFtp } from '../support/servers/ftp.ts';
import { startProxy } from '../support/servers/proxy.ts';
import { stores } from '../support/stores.ts';
import { empty, held, outboundWorkspace } from './support.ts';

async function started(starting) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

/** Lets the rename through, has the receiver take the file, and cuts the reply. */
function loseReply(proxy, folder) {
  let renaming = false;
  proxy.watch((bytes, direction) => {
    renaming ||= direction === 'up' && bytes.includes('RNTO');
    if (!renaming || direction === 'up') return undefined;
    for (const name of Object.keys(held(folder)).filter((each) => each.endsWith('.txt'))) rmSync(join(folder, name));
    proxy.mend();
    return 'cut';
  });
}

describe.each(stores)('delivering, on %s', (kind) => {
  it('keeps order through an outbox that is unwritable for a while, with each failure audited and one alert', async () => {
    const space = await outboundWorkspace(kind, { url: 'outbox', temporary: '{stem}.TMP' });
    const outbox = space.write('outbox', 'a file, which not even root can write into');
    const texts = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`${n}.txt`, `text ${n}\n`]));
    const began = new Date();
    const ids = await space.queue(texts);
    for (const _ of [1, 2, 3]) expect((await space.run('run')).outcome).toBe('outside');
    expect(await space.alerts()).toEqual(['unreachable']);
    expect(await space.run('show', { id: ids[1] })).toMatchObject({
      status: 'pending',
      waits_for: ids[0],
      attempts: [],
    });

    rmSync(outbox);
    await space.run('pause', { interface: 'out' });
    await space.run('run');
    await expect(space.run('redeliver', { id: ids[0] })).rejects.toThrow('paused');
    await space.run('resume', { interface: 'out' });
    expect((await space.run('run', { dryRun: true })).files).toHaveLength(40);
    expect(held(outbox)).toEqual({});

    // A pass that starts during a dry run waits for it, and does not fall over the rows that it has changed.
    let pass: ReturnType<typeof space.run>;
    const rehearsal = async (engine) => {
      await deliverFiles(engine, engine.interfaces()[0]);
      pass = space.run('run');
      await Promise.race([pass, sleep(500)]);
    };
    await space.withOwnEngine(rehearsal, { dryRun: true });
    expect((await pass).outcome).toBe('well');
    expect(held(outbox)).toEqual(texts);
    expect(await space.alerts()).toEqual([]);
    expect(await space.rows('select name, result from waybill.attempt order by id')).toEqual([
      ...Array(3).fill(['0.txt', 'failed']),
      ...Object.keys(texts).map((name) => [name, 'delivered']),
    ]);
    const noted = await space.withOwnEngine(async ({ archive }) => {
      const names = [];
      for await (const { name } of dispatchesSince(archive, began)) names.push(name);
      return [names, (await dispatchesSince(archive, new Date(Date.now() + 1000)).next()).done];
    });
    expect(noted).toEqual([Object.keys(texts), true]);
  });

  it('never overwrites, cancels what is blocked, and sends again only once for one reason', async () => {
    const space = await outboundWorkspace(kind, { url: 'outbox' });
    const outbox = join(space.directory, 'outbox');
    space.write('outbox/b.txt', 'theirs');
    space.write('outbox/a.txt', 'A');
    const [a, b, c] = await space.queue({ 'a.txt': 'A', 'b.txt': 'B', 'c.txt': 'C' });
    await space.run('run');
    expect(await space.statuses()).toEqual(['delivered', 'pending', 'pending']);
    expect(held(outbox)).toEqual({ 'a.txt': 'A', 'b.txt': 'theirs' });

    // After this many failures a service waits its longest, however slow the machine is.
    await space.query(`update waybill.delivery set failures = 9 where fault = 'blocked'`);
    await space.run('run');
    const queue = { interface: 'out', purpose: 'file', to: 'outbox' };
    await space.withOwnEngine((engine) => drain(engine, queue), { kind: 'serve' });
    expect(await space.results(b)).toEqual(['blocked', 'blocked']);
    expect(await space.alerts()).toEqual(['blocked']);

    for (const act of ['replay', 'backout']) await expect(space.run(act, { id: a })).rejects.toThrow('never undone');
    await expect(space.run('resolve', { id: a, as: 'ignored' })).rejects.toThrow('never undone');
    await expect(space.run('resolve', { id: c, as: 'delivered' })).rejects.toThrow('only an unknown file');
    const cancel = async () => (await space.run('resolve', { id: b, as: 'ignored' })).acted;
    expect([await cancel(), await cancel(), await space.alerts()]).toEqual([true, false, []]);
    await space.run('run');
    expect(await space.statuses()).toEqual(['delivered', 'ignored', 'delivered']);
    expect(held(outbox)).toEqual({ 'a.txt': 'A', 'b.txt': 'theirs', 'c.txt': 'C' });

    empty(outbox);
    const again = (reason, dryRun = false) => space.run('redeliver', { id: c, reason, dryRun });
    expect([(await again('lost', true)).acted, held(outbox)]).toEqual([true, {}]);
    expect((await Promise.all([again('lost'), again('lost')])).map(({ acted }) => acted).sort()).toEqual([false, true]);
    expect(held(outbox)).toEqual({ 'c.txt': 'C' });
    empty(outbox);
    expect([(await again('lost')).acted, held(outbox)]).toEqual([false, {}]);
    expect([(await again('lost again')).acted, held(outbox)]).toEqual([true, { 'c.txt': 'C' }]);
    expect(await space.rows(`select count(*) from waybill.audit where action = 'redeliver'`)).toEqual([[4]]);
  });

  it('sends no second copy when the reply to the rename is lost and the receiver takes the file', async () => {
    const server = await started(startFtp());
    const proxy = await started(startProxy(server));
    const space = await outboundWorkspace(kind, proxy.settings);
    const renames = () => server.commands().filter((line) => line.startsWith('RNTO')).length;
    const [a] = await space.queue({ 'a.txt': 'A', 'b.txt': 'B' });
    loseReply(proxy, server.folder);
    expect((await space.run('run')).outcome).toBe('refused');
    await space.run('run');
    expect([await space.statuses(), await space.alerts(), renames()]).toEqual([['unknown', 'pending'], ['unknown'], 1]);
    await expect(space.run('redeliver', { id: a })).rejects.toThrow('resolve --as');

    await space.run('resolve', { id: a, as: 'pending', reason: 'they never had it' });
    loseReply(proxy, server.folder);
    await space.run('run');
    expect((await space.run('resolve', { id: a, as: 'pending', reason: 'they never had it' })).acted).toBe(false);
    await space.run('resolve', { id: a, as: 'delivered' });
    await space.run('run');
    expect([held(server.folder), await space.alerts()]).toEqual([{ 'b.txt': 'B' }, []]);

    space.point({ ...proxy.settings, keeps_temporary_files: true });
    await space.queue({ 'c.txt': 'C' });
    loseReply(proxy, server.folder);
    await space.run('run');
    expect([await space.statuses(), held(server.folder), renames()]).toEqual([Array(3).fill('delivered'), {}, 4]);
  });
});

it.each([
  ['overwrites', []],
  ['refuses', ['rename-refuses']],
])('overwrites nothing on a server whose rename %s, and goes on once the name is free', async (_, habits) => {
  const server = await started(startFtp(...habits));
  const space = await outboundWorkspace('postgres', server.settings);
  writeFileSync(join(server.folder, 'a.txt'), 'X');
  await space.queue({ 'a.txt': 'A', 'b.txt': 'B' });
  await space.run('run');
  expect([held(server.folder), await space.alerts()]).toEqual([{ 'a.txt': 'X' }, ['blocked']]);
  empty(server.folder);
  await space.run('run');
  expect([held(server.folder), await space.alerts()]).toEqual([{ 'a.txt': 'A', 'b.txt': 'B' }, []]);
});

it('delivers to a drop box that forbids renaming, once it is told how', async () => {
  const server = await started(startFtp('no-rename'));
  const space = await outboundWorkspace('postgres', server.settings);
  const [a] = await space.queue({ 'a.txt': 'A', 'b.txt': 'B' });
  expect((await space.run('run')).faults[0].message).toContain('publish: direct');
  await space.run('resolve', { id: a, as: 'ignored' });
  await space.run('run');
  expect(Object.keys(held(server.folder)).map((name) => name.slice(0, 5))).toEqual(['b.txt']);

  space.point({ ...server.settings, publish: 'direct' });
  await space.run('run');
  expect(held(server.folder)).toEqual({ 'b.txt': 'B' });

  space.point({ ...server.settings, publish: 'marker', marker: '{stem}.ok' });
  writeFileSync(join(server.folder, 'c.ok'), '');
  await space.queue({ 'c.txt': 'C' });
  await space.run('run');
  expect(await space.alerts()).toEqual(['blocked']);
  empty(server.folder);
  await space.run('run');
  expect(held(server.folder)).toEqual({ 'c.txt': 'C', 'c.ok': '' });
  expect(await space.statuses()).toEqual(['ignored', 'delivered', 'delivered']);
});
