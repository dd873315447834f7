import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { marks, workspaceWith } from '../support/workspace.ts';
import { feed, items, lines, orders } from './contracts.ts';

const keyed = (keys = '', more = '') =>
  `identity: none\n${more}\nload: [{ from: item, into: item, key: [code], ${keys} }]`;
const stored = 'select code, name, qty from item order by 1';

describe.each(stores)('a step with a key on %s', (kind) => {
  it('adds new rows, updates changed ones and leaves the rest untouched', async () => {
    const w = await workspaceWith(kind, feed(items, keyed()));
    await w.loadOne('feed', 'a.csv', lines('code,name,qty', 'a,A,1', 'b,B,2'));
    const file = await w.loadOne('feed', 'b.csv', lines('code,name,qty', 'a,A,1', 'b,,3', 'c,C,4'));
    expect(file.changes).toEqual([{ table: 'item', added: 1, updated: 1, removed: 0 }]);
    expect(await w.rows('select code, name, qty, _file_id from item order by 1')).toEqual([
      ['a', 'A', 1, 1],
      ['b', null, 3, 2],
      ['c', 'C', 4, 2],
    ]);
  });

  it.each([
    ['none', ['a', null, null]],
    ['absent', ['a', null, 1]],
    ['empty', ['a', 'A', 1]],
  ])('with keep: %s, merges an empty name and an absent quantity', async (keep, row) => {
    const w = await workspaceWith(kind, feed(items, keyed(`keep: ${keep}`)));
    await w.loadOne('feed', 'a.csv', lines('code,name,qty', 'a,A,1'));
    await w.loadOne('feed', 'b.csv', lines('code,name', 'a,'));
    expect(await w.rows(stored)).toEqual([row]);
  });

  it.each([
    ['reject', 'rejected', ['3 repeated', '4 repeated'], []],
    ['identical', 'rejected', ['3 repeated', '4 repeated'], []],
    ['first', 'accepted', ['3 repeated', '4 repeated'], [['a', 'A', 1]]],
    ['last', 'accepted', ['2 repeated', '3 repeated'], [['a', 'B', null]]],
    ['in-order', 'accepted', [], [['a', 'B', 1]]],
  ])('with repeats: %s, settles a key that comes three times', async (repeats, status, found, rows) => {
    const w = await workspaceWith(kind, feed(items, keyed(`keep: empty, repeats: ${repeats}`)));
    const file = await w.loadOne('feed', 'a.csv', lines('code,name,qty', 'a,A,1', 'a,A,1', 'a,B,'));
    expect([file.status, marks(file)]).toEqual([status, found]);
    expect(await w.rows(stored)).toEqual(rows);
  });

  it('counts identical rows once', async () => {
    const w = await workspaceWith(kind, feed(items, keyed('repeats: identical')));
    const file = await w.loadOne('feed', 'a.csv', lines('code,name', 'a,A', 'a,A', 'b,'));
    expect(file).toMatchObject({ status: 'accepted', read: 3, loaded: 2, ignored: 1 });
  });

  it('applies versions in turn, against the last one that was applied', async () => {
    const rules = 'rules: [{ check: qty >= 0, message: "No {qty}" }]';
    const w = await workspaceWith(kind, feed(items, keyed(`newest: version, keep: empty, ${rules}`, 'reject: item')));
    await w.loadOne('feed', 'a.csv', lines('code,name,qty,version', 'a,A,1,9'));
    const file = await w.loadOne(
      'feed',
      'b.csv',
      lines(
        'code,name,qty,version',
        'a,old,x,9',
        'a,ten,,10',
        'a,bad,-1,12',
        'a,,5,11',
        'a,late,6,10',
        'b,B,-2,2',
        'b,,2,1',
      ),
    );
    expect(file).toMatchObject({ status: 'partial', read: 7, loaded: 3, rejected: 2, ignored: 2 });
    expect((await w.run('show', { id: 2 })).outcomes.map(({ line, status }) => [line, status])).toEqual([
      [4, 'rejected'],
      [7, 'rejected'],
      [2, 'ignored'],
      [6, 'ignored'],
    ]);
    expect(await w.rows('select code, name, qty, version from item order by 1')).toEqual([
      ['a', 'ten', 5, 11],
      ['b', null, 2, 1],
    ]);
  });

  it('fills defaults, and may read the stored row', async () => {
    const step = `defaults: { name: "'none'" }, set: { seen: "coalesce(old.seen, 0) + 1" }, fields: [code, name]`;
    const w = await workspaceWith(
      kind,
      feed(items, keyed(step), 'create table item (code text, name text, seen integer)'),
    );
    for (const name of ['a.csv', 'b.csv']) await w.loadOne('feed', name, lines('code,name', 'a,'));
    expect(await w.rows('select * from item')).toEqual([['a', 'none', 2]]);
  });

  it('looks a value up in another table', async () => {
    const step = 'lookups: { colour: { name: name } }, set: { colour_id: "coalesce(colour.id, 0)" }';
    const schema = `create table colour (id integer, name text); insert into colour values (7, 'red')`;
    const w = await workspaceWith(kind, feed(items, keyed(step), schema));
    await w.loadOne('feed', 'a.csv', lines('code,name', 'a,red', 'b,teal'));
    expect(await w.rows('select code, colour_id from item order by 1')).toEqual([
      ['a', 7],
      ['b', 0],
    ]);
  });

  it.each([
    ['reject', 'rejected', 'A'],
    ['ignore', 'accepted', 'new'],
  ])('with missing: %s, adds no row', async (missing, status, name) => {
    const schema = `create table item (code text primary key, name text); insert into item values ('a', 'A')`;
    const w = await workspaceWith(kind, feed(items, keyed(`fields: [name], missing: ${missing}`), schema));
    const file = await w.loadOne('feed', 'a.csv', lines('code,name', 'a,new', 'b,B'));
    expect([file.status, marks(file)]).toEqual([status, ['3 not-found']]);
    expect(await w.rows('select * from item')).toEqual([['a', name]]);
  });

  it('reports a missing key once', async () => {
    const w = await workspaceWith(kind, feed(items, keyed()));
    expect(marks(await w.loadOne('feed', 'a.csv', lines('code,name', ',A')))).toEqual(['2 required']);
  });

  it('takes the fields of an enclosing record that only some records have', async () => {
    const layout = `
format: xml
records:
  site: { path: site, fields: [{ name: id }, { record: trip }, { record: job }] }
  trip: [{ name: route }, { record: job }]
  job: [{ name: code }, { record: box }]
  box: [{ name: label }]`;
    const contract = 'load: [{ from: box, into: box, key: [id, label], set: { code: job.code, route: trip.route } }]';
    const job = (code) => `<job><code>${code}</code><box><label>${code}1</label></box></job>`;
    const w = await workspaceWith(kind, feed(layout, contract));
    await w.loadOne('feed', 'a.xml', `<site><id>S</id><trip><route>R</route>${job('a')}</trip>${job('b')}</site>`);
    expect(await w.rows('select id, route, code, label from box order by label')).toEqual([
      ['S', 'R', 'a', 'a1'],
      ['S', null, 'b', 'b1'],
    ]);
  });

  it('refuses a key that matches two stored rows', async () => {
    const schema = `create table item (code text, name text); insert into item values ('a', '1'), ('a', '2')`;
    const w = await workspaceWith(kind, feed(items, keyed('fields: [name]'), schema));
    expect(marks(await w.loadOne('feed', 'a.csv', lines('code,name', 'a,A')))).toEqual(['2 repeated']);
  });

  it('rejects two codes that a cut makes equal, but not one that is cut twice', async () => {
    const layout = items.replace('{ name: code }', '{ name: code, size: 3, cut: true }');
    const w = await workspaceWith(kind, feed(layout, keyed('repeats: identical')));
    expect((await w.loadOne('feed', 'a.csv', lines('code', 'abcd', 'abcd'))).status).toBe('accepted');
    const file = await w.loadOne('feed', 'b.csv', lines('code', 'xyz', 'xyz2'));
    expect(file.status).toBe('rejected');
    expect(file.reason).toBe('line 3: code xyz2 and xyz on line 2 differ, but both would be stored as xyz');
  });

  it('makes missing parents and leaves those that exist', async () => {
    const contract = `
load:
  - { from: item, into: maker, key: { maker: name }, keep: all, set: { note: "'made by ' || batch.id" } }
  - { from: item, into: item }`;
    const w = await workspaceWith(
      kind,
      feed(items, contract, `create table maker (maker text, note text); insert into maker values ('x', 'mine')`),
    );
    const file = await w.loadOne('feed', 'a.csv', lines('code,name', 'a,x', 'b,y', 'c,y', 'd,'));
    expect(file.loaded).toBe(4);
    expect(await w.rows('select * from maker order by 1')).toEqual([
      ['x', 'mine'],
      ['y', 'made by 1'],
    ]);
  });

  it('acts on what an earlier step changed, and on nothing else', async () => {
    const contract = `
identity: none
load:
  - { name: heads, from: order, into: head, key: [reference] }
  - { name: lines, from: line, into: line, replace: { reference: order.reference } }
  - { from: heads.changes, where: old.customer is distinct from new.customer, into: notice, key: { about: old.customer }, set: { why: "'left'" } }
  - { from: lines.changes, into: notice, key: { about: reference }, set: { why: "'lines'" } }`;
    const w = await workspaceWith(kind, feed(orders, contract));
    await w.loadOne('feed', '1', lines('H,2027-03-01,1', 'O,A,ann,', 'L,p,1', 'O,B,bob,', 'L,p,1', 'O,C,cy,', 'L,p,1'));
    await w.query('delete from notice');
    await w.loadOne('feed', '2', lines('H,2027-03-01,2', 'O,A,amy,', 'L,p,1', 'O,B,bob,', 'O,C,cy,', 'L,p,1'));
    expect(await w.rows('select about, why from notice order by 2')).toEqual([
      ['ann', 'left'],
      ['B', 'lines'],
    ]);
    expect(await w.rows('select reference from line order by 1')).toEqual([['A'], ['C']]);
  });
});
