import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { empty, held } from '../deliver/support.ts';
import { startService } from '../support/service.ts';
import { freshFolder, stores } from '../support/stores.ts';
import { waybill } from '../support/waybill.ts';
import { bareWorkspace, workspaceWith } from '../support/workspace.ts';
import { csv, differences, everyRow, everyWay, namesIn } from './support.ts';

const files = {
  ...everyWay(),
  'schema/002.sql': `create view total as select count(*) as n from plain;
    create table seeded (a integer primary key); insert into seeded values (1), (2)`,
  'schema/003.duckdb.sql': `create sequence ticket_number; create table ticket (id bigint default nextval('ticket_number'), what text)`,
  'schema/003.postgres.sql': 'create table ticket (id bigint generated always as identity, what text)',
};

/** What the user's application has made for itself, with no migration. */
const application = (kind) => [
  'create schema app',
  'create sequence app.number start 10 increment 5',
  `create table app.tree (id bigint primary key default nextval('app.number'), parent bigint references app.tree (id),
     state text not null default 'new' check (state in ('new', 'old')), "Odd ""name" text unique)`,
  'insert into app.tree (parent) values (null)',
  `insert into app.tree (parent, "Odd ""name") values (10, 'a''b')`,
  `create table kinds (t text, n numeric(38, 10), f double precision, r real, b bytea, z timestamptz, d date, i interval,
     u uuid, j json, l integer[], flag boolean, twice numeric(38, 10) generated always as (n + n) ${kind === 'postgres' ? 'stored' : ''})`,
  `insert into kinds (t, n, f, r, b, z, d, i, u, j, l, flag) values ('line' || chr(10) || '\\ "é" 😀', '1234567890123456789012345678.0123456789',
     '0.30000000000000004', '0.1', cast('\\x00' as bytea) || cast('\\xff' as bytea), '2027-03-01 10:00:00.000001+02', 'infinity', '1 month 2 days 3 seconds',
     '123e4567-e89b-12d3-a456-426614174000', '{"a": [1.10]}', array[1, null], true), ('', null, 'NaN', null, null, null, null, null, null, null, null, null)`,
  'create view app.roots as select count(*) as n from app.tree where parent is null',
  `comment on column app.tree.state is 'It''s public.knowledge'`,
  `insert into ticket (what) values ('first')`,
  'delete from seeded where a = 1',
];

const KINDS =
  'select t, n, f, cast(r as double precision) as r, b, z, cast(d as text) as d, extract(day from i) as days, u, j, l[1] as l1, l[2] as l2, flag, twice from kinds order by t';

describe.each(stores)('a backup of %s', (from) => {
  it('comes back whole in either store, which then goes on as the first would have', async () => {
    const w = await workspaceWith(from, files);
    await w.loadOne('feed', '1.csv', csv('a,one,1', 'b,two,2'));
    const first = await everyRow(w);
    await w.loadOne('feed', '2.csv', csv('b,later,3', 'c d,three,4'));
    await w.loadOne('feed', '3.csv', csv('e,edited,5'));
    await w.query(`update own_keyed set name = 'by the application' where code = 'e'`);
    for (const sql of application(from)) await w.query(sql);
    const folder = freshFolder();
    expect(await w.run('backup', { folder })).toMatchObject({ archive: { copied: 3 }, problems: [] });
    const [rows, kinds] = [await everyRow(w), await w.rows(KINDS)];
    expect(kinds[1].slice(0, 5)).toEqual([
      'line\n\\ "é" 😀',
      '1234567890123456789012345678.0123456789',
      0.30000000000000004,
      Math.fround(0.1),
      '\\x00ff',
    ]);

    for (const into of stores) {
      const r = await bareWorkspace(into, files);
      expect(await r.run('restore', { backup: folder })).toMatchObject({ outcome: 'well', left_out: [], paused: [] });
      expect(await everyRow(r)).toEqual(rows);
      // DuckDB has no type for one of PostgreSQL's arrays.
      if (from === 'postgres' && into === 'duckdb')
        expect(await r.rows('select l from kinds where flag')).toEqual([['{1,NULL}']]);
      else expect(await r.rows(KINDS)).toEqual(kinds);
      expect(await r.rows('select (select n from total), (select n from app.roots) as roots, a from seeded')).toEqual([
        [5, 1, 2],
      ]);
      expect(await r.rows('insert into app.tree (parent) values (15) returning id, state')).toEqual([[20, 'new']]);
      expect(await r.rows(`insert into ticket (what) values ('second') returning id`)).toEqual([[2]]);
      for (const broken of ['(parent) values (99)', `(state) values ('x')`, `("Odd ""name") values ('a''b')`])
        await expect(r.query(`insert into app.tree ${broken}`)).rejects.toMatchObject({ kind: 'refused' });
      expect(await r.rows(`select description from pg_description where description like 'It%knowledge'`)).toEqual([
        ["It's public.knowledge"],
      ]);

      expect(await differences(r)).toEqual(['edit table 3']);
      await expect(r.run('backout', { id: 3 })).rejects.toThrow('have been changed');
      expect((await r.run('trace', { table: 'own_keyed', where: ['code=c d'] })).rows[0].file).toBe(2);
      await r.run('backout', { id: 2 });
      expect((await everyRow(r)).own_sets).toEqual([...first.own_sets, 'e,edited,5,']);
      await r.run('replay', { id: 2 });
      expect(await everyRow(r)).toEqual(rows);
      expect(await r.loadOne('feed', '1.csv', csv('a,one,1', 'b,two,2'))).toMatchObject({ id: 4, status: 'duplicate' });
      await r.query(`update sets set name = 'edited' where code = 'a'`);
      expect(await differences(r)).toEqual(['edit table 1', 'edit table 3']);
      await expect(r.run('restore', { backup: folder })).rejects.toThrow('is not empty');
    }
  });
});

