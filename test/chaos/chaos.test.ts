import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { notes } from '../service/notes.ts';
import { eventually } from '../support/service.ts';
import { environment, folderWith, main } from '../support/waybill.ts';
import { mountDisks } from './disk.ts';
import { Life } from './life.ts';

const run = async (program, ...words) => (await promisify(execFile)(program, words, { env: environment() })).stdout;

/** Gives the report, whatever the exit status. */
const chaos = (words) =>
  run(process.execPath, join(import.meta.dirname, 'start.mjs'), ...words.split(' ')).catch(
    ({ stdout, stderr }) => `${stdout}${stderr}\nIt failed.`,
  );

test.concurrent.for([
  ['duckdb', 'folder'],
  ['postgres', 'ftps'],
])(
  'no promise is broken by kills and other faults, on %s and %s',
  { timeout: 600_000 },
  async ([store, transport], { expect }) => {
    const report = await chaos(`--seed 2 --kills 5 --store ${store} --transport ${transport}`);
    console.log(report);
    expect(report).toMatch(/ 5 {2}in all\n[\s\S]* [1-9]\d* {2}files delivered\n[\s\S]*No promise was broken\.\n$/);
  },
);

test('the checker fails when rows commit apart from their entry in the ledger', { timeout: 600_000 }, async () => {
  expect(await chaos('--without one-transaction --kills 1')).toMatch(
    /doubled: \d+ in po_sent_order[\s\S]*"doubled"\.\n$/,
  );
});

test('a service whose DuckDB fails at a checkpoint on a full disk goes on once there is room', async ({ skip }) => {
  const directory = folderWith({ ...notes(), 'a/1.csv': 'text\none\n' });
  const state = join(directory, '.waybill');
  const disks = await mountDisks([state]);
  onTestFinished(disks.close);
  if (!disks.canFill) console.warn('NOT TRIED: a full disk, since no tmpfs could be mounted');
  skip(!disks.canFill);
  const program = [main, '-C', directory, '--json'];
  const sql = (...words) => run(...disks.enter, process.execPath, ...program, 'sql', ...words);
  const service = new Life(disks.enter, program, ['serve', '--port', '0'], null, () => {});
  onTestFinished(() => service.end());
  const says = (words) => eventually(() => expect(service.said).toContain(words));
  await says('1.csv is accepted');
  await sql('--write', "set global checkpoint_threshold = '1KB'");

  // There is room for the archive and the log, but not for one of the store's blocks.
  const free = disks.fill(state, 65_536);
  writeFileSync(join(directory, 'a/2.csv'), 'text\ntwo\n');
  await says('Opening the store again');
  free();
  writeFileSync(join(directory, 'a/3.csv'), 'text\nthree\n');
  await says('3.csv is accepted');
  expect((await sql('select text from note order by text')).match(/one|two|three/g)).toEqual(['one', 'three', 'two']);
  expect(await service.end('SIGTERM')).toBe(0);
});
