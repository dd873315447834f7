import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { quickStores } from '../support/stores.ts';
import { environment, folderWith, main, shell, waybill } from '../support/waybill.ts';
import { example, transactions } from './files.ts';
import { generated, horizonWorkspace, statuses, TOTALS } from './workspace.ts';

const NAME = 'W_093001.TPB';

function expectShortAndPlain({ stdout, stderr }) {
  expect((stdout + stderr).length).toBeLessThan(1200);
  expect(stdout + stderr).not.toMatch(/^\s+at |node:|(?!\n)\p{Cc}/mu);
}

const fileOf = (contents) => join(folderWith({ [NAME]: contents }), NAME);
const noise = Buffer.concat(Array.from({ length: 2000 }, (_, n) => createHash('sha256').update(String(n)).digest()));

describe.each(['check', ...quickStores])('by %s', (way) => {
  async function judge(path) {
    const run = way === 'check' ? (...words) => waybill(['-C', example, ...words]) : (await horizonWorkspace(way)).run;
    const words = [way === 'check' ? 'check' : 'load', 'horizon-mi', path];
    const result = run(...words);
    expectShortAndPlain(result);
    return result;
  }

  test.each([
    ['a binary file', () => noise, 'binary-file'],
    ['an empty file', () => '', 'empty-file'],
    ['a line of 40 MB', () => `${transactions.named('W_093001').lines[0]}\n${'OTX'.padEnd(40e6, '7')}`, 'too-long'],
  ])('%s is rejected in a few lines', async (_, contents, code) => {
    const { status, stdout } = await judge(fileOf(contents()));
    expect(status).toBe(1);
    expect(stdout).toContain(`error[${code}]`);
  });

  test('a missing file and a folder are wrong usage', async () => {
    expect(await judge('absent.TPB')).toMatchObject({
      status: 2,
      stderr: 'error: absent.TPB: no such file or folder\n',
    });
    expect(await judge('samples')).toMatchObject({ status: 2, stderr: expect.stringContaining('samples is a folder') });
  });
});

test('a line of 1 GB is refused under a heap of 64 MB', () => {
  // The rest is a hole, which takes no disk.
  const path = fileOf('TFH'.padEnd(4e6, '7'));
  truncateSync(path, 1e9);
  const result = waybill(['-C', example, 'check', 'horizon-mi', path], {
    env: { NODE_OPTIONS: '--max-old-space-size=64' },
  });
  expectShortAndPlain(result);
  expect([result.status, result.stdout]).toEqual([1, expect.stringContaining('error[too-long]')]);
});

function archivedCount(workspace) {
  const archive = join(workspace, '.waybill', 'archive');
  return existsSync(archive)
    ? readdirSync(archive, { recursive: true }).filter((path) => /[\da-f]{60}/.test(path)).length
    : 0;
}

/** Runs `load` where .waybill/ has only this much room, and keeps what it leaves there. */
function loadOnSmallDisk({ cwd, env }, kibibytes, paths) {
  const load = `"${process.execPath}" "${main}" load horizon-mi ${paths.join(' ')}`;
  const mount = `mount -t tmpfs -o size=${kibibytes}k tmpfs .waybill`;
  // The mount is private to the command. Where the system allows none, a limit on each file's size stands in.
  if (shell(`mkdir .waybill && unshare -rm ${mount}`, { cwd }).status !== 0)
    return shell(`ulimit -f ${kibibytes}; ${load}`, { cwd, env });
  const keep = 'status=$?; cp -a .waybill left; exit $status';
  return shell(`unshare -rm sh -c '${mount}; ${load}; ${keep}'; status=$?; mv -T left .waybill; exit $status`, {
    cwd,
    env,
  });
}

describe.each(quickStores)('on %s', (kind) => {
  test('a load that is killed again and again, and then run once more, leaves every row once', async () => {
    const { cwd, env, run, select } = await horizonWorkspace(kind);
    const day = generated({ records: 200_000, files: 'transactions' });
    const words = ['load', 'horizon-mi', ...day.paths];
    // The archive shows how far a load has come, without a connection to a store that it holds.
    for (const archived of [1, 20, 45]) {
      const child = spawn(process.execPath, [main, ...words], { cwd, env: environment(env), stdio: 'ignore' });
      const exited = once(child, 'exit');
      while (child.exitCode === null && archivedCount(cwd) < archived) await sleep(2);
      child.kill('SIGKILL');
      const [, signal] = await exited;
      if (archived === 1) expect(signal).toBe('SIGKILL');
      expect(select('select _file_id from mi_transaction group by 1 having count(*) <> 3125')).toEqual([]);
    }
    expect(run(...words).status).toBe(0);
    expect(select(TOTALS)).toEqual([{ count: 200_000, amount: day.amount }]);
    expect(statuses(run('files', '--json').json()).filter((status) => status !== 'duplicate')).toEqual(
      Array(64).fill('accepted'),
    );
  });

  test.each([64, 2000])(
    'a disk that fills at %d KiB is a fault outside, and the same command then finishes',
    async (kibibytes) => {
      const workspace = await horizonWorkspace(kind);
      const day = generated({ records: 150_000, files: 'single' });
      const full = loadOnSmallDisk(workspace, kibibytes, day.paths);
      expectShortAndPlain(full);
      expect([full.status, full.stderr]).toEqual([3, expect.stringMatching(/disk|space|too large/i)]);
      expect(workspace.run('load', 'horizon-mi', ...day.paths)).toMatchObject({ status: 0, stderr: '' });
      expect(workspace.select(TOTALS)).toEqual([{ count: 150_000, amount: day.amount }]);
    },
  );
});
