// A process stops between any two steps, and another takes over. The first then either never wakes, or does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { drain } from '../../src/engine/deliver/drain.ts';
import { environment, main } from '../support/waybill.ts';
import { held, outboundWorkspace } from './support.ts';

const QUEUE = { interface: 'out', purpose: 'file', to: 'outbox' };
const CHANGES = ['upload', 'uploadMany', 'write', 'publish', 'publishMany'];

/** An engine that stops at its nth chance: before or after a call that changes the endpoint. */
function stopping(engine, chance) {
  let [left, stop, wake] = [chance, undefined, undefined];
  const stopped = new Promise((resolve) => (stop = resolve));
  const woken = new Promise((resolve) => (wake = resolve));
  const pause = async () => left-- === 0 && (stop(true) ?? woken);
  const endpoint = async (name) => {
    const real = await engine.endpoint(name);
    const transport = { ...real.transport };
    for (const call of CHANGES) {
      transport[call] = async (...given) => {
        await pause();
        return real.transport[call](...given).finally(pause);
      };
    }
    return { ...real, transport };
  };
  const ended = drain({ ...engine, endpoint }, QUEUE).then(() => false);
  return { stopped: Promise.race([stopped, ended]), wake: () => wake() ?? ended };
}

/** Takes every file that is ready, and adds its text to `got`. */
function receive(folder, got, marked = false) {
  const names = readdirSync(folder);
  for (const name of names.filter((each) => each.endsWith('.txt') && (!marked || names.includes(`${each}.done`)))) {
    got.push(readFileSync(join(folder, name), 'utf8'));
    for (const each of [name, `${name}.done`]) rmSync(join(folder, each), { force: true });
  }
}

const cases = [
  ['duckdb', { keeps_temporary_files: true }, 'wakes', 'dd dd dd dd'],
  ['postgres', { keeps_temporary_files: true }, 'wakes', 'dd dd dd dd'],
  ['postgres', {}, 'wakes', 'dd dd dd uu'],
  ['postgres', { publish: 'marker' }, 'is dead', 'dd dd dd up dd dd dd du'],
  ['postgres', { publish: 'direct' }, 'is dead', 'up up du du'],
];

it.each(cases)(
  'on %s with %j, nothing goes twice when the first process %s',
  async (kind, settings, fate, expected) => {
    const space = await outboundWorkspace(kind, { url: 'outbox', ...settings });
    const outbox = join(space.directory, 'outbox');
    mkdirSync(outbox);
    const seen = [];
    await space.withOwnEngine(async (engine) => {
      for (let chance = 0; ; chance++) {
        const ids = await space.queue({ [`a${chance}.txt`]: 'A', [`b${chance}.txt`]: 'B' });
        const got = [];
        const take = () => receive(outbox, got, settings.publish === 'marker');
        const first = stopping(engine, chance);
        if (!(await first.stopped)) return;
        take();
        await drain(engine, QUEUE);
        take();
        if (fate === 'wakes') await first.wake();
        take();
        const statuses = (await space.rows(`select status from waybill.file where id >= ${ids[0]} order by id`)).flat();
        seen.push(statuses.map((status) => status[0]).join(''));
        // The operator asks the receiver, and answers truly.
        for (const [at, id] of ids.entries())
          if (statuses[at] === 'unknown')
            await space.run('resolve', { id, as: got.includes('AB'[at]) ? 'delivered' : 'pending' });
        await drain(engine, QUEUE);
        take();
        expect([chance, got, held(outbox)]).toEqual([chance, ['A', 'B'], {}]);
      }
    });
    expect(seen.join(' ')).toBe(expected);
  },
);

it('finishes half a file that it was writing in place, and takes a file that is still there as delivered', async () => {
  const space = await outboundWorkspace('postgres', { url: 'outbox', publish: 'direct' });
  const outbox = join(space.directory, 'outbox');
  await space.queue({ 'a.txt': 'whole', 'b.txt': 'B' });
  await space.withOwnEngine(async (engine) => {
    await stopping(engine, 0).stopped;
    space.write('outbox/a.txt', 'who');
    await stopping(engine, 3).stopped;
    await drain(engine, QUEUE);
  });
  expect([held(outbox), await space.statuses()]).toEqual([
    { 'a.txt': 'whole', 'b.txt': 'B' },
    ['delivered', 'delivered'],
  ]);
});

it('knows a draft that was linked and taken, though not yet unlinked, from those behind it', async () => {
  const space = await outboundWorkspace('postgres', { url: 'outbox' });
  const taken = space.write('outbox/b', 'stops the run here');
  await space.withOwnEngine(async (engine) => {
    const { transport } = await engine.endpoint('outbox');
    const drafts = await transport.uploadMany(
      ['a', 'b', 'c'].map((name) => ({ name, temporary: `${name}.tmp`, bytes: Buffer.from(name) })),
    );
    expect(await transport.publishMany(drafts)).toBe(1);
    rmSync(taken);
    linkSync(`${taken}.tmp`, taken);
    rmSync(taken);
    for (const [at, survives] of [false, false, true].entries())
      expect(await transport.survives(drafts[at])).toBe(survives);
  });
  expect(held(join(space.directory, 'outbox'))).toEqual({ a: 'a', 'c.tmp': 'c' });
});

it('delivers each of many files once and in order, from .TMP, through a SIGKILL while they are being published', async () => {
  const space = await outboundWorkspace('duckdb', {
    url: 'outbox',
    temporary: '{stem}.TMP',
    keeps_temporary_files: true,
  });
  const outbox = join(space.directory, 'outbox');
  mkdirSync(outbox);
  const texts = Array.from({ length: 600 }, (_, n) => String(n).padStart(3, '0'));
  await space.queue(Object.fromEntries(texts.map((text) => [`${text}.txt`, text])));
  await space.release();
  const child = spawn(process.execPath, [main, '-C', space.directory, 'run'], { env: environment() });
  const watcher = watch(outbox, (_, name) => name === '000.txt' && child.kill('SIGKILL'));
  await once(child, 'exit');
  watcher.close();
  const got = [];
  receive(outbox, got);
  expect(got.length).toBeGreaterThan(0);
  expect(readdirSync(outbox).filter((name) => !/^\d{3}\.TMP$|^\.waybill/.test(name))).toEqual([]);
  await space.run('run');
  receive(outbox, got);
  expect([got, held(outbox)]).toEqual([texts, {}]);
  expect(new Set(await space.statuses())).toEqual(new Set(['delivered']));
});
