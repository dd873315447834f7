import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commands } from '../../src/cli/commands.ts';
import { Context } from '../../src/operations/context.ts';
import { perform } from '../../src/operations/operation.ts';
import { folderWith, waybill } from '../support/waybill.ts';

// A Monday, before last night's deadline: POLFS's last day is Saturday, and the late files are Saturday's too.
const NOW = '2027-03-01T01:30:00Z';

/** Runs commands on one of the demo's workspaces, ten minutes after it ended. */
async function visit(directory, use) {
  const caller = { directory, now: '2027-03-01T01:40:00Z', environment: {}, actor: 'visitor', role: 'admin' };
  const context = new Context({ ...caller, progress() {}, notice() {} });
  const run = async (name, input = {}) => perform((await commands[name]()).operation, input, context);
  try {
    await use(run);
    expect(await run('run')).toMatchObject({ faults: [] });
    const { interfaces, alerts } = await run('status');
    expect(alerts).toEqual([]);
    expect(interfaces.filter(({ state }) => !['done', 'nothing-expected'].includes(state))).toEqual([]);
  } finally {
    await context.close();
  }
}

test('the demo leaves a week of every example, with three faults that can be put right', async () => {
  const home = folderWith();
  const env = { WAYBILL_STORE: join(home, 'real.duckdb'), POLFS_URL: join(home, 'a'), HORIZON_URL: join(home, 'b') };
  const result = waybill(['demo', 'week', '--exit', '--json', '--now', NOW], { cwd: home, env, timeout: 600_000 });
  expect(result.status, result.stderr).toBe(0);
  expect(readdirSync(home)).toEqual(['week']);
  const { directory, workspaces, exercises, link } = result.json();
  expect([link, exercises.map(({ title }) => title)]).toEqual([null, ['A late file', 'A rejected file', 'A re-send']]);
  const alerts = workspaces.map(({ name, status }) => [name, status.alerts.map(({ kind }) => kind).sort()]);
  expect(Object.fromEntries(alerts)).toEqual({
    'horizon-mi': ['missing'],
    'polfs-sapads': ['missing', 'refused', 'rejected'],
    'purchase-orders': ['held'],
    bankbi: [],
    'epod-ttm': [],
  });
  expect(workspaces.map(({ status }) => Date.parse(status.now))).toEqual(Array(5).fill(Date.parse(NOW)));

  await visit(join(directory, 'horizon-mi'), async (run) => {
    const [{ days }] = (await run('days', { interface: 'horizon-mi', from: '2027-02-22', to: '2027-02-28' }))
      .interfaces;
    expect(days.map(({ arrived }) => arrived)).toEqual([7, 7, 7, 7, 7, 5, 0]);
    await run('resume', { interface: 'horizon-gate' });
  });
  await visit(join(directory, 'polfs-sapads'), async (run) => {
    const { files } = await run('files', { interface: 'polfs-payments' });
    expect(files.map(({ status }) => status).sort()).toEqual([...Array(5).fill('acknowledged'), 'refused']);
    const [rejected] = (await run('files', { status: 'rejected' })).files;
    await run('table', { table: 'branch', change: 'add', values: ['fad=001204'] });
    await run('replay', { id: rejected.id });
  });
  await visit(join(directory, 'purchase-orders'), async (run) => {
    const [{ days }] = (await run('days')).interfaces;
    expect(days.flatMap(({ unusual }) => unusual ?? [])).toEqual(['large']);
    const [held] = (await run('files', { status: 'held' })).files;
    await run('backout', { id: held.id - 1 });
    expect((await run('replay', { id: held.id })).files).toMatchObject([{ status: 'accepted' }]);
  });
}, 660_000);

test('the demo overwrites nothing', () => {
  const home = folderWith({ 'mine/notes.txt': 'mine' });
  const result = waybill(['demo', 'mine', '--exit'], { cwd: home });
  expect([result.status, result.stderr]).toEqual([2, expect.stringContaining('mine is not empty')]);
  expect(readdirSync(join(home, 'mine'))).toEqual(['notes.txt']);
});
