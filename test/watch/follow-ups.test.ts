import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, test } from 'vitest';
import { feed } from '../engine/contracts.ts';
import { stores } from '../support/stores.ts';
import { root } from '../support/waybill.ts';
import { workspaceWith } from '../support/workspace.ts';
import { daily, layout, open, REPLACING, startHttp } from './support.ts';

const [documented] = /^# load.sh[^`]*/m.exec(readFileSync(join(root, 'docs', 'receiving.md'), 'utf8'));

const shown = async (w, id) =>
  (await w.run('show', { id })).follow_ups.map(({ name, event, status }) => `${name} ${event} ${status}`);

describe.each(stores)('on %s', (kind) => {
  test('files, days and weeks start their follow-ups once each, and history starts none', async () => {
    const http = await startHttp();
    const contract = `${REPLACING}first: 2027-03-01\nexpect: { days: mon-wed, by: next day 08:00, week_ends: wed }\n`;
    const w = await workspaceWith(kind, {
      ...feed(layout, contract, 'create table log (name text, day date, id bigint check (id <> 4))'),
      'waybill.yaml': `channels: { next: { webhook: '${http.url}' } }`,
    });
    const now = '2027-03-01T12:00';
    const load = (name, ...file) => w.loadOne('feed', name, daily(...file), { now });
    await load('old', '2027-03-01');
    w.write(
      'interfaces/feed.yaml',
      `layout: feed\n${contract}then:
  log: { sql: ["insert into log values ('first', null, 0)", 'insert into log values (:file_name, :business_date, :file_id)'] }
  day: { on: day, to: next }
  week: { on: week, once: true, to: next }`,
    );
    const logged = () => w.rows('select * from log where id > 0 order by id');
    const heard = () => http.requests.splice(0).map(({ body }) => `${body.event} ${body.business_date}`);

    await load("it's", '2027-03-03');
    await load("it's", '2027-03-03');
    expect(await shown(w, 2)).toEqual(['log accepted pending', 'day day pending']);
    await w.run('run', { now, dryRun: true });
    await Promise.all([w.run('run', { now }), w.run('run', { now })]);
    expect([await logged(), heard()]).toEqual([[["it's", '2027-03-03', 2]], ['day 2027-03-03']]);

    await load('refused by the log', '2027-03-02');
    await w.run('run', { now });
    expect(heard()).toEqual(['day 2027-03-02', 'week 2027-03-03']);
    await load('again', '2027-03-02', 2);
    await w.run('run', { now });
    expect([heard(), await open(w), await shown(w, 5)]).toEqual([
      ['day 2027-03-02'],
      ['failed 2027-03-02'],
      ['log accepted pending', 'day day done'],
    ]);
    expect(await w.rows('select count(*) from log')).toEqual([[2]]);

    await w.run('resolve', { id: (await w.run('alerts')).alerts[0].id, as: 'ignored' });
    const withdrawn = await load('withdrawn', '2027-03-08');
    await w.run('backout', { id: withdrawn.id, now });
    await w.run('run', { now });
    expect([(await logged()).map(([name]) => name), heard(), await open(w)]).toEqual([["it's", 'again'], [], []]);
    expect((await w.run('show', { id: 4 })).follow_ups[0]).toMatchObject({ attempts: 2, error: 'given up by tester' });
    expect(await shown(w, withdrawn.id)).toEqual(['log accepted skipped', 'day day skipped']);
    await w.run('replay', { id: withdrawn.id, now });
    await w.run('run', { now });
    expect([(await logged()).at(-1)[0], heard()]).toEqual(['withdrawn', ['day 2027-03-08']]);

    await load('last', '2027-03-09');
    w.write('interfaces/feed.yaml', `layout: feed\n${contract}`);
    await w.run('run', { now });
    expect(await shown(w, withdrawn.id + 1)).toEqual(['log accepted skipped', 'day day skipped']);
  });
});

test("another database's loader gets each file's rows as they were sent, and a repeat does no harm", async () => {
  const w = await workspaceWith('duckdb', {
    ...feed(
      layout,
      `${REPLACING}then:
  sqlite: { on: [accepted, superseded], to: sqlite, rows: csv }
  lake: { to: lake, rows: parquet }`,
    ),
    'load.sh': `set -e
${documented}
[ -e tried ] || { touch tried; cat "$WAYBILL_ROWS/detail.csv"; exit 1; }`,
    'waybill.yaml': `channels:
  sqlite: { command: [sh, load.sh] }
  lake: { command: [cp, '{rows}/detail.parquet', '{file_id}.parquet'] }`,
  });
  const sqlite = (sql) => execFileSync('sqlite3', ['other.db', sql], { cwd: w.directory }).toString();
  sqlite('create table stock (_file_id integer, _line integer, code text, qty integer, card text)');
  await w.loadOne('feed', 'a', daily('2027-03-01', 1, ['=1+1,-5,41111111', '"B,""é""",7,']));
  await w.loadOne('feed', 'rejected', daily('2027-03-02', 1, ['A,1,', 'B,x,']));
  await w.run('run');
  expect((await w.run('alerts', { kind: 'failed' })).alerts.map(({ message }) => message)).toEqual([
    'The follow-up sqlite failed for file 1, a, and will be tried again: sh exited with 1',
  ]);
  await w.run('run');
  expect(sqlite('select * from stock')).toBe('1|2|=1+1|-5|41111111\n1|3|B,"é"|7|\n');
  expect(await open(w, { kind: 'failed' })).toEqual([]);

  await w.loadOne('feed', 'b', daily('2027-03-01', 2, ['C,1,']));
  await w.run('run');
  expect(sqlite('select * from stock')).toBe('3|2|C|1|\n');
  const lake = await (await DuckDBInstance.create()).connect();
  const rows = await lake.runAndReadAll(`select _file_id, code from '${join(w.directory, '*.parquet')}' order by all`);
  expect(rows.getRows()).toEqual([
    [1n, '=1+1'],
    [1n, 'B,"é"'],
    [3n, 'C'],
  ]);
});
