// Stores that earlier versions made. scripts/keep-store.mjs adds this version's.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { root } from '../support/waybill.ts';
import { bareWorkspace } from '../support/workspace.ts';
import { namesIn } from './support.ts';

const folder = join(import.meta.dirname, 'kept');
const stock = 'select code, qty from stock order by code';

async function unpacked(name, kind) {
  const w = await bareWorkspace(kind);
  execFileSync('tar', ['-xzf', join(folder, name), '-C', w.directory, '--no-same-owner']);
  return w;
}

it('has a store of each kind from this version', () => {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  expect(namesIn(folder)).toEqual(expect.arrayContaining(stores.map((kind) => `${version}-${kind}.tar.gz`)));
});

it.each(namesIn(folder))('opens %s, repairs in it, and restores its backup', async (name) => {
  const w = await unpacked(
    name,
    stores.find((kind) => name.includes(kind)),
  );
  if (w.environment.WAYBILL_STORE) {
    const client = new pg.Client(w.environment.WAYBILL_STORE);
    await client.connect();
    await client.query(readFileSync(join(w.directory, 'dump.sql'), 'utf8')).finally(() => client.end());
  }
  const sound = { files: 4, contents: 4, compared: 12, differences: [] };
  expect(await w.run('verify')).toMatchObject(sound);
  expect(await w.statuses()).toEqual(['accepted', 'partial', 'backed-out', 'delivered']);
  await w.run('backout', { id: 2 });
  await w.run('replay', { id: 3 });
  expect((await w.rows(stock)).join(' ')).toBe('a,1 b,2 e,5 z,26');
  expect(await w.loadOne('items', '1.csv', 'code,qty\na,1\nb,2\n')).toMatchObject({ id: 5, status: 'duplicate' });
  expect((await w.run('run')).faults).toEqual([]);
  expect((await w.run('verify')).differences).toEqual([]);

  const restored = await unpacked(name, 'postgres');
  await restored.run('restore', { backup: join(restored.directory, 'backups') });
  expect(await restored.run('verify')).toMatchObject(sound);
});
