import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { marks, workspaceWith } from '../support/workspace.ts';
import { feed, items, lines, orders } from './contracts.ts';

const bySet = feed(items, 'identity: none\nload: [{ from: item, into: item, replace: [name] }]');
const byDay = feed(
  orders,
  `load:
  - from: order
    into: head
    replace: { day: header.day }
    newest: header.number
    rules: [{ check: rows.added > 0 or rows.removed = 0, else: hold, message: 'It would remove {rows.removed}' }]`,
);
const day = (number, ...references) =>
  lines(`H,2027-03-01,${number}`, ...references.map((reference) => `O,${reference},,`));
const references = 'select reference from head order by 1';

describe.each(stores)('replacing on %s', (kind) => {
  it('replaces the sets that a file holds, and supersedes a file that has none left', async () => {
    const w = await workspaceWith(kind, bySet);
    await w.loadOne('feed', '1.csv', lines('code,name', 'a,x', 'b,x', 'c,y'));
    const second = await w.loadOne('feed', '2.csv', lines('code,name', 'd,x'));
    expect(second.changes).toEqual([{ table: 'item', added: 1, updated: 0, removed: 2 }]);
    expect(await w.statuses()).toEqual(['accepted', 'accepted']);
    const third = await w.load('feed', { '3.csv': lines('code,name', 'e,y') });
    expect(third.affected).toMatchObject([{ id: 1, status: 'superseded', superseded_by: 3 }]);
    expect(await w.rows('select code from item order by 1')).toEqual([['d'], ['e']]);

    await w.run('backout', { id: 2 });
    expect(await w.statuses()).toEqual(['accepted', 'backed-out', 'accepted']);
    expect(await w.rows('select code, _file_id from item order by 1')).toEqual([
      ['a', 1],
      ['b', 1],
      ['e', 3],
    ]);
  });

  it('rejects a row that belongs to no set', async () => {
    const w = await workspaceWith(kind, bySet);
    expect(marks(await w.loadOne('feed', '1.csv', lines('code,name', 'a,x', 'b,')))).toEqual(['3 required']);
  });

  it('replaces a whole table, even with nothing', async () => {
    const w = await workspaceWith(kind, feed(items, 'load: [{ from: item, into: item, replace: all }]'));
    await w.loadOne('feed', '1.csv', lines('code', 'a'));
    await w.loadOne('feed', '2.csv', lines('code'));
    expect(await w.rows('select code from item')).toEqual([]);
    await w.run('backout', { id: 2 });
    expect(await w.rows('select code from item')).toEqual([['a']]);
  });

  it('with a key too, writes only the difference', async () => {
    const w = await workspaceWith(kind, feed(items, 'load: [{ from: item, into: item, key: [code], replace: all }]'));
    await w.loadOne('feed', '1.csv', lines('code,qty', 'a,1', 'b,2', 'c,3'));
    const file = await w.loadOne('feed', '2.csv', lines('code,qty', 'a,1', 'b,5', 'd,4'));
    expect(file.changes).toEqual([{ table: 'item', added: 1, updated: 1, removed: 1 }]);
    await w.run('backout', { id: 2 });
    expect(await w.rows('select code, qty from item order by 1')).toEqual([
      ['a', 1],
      ['b', 2],
      ['c', 3],
    ]);
  });

  it('lets the highest version stand, whatever order they come in', async () => {
    const w = await workspaceWith(kind, byDay);
    const result = await w.load('feed', { 1: day(1, 'A'), 2: day(10, 'C'), 3: day(2, 'B') });
    expect(result.files.map((file) => file.status)).toEqual(['superseded', 'accepted', 'superseded']);
    expect(result.outcome).toBe('well');
    expect(await w.rows(references)).toEqual([['C']]);

    await w.run('backout', { id: 2 });
    expect(await w.statuses()).toEqual(['accepted', 'backed-out', 'held']);
    await w.run('replay', { id: 3 });
    expect(await w.rows(references)).toEqual([['B']]);
  });

  it('holds a file that would empty a set until an operator accepts it, and the empty set then counts', async () => {
    const w = await workspaceWith(kind, byDay);
    await w.loadOne('feed', '1', day(1, 'A', 'B'));
    expect(await w.loadOne('feed', '3', day(3))).toMatchObject({ status: 'held', reason: 'It would remove 2' });
    expect((await w.run('replay', { id: 2 })).files[0].status).toBe('held');
    expect(await w.rows(references)).toEqual([['A'], ['B']]);
    expect((await w.run('resolve', { id: 2, as: 'accepted' })).outcome).toBe('well');
    await w.loadOne('feed', '2', day(2, 'C'));
    expect(await w.statuses()).toEqual(['superseded', 'accepted', 'superseded']);
    expect(await w.rows(references)).toEqual([]);
  });

  it("keeps only the children of a parent's last version", async () => {
    const contract = `
load:
  - { from: order, into: head, key: [reference], newest: version }
  - { from: line, into: line, replace: { reference: order.reference } }`;
    const w = await workspaceWith(kind, feed(orders, contract));
    const file = await w.loadOne(
      'feed',
      '1',
      lines('H,2027-03-01,1', 'O,A,,1', 'L,old,1', 'O,A,,3', 'L,new,1', 'O,A,,2', 'L,late,1'),
    );
    expect(await w.rows('select product from line')).toEqual([['new']]);
    expect(file).toMatchObject({ read: 7, loaded: 3, ignored: 4 });
  });
});
