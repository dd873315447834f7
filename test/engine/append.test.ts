import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { marks, workspaceWith } from '../support/workspace.ts';
import { feed, items, lines, orders } from './contracts.ts';

const plain = feed(items, 'load: [{ from: item, into: item }]');
const two = lines('code,qty', 'a,1', 'b,2');

describe.each(stores)('an append on %s', (kind) => {
  it('makes its table, and gives each row its file and line', async () => {
    const w = await workspaceWith(kind, plain);
    const file = await w.loadOne('feed', 'a.csv', two);
    expect(file).toMatchObject({ id: 1, status: 'accepted', records: { item: 2 }, read: 2, loaded: 2 });
    expect(file.changes).toEqual([{ table: 'item', added: 2, updated: 0, removed: 0 }]);
    expect(await w.rows('select code, qty, _file_id, _line from item order by 1')).toEqual([
      ['a', 1, 1, 2],
      ['b', 2, 1, 3],
    ]);
  });

  it('has its rows traced by those columns', async () => {
    const w = await workspaceWith(kind, plain);
    await w.loadOne('feed', 'a.csv', two);
    const { rows } = await w.run('trace', { table: 'item', where: ['qty=2'] });
    expect(rows).toMatchObject([{ file: 1, name: 'a.csv', line: 3, row: { code: 'b' } }]);
  });

  it('copies nothing for undo', async () => {
    const w = await workspaceWith(kind, plain);
    await w.loadOne('feed', 'a.csv', two);
    expect(await w.rows(`select table_name from information_schema.tables where table_name like 'shadow%'`)).toEqual(
      [],
    );
  });

  it('rejects one file whole and loads the others', async () => {
    const w = await workspaceWith(kind, plain);
    const result = await w.load('feed', { 'a.csv': two, 'b.csv': lines('code,qty', 'c,3', 'd,x'), 'c.csv': two });
    expect(result.files.map((file) => [file.id, file.status])).toEqual([
      [1, 'accepted'],
      [2, 'rejected'],
      [3, 'accepted'],
    ]);
    expect(result.files[1]).toMatchObject({ read: 2, loaded: 0, rejected: 2 });
    expect(marks(result.files[1])).toEqual(['3 bad-number']);
    expect(result.outcome).toBe('refused');
    expect(await w.rows('select distinct _file_id from item order by 1')).toEqual([[1], [3]]);
  });

  it('knows a file by its name: the same bytes are a duplicate, and others are held', async () => {
    const w = await workspaceWith(kind, plain);
    await w.loadOne('feed', 'a.csv', two);
    expect((await w.load('feed', { 'a.csv': two })).outcome).toBe('well');
    expect(marks(await w.loadOne('feed', 'a.csv', lines('code', 'z')))).toEqual(['file known-file']);
    expect(await w.statuses()).toEqual(['accepted', 'duplicate', 'held']);
    expect(await w.rows('select count(*) from item')).toEqual([[2]]);
  });

  it('leaves the name of a rejected file free', async () => {
    const w = await workspaceWith(kind, plain);
    await w.loadOne('feed', 'a.csv', lines('code,qty', 'a,x'));
    expect((await w.loadOne('feed', 'a.csv', two)).status).toBe('accepted');
  });

  it('knows a file by its header where the contract says so, and accounts for records that no step loads', async () => {
    const contract = `
business_date: header.day
identity: [file.name, file.business_date]
load: [{ from: line, into: line, set: { day: file.business_date, reference: order.reference } }]`;
    const w = await workspaceWith(kind, feed(orders, contract));
    const day = (date) => lines(`H,${date},1`, 'O,A,,', 'L,p,1', 'O,B,,', 'L,q,2');
    for (const date of ['2027-03-01', '2028-03-01', '2027-03-01']) await w.loadOne('feed', 'same.txt', day(date));
    expect(await w.statuses()).toEqual(['accepted', 'accepted', 'duplicate']);
    expect(await w.rows('select day, reference, product from line where _file_id = 2 order by 2')).toEqual([
      ['2028-03-01', 'A', 'p'],
      ['2028-03-01', 'B', 'q'],
    ]);
    expect((await w.run('show', { id: 1 })).tally).toEqual([
      { record: 'header', outcome: 'ignored', reason: 'no step loads it', count: 1 },
      { record: 'order', outcome: 'ignored', reason: 'no step loads it', count: 2 },
      { record: 'line', outcome: 'loaded', count: 2 },
    ]);
    expect((await w.run('files', { date: '2028-03-01' })).files.map((file) => file.id)).toEqual([2]);
  });

  it("gives rows a trailer's value, and lists every reason where one step is staged and another is not", async () => {
    const layout = `${orders.replace('line*)*', 'line*)* end')}  end: [{ is: E }, { name: sender }]`;
    const contract = `
load:
  - { from: line, into: line, set: { sender: end.sender } }
  - { from: order, into: head, key: [reference] }`;
    const w = await workspaceWith(kind, feed(layout, contract));
    const many = Array(200_000).fill('L,p,1').join('\n');
    await w.loadOne('feed', '1', lines('H,2027-03-01,1', 'O,A,,', many, 'E,north'));
    expect(await w.rows('select sender, count(*) from line group by 1')).toEqual([['north', 200_000]]);
    w.write('interfaces/feed.yaml', `layout: feed${contract.replace('end.sender', 'file.name')}`);
    const file = await w.loadOne('feed', '2', lines('H,2027-03-01,1', 'O,A,,', many, 'L,p,x', 'O,A,,', 'E,north'));
    expect(marks(file)).toEqual(['200003 bad-number', '200004 repeated']);
  });

  it('counts the records that `where` leaves out as ignored', async () => {
    const w = await workspaceWith(kind, feed(items, 'load: [{ from: item, where: qty > 1, into: item }]'));
    const file = await w.loadOne('feed', 'a.csv', lines('code,qty', 'a,1', 'b,2', 'c,'));
    expect(file).toMatchObject({ read: 3, loaded: 1, ignored: 2 });
  });

  it('keeps text that looks like SQL as text', async () => {
    const text = "x'); drop table item; --\\";
    const contract = `load: [{ from: item, into: item, key: [code], set: { origin: file.name } }]`;
    const w = await workspaceWith(kind, feed(items, contract));
    await w.loadOne('feed', `${text}.csv`, lines('code', text));
    expect(await w.rows('select code, origin from item')).toEqual([[text, `${text}.csv`]]);
  });

  it('shows in a dry run what each file would do, and changes nothing', async () => {
    const w = await workspaceWith(kind, plain);
    const batch = { 'a.csv': two, 'bad.csv': lines('code,qty', 'c,x'), 'b.csv': two };
    const result = await w.load('feed', batch, { dryRun: true });
    expect(result.files.map((file) => [file.status, file.loaded])).toEqual([
      ['accepted', 2],
      ['rejected', 0],
      ['accepted', 2],
    ]);
    expect(await w.statuses()).toEqual([]);
    expect(await w.rows('select count(*) from item')).toEqual([[0]]);
    expect(existsSync(join(w.directory, '.waybill/archive'))).toBe(false);
    expect((await w.loadOne('feed', 'a.csv', two)).id).toBe(1);
  });

  it('does not load a file that changes while it is read', async () => {
    const w = await workspaceWith(kind, plain);
    const path = w.write('inbox/a.csv', two);
    const loading = w.run('load', { interface: 'feed', files: [path], onProgress: () => appendFileSync(path, '\n') });
    await expect(loading).rejects.toMatchObject({ kind: 'outside', message: expect.stringContaining('changed while') });
    expect(await w.statuses()).toEqual([]);
    expect(await w.rows('select count(*) from item')).toEqual([[0]]);
  });

  it('gives its table the column that the layout gains, and refuses a change that would lose data', async () => {
    const w = await workspaceWith(kind, plain);
    await w.loadOne('feed', 'a.csv', two);
    w.write('layouts/feed.yaml', `${items}    - { name: colour, optional: true }\n`);
    await w.loadOne('feed', 'b.csv', lines('code,colour', 'c,red'));
    expect(await w.rows('select code, colour from item order by 1')).toEqual([
      ['a', null],
      ['b', null],
      ['c', 'red'],
    ]);
    w.write('layouts/feed.yaml', items.replace('{ name: code }', '{ name: code, type: date }'));
    await expect(w.loadOne('feed', 'c.csv', two)).rejects.toThrow(/add this migration/);
  });
});
