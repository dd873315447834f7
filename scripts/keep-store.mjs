// Makes test/keep/kept/VERSION-STORE.tar.gz for each store: a used workspace with its store, its archive and a backup.
// Run it after `npm run build`. Those of a version that has been released are never made again.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { startPostgres } from '../bench/postgres.mjs';
import { root, run, waybill } from '../bench/processes.mjs';

const contracts = {
  'waybill.yaml': 'time_zone: UTC\nendpoints: { outbox: out }\n',
  'schema/001.sql': 'create table stock (code text primary key, qty bigint, sent boolean not null default false);\n',
  'layouts/item.yaml':
    'format: delimited\nname: "{sequence:0}.csv"\nrecords:\n  item: [{ name: code }, { name: qty, type: integer }]\n',
  'interfaces/items.yaml': `layout: item
reject: item
load:
  - { from: item, into: item_log }
  - { from: item, into: item, replace: [code] }
  - { from: item, into: stock, key: [code] }
`,
  'interfaces/stock.yaml': `send:
  { to: outbox, layout: item, from: stock, where: not sent and code = 'z', then: [{ set: { sent: 'true' } }] }
`,
  'inbox/1.csv': 'code,qty\na,1\nb,2\n',
  'inbox/2.csv': 'code,qty\nb,3\nc,4\nd,many\n',
  'inbox/3.csv': 'code,qty\ne,5\n',
};

const commands = [
  ...['1', '2', '3'].map((name) => ['load', 'items', `inbox/${name}.csv`]),
  ['backout', '3'],
  ['sql', '--write', `insert into stock (code, qty) values ('z', 26)`],
  ['run'],
  ['backup', 'backups'],
];

const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const server = startPostgres();

for (const [store, url] of Object.entries({ duckdb: '', postgres: server.url('postgres') })) {
  const cwd = mkdtempSync(join(tmpdir(), 'waybill-kept-'));
  for (const [path, text] of Object.entries(contracts)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const env = { ...process.env, WAYBILL_STORE: url };
  // The second file is partial.
  for (const words of commands)
    run(waybill('--now', '2027-01-04T09:00:00Z', ...words), {
      cwd,
      env,
      statuses: words.includes('inbox/2.csv') ? [1] : [0],
    });
  if (url) {
    const dump = run([server.program('pg_dump'), '--inserts', '--no-owner', '--no-privileges', url]);
    // Without psql's own commands, any client can run it.
    writeFileSync(join(cwd, 'dump.sql'), dump.replace(/^\\(un)?restrict .*$/gm, ''));
  }
  const path = join(root, 'test', 'keep', 'kept', `${version}-${store}.tar.gz`);
  run(['tar', '-czf', path, '-C', cwd, '.']);
  rmSync(cwd, { recursive: true });
  console.log(`Wrote ${path}`);
}