it("keeps PostgreSQL's own kinds of object, and names those that DuckDB cannot make", async () => {
  const w = await workspaceWith('postgres');
  await w.run('sql', {
    write: true,
    query: `create type mood as enum ('good', 'bad'); create domain small as integer check (value < 10);
      create table log (id serial, m mood default 'good', s small, v varchar(3), n numeric, at date) partition by range (at);
      create table log_all partition of log for values from (minvalue) to (maxvalue); create index on log (at) where s > 1;
      create function bump() returns trigger language plpgsql as $$ begin new.s := new.s + 1; return new; end $$;
      create trigger bumping before insert on log for each row execute function bump();
      insert into log (s, v, n, at) values (1, 'abc', 1.23456, '2027-01-01');
      create view inner_view as select 1 as n; create materialized view counted as select count(*) as n from log;
      create or replace view inner_view as select cast(n as integer) as n from counted;
      create table parent (n integer); create table heir () inherits (parent); insert into heir values (7);
      create rule kept as on insert to heir do instead nothing;
      alter table heir enable row level security, force row level security; create policy small on heir using (n < 5)`,
  });
  const backup = freshFolder();
  await w.run('backup', { folder: backup });
  const same = await workspaceWith('postgres');
  await same.run('restore', { backup });
  await same.query(`insert into log (s, at) values (5, '2027-01-02')`);
  expect(await same.rows('select id, m, s, l.n, i.n as counted from log_all l, inner_view i order by id')).toEqual([
    [1, 'good', 2, '1.23456', 1],
    [2, 'good', 6, null, 1],
  ]);
  await same.query('insert into heir values (8)');
  expect(
    await same.rows(
      'select n, qual, relforcerowsecurity from parent, pg_policies, pg_class where relname = tablename and relrowsecurity',
    ),
  ).toEqual([[7, '(n < 5)', true]]);
  const other = await workspaceWith('duckdb');
  await expect(other.run('restore', { backup })).rejects.toThrow(/function public|function main.bump/);
  const { left_out } = await other.run('restore', { backup, skipUnfit: true });
  expect(left_out.map(({ what }) => what)).toContain('trigger main.log.bumping');
  expect(await other.rows('select id, m, s, v, n from log')).toEqual([[1, 'good', 2, 'abc', '1.23456']]);
});

it('backs up beside a service, refuses damage, and sends nothing twice after a restore', async () => {
  const contracts = {
    'waybill.yaml': 'endpoints: { outbox: out }',
    'schema/001.sql': 'create table note (ref text primary key, sent boolean)',
    'layouts/note.yaml':
      'format: delimited\nheader: false\nname: "{sequence:0}.txt"\nrecords:\n  line:\n    - { name: ref }\n',
    'interfaces/out.yaml':
      'send: { to: outbox, layout: note, from: note, where: not sent, then: [{ set: { sent: "true" } }] }',
  };
  const w = await workspaceWith('duckdb', contracts);
  const [out, backup] = [join(w.directory, 'out'), freshFolder()];
  const send = async (ref) => {
    await w.query(`insert into note values ('${ref}', false)`);
    await w.run('run');
  };
  await send('a');
  w.write('out/2.txt', 'in the way');
  await send('b');
  w.write('out/3.txt', 'in the way');
  await send('c');
  await w.run('pause', { interface: 'out' });
  await w.query(`insert into note values ('d', false)`);
  await w.release();
  const service = await startService(w.directory);
  const { path } = waybill(['-C', w.directory, '--json', 'backup', backup]).json();
  expect(await service.stop()).toBe(0);
  await w.run('resume', { interface: 'out' });
  empty(out);
  await w.run('run');
  expect(Object.keys(held(out))).toEqual(['2.txt', '3.txt', '4.txt']);
  empty(out);

  const elsewhere = await workspaceWith('postgres', contracts);
  const table = namesIn(path).find((name) => name.includes('main.note'));
  const content = join('..', 'archive', namesIn(backup, 'archive')[0]);
  for (const name of [table, 'manifest.json', join(content, namesIn(path, content)[0])]) {
    const sound = readFileSync(join(path, name));
    writeFileSync(
      join(path, name),
      sound.map((byte, at) => (at === 20 ? byte ^ 1 : byte)),
    );
    await expect(elsewhere.run('restore', { backup })).rejects.toThrow('The backup is damaged');
    writeFileSync(join(path, name), sound);
  }
  // With the disk lost, nothing shows what went since, so every pending file is in doubt.
  expect(await elsewhere.run('restore', { backup })).toMatchObject({
    witnessed: false,
    sent_since: [],
    doubted: [2, 3],
    paused: ['out'],
  });

  await w.release();
  rmSync(join(w.directory, '.waybill/store.duckdb'));
  const restored = await w.run('restore', { backup: path });
  expect(restored.sent_since.map(({ name, known }) => [name, known])).toEqual([
    ['2.txt', true],
    ['3.txt', true],
    ['4.txt', false],
  ]);
  expect(held(restored.copies)['4-4.txt']).toMatch(/^d\r?\n$/);
  await w.run('resume', { interface: 'out' });
  await w.run('run');
  const states = async () => (await w.run('files')).files.map(({ id, status }) => `${id} ${status}`);
  expect(await states()).toEqual(['1 delivered', '2 unknown', '3 unknown', '5 unknown']);
  for (const id of [2, 3, 5]) await w.run('resolve', { id, as: 'delivered' });
  await send('e');
  expect([Object.keys(held(out)), await differences(w)]).toEqual([['5.txt'], []]);
});
