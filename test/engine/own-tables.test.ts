import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { marks, workspaceWith } from '../support/workspace.ts';
import { feed, items, lines } from './contracts.ts';

const schema = `
create table maker (id text primary key); insert into maker values ('x');
create sequence stock_id;
create table stock (
  id integer primary key default nextval('stock_id'),
  "Code" text not null unique,
  maker text references maker (id),
  amount smallint not null check (amount >= 0),
  state text not null default 'new'
);
insert into stock ("Code", amount) values ('taken', 1)`;
const into = (keys = '', more = '') =>
  `${more}\nload: [{ from: item, into: stock, omit: version, set: { maker: name, amount: qty }, ${keys} }]`;
const good = ['a,x,1', 'b,,2', 'c,x,3', 'd,x,4', 'e,x,5'];
const withSeventh = (row) => lines('code,name,qty', ...good, row, 'z,x,1');

describe.each(stores)("another application's table on %s", (kind) => {
  it('is loaded under its own names and defaults, backed out, and never altered', async () => {
    const w = await workspaceWith(kind, feed(items, into(), schema));
    await w.loadOne('feed', 'a.csv', lines('code,name,qty', 'a,x,1'));
    expect(await w.query(`select * from stock where "Code" = 'a'`)).toEqual([
      { id: 2, Code: 'a', maker: 'x', amount: 1, state: 'new' },
    ]);
    await w.query(`update stock set state = 'shipped' where "Code" = 'a'`);
    await expect(w.run('backout', { id: 1 })).rejects.toThrow(/have been changed/);
    await w.query(`update stock set state = 'new'`);
    await w.run('backout', { id: 1 });
    expect(await w.rows('select "Code" from stock')).toEqual([['taken']]);
  });

  it.each(['', 'key: [code]', 'replace: [maker]'])('has its rows traced to their file and line (%s)', async (keys) => {
    const w = await workspaceWith(kind, feed(items, into(keys), schema));
    const origins = async (...where) =>
      (await w.run('trace', { table: 'stock', where })).rows
        .map(({ name, line, row }) => [row.Code, name, line])
        .sort();
    await w.loadOne('feed', 'a.csv', lines('code,name,qty', 'a,x,2', 'b,x,1'));
    expect(await origins('amount=1')).toEqual([
      ['b', 'a.csv', 3],
      ['taken', null, null],
    ]);
    if (keys === '') return;
    await w.loadOne('feed', 'b.csv', lines('code,name,qty', 'b,x,5'));
    expect(await origins('Code=b', 'maker=x')).toEqual([['b', 'b.csv', 2]]);
    await w.run('backout', { id: 2 });
    expect(await origins('Code=b')).toEqual([['b', 'a.csv', 3]]);
  });

  it('has each kind of constraint reported on its line', async () => {
    const w = await workspaceWith(kind, feed(items, into(), schema));
    const faults = {
      'f,x,-1': 'constraint',
      'f,nobody,1': 'constraint',
      'taken,x,1': 'constraint',
      'a,x,1': 'constraint',
      'f,x,': 'required',
      'f,x,32768': 'overflow',
    };
    for (const [row, code] of Object.entries(faults)) {
      expect([row, marks(await w.loadOne('feed', 'a.csv', withSeventh(row)))]).toEqual([row, [`7 ${code}`]]);
    }
    expect(await w.rows('select count(*) from stock')).toEqual([[1]]);
  });

  it('has the line found where a plain append breaks a constraint', async () => {
    const table =
      'create table item (code text, name text, qty bigint check (qty > 0), version bigint, _file_id bigint)';
    const w = await workspaceWith(kind, feed(items, 'load: [{ from: item, into: item }]', table));
    expect(marks(await w.loadOne('feed', 'a.csv', withSeventh('f,x,0')))).toEqual(['7 constraint']);
  });

  it('never has a number rounded to fit', async () => {
    const layout = items.replace('qty, type: integer', 'qty, type: decimal, scale: 3');
    const w = await workspaceWith(
      kind,
      feed(
        layout,
        'load: [{ from: item, into: price, fields: [qty] }]',
        'create table price (qty numeric(4, 2), _file_id bigint)',
      ),
    );
    const file = await w.loadOne('feed', 'a.csv', lines('code,qty', 'a,1.250', 'b,1.255', 'c,100'));
    expect(marks(file)).toEqual(['3 too-many-decimals', '4 overflow']);
  });

  it('has a mistake in the contract reported at its place, before any data is read', async () => {
    const w = await workspaceWith(
      kind,
      feed(items, 'load:\n  - { from: item, into: stock, set: { amout: qty } }', schema),
    );
    const failure = await w.loadOne('feed', 'a.csv', lines('code', 'a')).catch((error) => error);
    expect(failure.message).toMatch(/feed.yaml:3:46: the table `stock` has no column `amout`; did you mean `amount`/);
    expect(failure.message).toMatch(/Give the field `version` a column under `set`, or list it under `omit`/);
    expect(await w.statuses()).toEqual([]);
  });
});

