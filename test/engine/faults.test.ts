// The built command, against real kills and real limits.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { environment, main, shell, waybill } from '../support/waybill.ts';
import { workspaceWith } from '../support/workspace.ts';
import { feed, items, lines } from './contracts.ts';

const ROWS = 50_000;
const rowsOf = (file) => `code,qty\n${Array.from({ length: ROWS }, (_, row) => `${file}-${row},${row}\n`).join('')}`;

function archivedCount(directory) {
  const archive = join(directory, '.waybill/archive');
  return existsSync(archive)
    ? readdirSync(archive, { recursive: true }).filter((name) => name.endsWith('.wba')).length
    : 0;
}

describe.each(stores)('a load on %s', (kind) => {
  it.each(['', 'key: [code]'])('that is killed and run again gives every row once (%s)', async (keys) => {
    const w = await workspaceWith(kind, feed(items, `load: [{ from: item, into: item, ${keys} }]`));
    const words = [
      '-C',
      w.directory,
      '--json',
      'load',
      'feed',
      ...[1, 2, 3, 4, 5, 6].map((n) => w.write(`${n}.csv`, rowsOf(n))),
    ];
    // A file is archived while the one before it loads, so each kill lands inside a load.
    for (const archived of [2, 4]) {
      const child = spawn(process.execPath, [main, ...words], { env: environment(w.environment), stdio: 'ignore' });
      const exited = once(child, 'exit');
      while (child.exitCode === null && archivedCount(w.directory) < archived) await sleep(2);
      child.kill('SIGKILL');
      expect(await exited).toEqual([null, 'SIGKILL']);
    }
    const { status, json } = waybill(words, { env: w.environment });
    expect([status, json().files[0].status, json().files[5].status]).toEqual([0, 'duplicate', 'accepted']);
    expect(await w.rows('select count(*) as every, count(distinct code) as different from item')).toEqual([
      [6 * ROWS, 6 * ROWS],
    ]);
    expect((await w.statuses()).filter((each) => each === 'accepted')).toHaveLength(6);
  });

  it('says in a line what is wrong with a missing file, an empty one, or an archive that cannot grow', async () => {
    const w = await workspaceWith(kind, feed(items, 'load: [{ from: item, into: item }]'));
    const options = { cwd: w.directory, env: w.environment };
    w.write('good.csv', lines('code', 'a'));
    const missing = waybill(['load', 'feed', 'good.csv', 'gone.csv'], options);
    expect(missing.stderr).toMatch(/^error: .*gone\.csv.*\n$/);
    expect(await w.statuses()).toEqual([]);

    await w.release();
    w.write('empty.csv', '');
    const empty = waybill(['--json', 'load', 'feed', 'empty.csv'], options);
    expect([empty.status, empty.json().files[0].findings.length]).toEqual([1, 1]);

    // A limit on the size of files fails a write as a full disk does, so long as the store is still below it.
    w.write(
      'large.csv',
      `code\n${randomBytes(9 << 20)
        .toString('hex')
        .replace(/.{1,200}/g, '$&\n')}`,
    );
    const full = shell(`trap '' XFSZ; ulimit -f 8000; waybill load feed large.csv`, options);
    expect([full.status, full.stderr]).toEqual([3, expect.stringMatching(/^error: .*\n$/)]);
    expect(await w.rows('select count(*) from item')).toEqual([[0]]);
    await w.release();
    expect(waybill(['load', 'feed', 'large.csv'], options).status).toBe(0);
  });
});