describe('a PostgreSQL table with triggers and types of its own', () => {
  const guarded = `
create schema app;
create type app.colour as enum ('red', 'blue');
create table app.stock (
  id bigint generated always as identity primary key, code varchar(3) unique, colour app.colour, qty integer,
  double integer generated always as (qty * 2) stored, touched timestamptz not null
);
create function app.guard() returns trigger language plpgsql as $$ begin
  if new.qty = 13 then raise exception 'unlucky %', new.code; end if;
  new.touched := clock_timestamp();
  return new;
end $$;
create trigger guard before insert or update on app.stock for each row execute function app.guard()`;
  const contract = (reject, keys) =>
    `reject: ${reject}\nload: [{ from: item, into: app.stock, omit: version, set: { colour: name }, ${keys} }]`;
  const sent = lines('code,name,qty', 'a,red,1', 'b,green,1', 'long,red,1', 'c,blue,2', 'd,red,3', 'e,red,13');

  it.each(['', 'key: [code]', 'replace: all'])('fails only the rows that it refuses, by line (%s)', async (keys) => {
    const w = await workspaceWith('postgres', feed(items, contract('item', keys), guarded));
    const file = await w.loadOne('feed', 'a.csv', sent);
    expect(marks(file)).toEqual(['3 constraint', '4 overflow', '7 constraint']);
    expect(file.findings[2].message).toBe('app.stock refused the row: unlucky e');
    expect(await w.rows('select code, double from app.stock order by 1')).toEqual([
      ['a', 2],
      ['c', 4],
      ['d', 6],
    ]);
  });

  it('masks a sensitive value in what a trigger says', async () => {
    const layout = items.replace('{ name: code }', '{ name: code, sensitive: true }');
    const w = await workspaceWith('postgres', feed(layout, contract('file', ''), guarded));
    const file = await w.loadOne('feed', 'a.csv', lines('code,qty', 'xyz,13'));
    expect([file.status, file.reason]).toEqual(['rejected', 'line 2: app.stock refused the row: unlucky ***']);
  });

  it.each(['key: [code]', 'replace: all'])('is restored by back-outs in turn, numbers and all (%s)', async (keys) => {
    const w = await workspaceWith('postgres', feed(items, contract('file', keys), guarded));
    await w.loadOne('feed', 'a.csv', lines('code,name,qty', 'a,red,1'));
    await w.loadOne('feed', 'b.csv', lines('code,name,qty', 'a,blue,2'));
    await w.run('backout', { id: 2 });
    expect(await w.rows('select id, colour, double from app.stock')).toEqual([[1, 'red', 2]]);
    await w.run('backout', { id: 1 });
    expect(await w.rows('select * from app.stock')).toEqual([]);
  });
});
