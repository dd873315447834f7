import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { feed, items, lines, orders } from './contracts.ts';

const shop = feed(
  orders,
  `reject: order
load:
  - { from: header, into: delivery }
  - { from: order, into: sent, as_sent: true }
  - { from: order, into: head, key: [reference], rules: [{ field: customer, in: customer.name, message: 'No {value}' }] }
  - { from: line, into: line, set: { reference: order.reference }, rules: [{ field: product, in: product.name, message: 'No {value}' }] }`,
  `create table customer (name text); insert into customer values ('ann');
   create table product (name text); insert into product values ('p')`,
);
const mixed = lines(
  'H,2027-03-01,1',
  'O,A,ann,1',
  'L,p,1',
  'O,B,bob,x',
  'L,q,1',
  'L,p,1',
  'O,C,ann,',
  'L,p,1',
  'L,q,2',
);
const loaded =
  'select h.reference, count(l.product) from head h left join line l using (reference) group by 1 order by 1';

describe.each(stores)('records that fail alone on %s', (kind) => {
  it('fails each with all its errors, and loads no part of one that a later step fails', async () => {
    const w = await workspaceWith(kind, shop);
    expect(await w.loadOne('feed', '1', mixed)).toMatchObject({
      status: 'partial',
      read: 9,
      loaded: 3,
      rejected: 6,
      ignored: 0,
    });
    expect((await w.run('show', { id: 1 })).outcomes).toEqual([
      {
        record: 'order',
        number: 2,
        line: 4,
        status: 'rejected',
        reason: expect.stringMatching(/version.*; No bob; No q$/),
      },
      { record: 'order', number: 3, line: 7, status: 'rejected', reason: 'No q' },
    ]);
    expect(await w.rows(loaded)).toEqual([['A', 1]]);
    expect(await w.rows('select reference, version from sent order by 1')).toEqual([
      ['A', '1'],
      ['B', 'x'],
      ['C', ''],
    ]);
  });

  it('replays only the failed ones, and backs out the work of both acts', async () => {
    const w = await workspaceWith(kind, shop);
    await w.loadOne('feed', '1', mixed);
    await w.query(`insert into product values ('q')`);
    const [file] = (await w.run('replay', { id: 1 })).files;
    expect(file).toMatchObject({ status: 'partial', read: 9, loaded: 6, rejected: 3 });
    expect(file.findings.map(({ line }) => line)).toEqual([4, 4]);
    expect(await w.rows(loaded)).toEqual([
      ['A', 1],
      ['C', 2],
    ]);
    const counts =
      'select (select count(*) from delivery) d, (select count(*) from sent) s, (select count(*) from line) l';
    expect(await w.rows(counts)).toEqual([[1, 3, 3]]);
    await w.run('backout', { id: 1 });
    expect(await w.rows(counts)).toEqual([[0, 0, 0]]);
  });

  it('rejects a file whose every record fails, keeping only what was sent', async () => {
    const w = await workspaceWith(kind, shop);
    expect((await w.loadOne('feed', '1', lines('H,2027-03-01,1', 'O,B,bob,', 'L,p,1'))).status).toBe('rejected');
    const counts = 'select (select count(*) from delivery) d, (select count(*) from sent) s';
    expect(await w.rows(counts)).toEqual([[0, 1]]);
    await w.query(`insert into customer values ('bob')`);
    expect((await w.run('replay', { id: 1 })).files).toMatchObject([{ status: 'accepted', loaded: 3, findings: [] }]);
    expect(await w.rows(counts)).toEqual([[1, 1]]);
  });

  it('rejects the file for an error outside any such record', async () => {
    const w = await workspaceWith(kind, shop);
    expect(await w.loadOne('feed', '1', lines('H,2027-02-30,1', 'O,A,ann,'))).toMatchObject({
      status: 'rejected',
      rejected: 2,
    });
    expect(await w.rows('select * from sent')).toEqual([]);
  });

  it('adds replayed records to the set that their file replaced', async () => {
    const contract =
      'reject: item\nload: [{ from: item, into: item, replace: all, rules: [{ field: code, in: known.code }] }]';
    const w = await workspaceWith(
      kind,
      feed(items, contract, `create table known (code text); insert into known values ('a'), ('z')`),
    );
    await w.loadOne('feed', '1', lines('code', 'z'));
    expect((await w.loadOne('feed', '2', lines('code', 'b'))).status).toBe('rejected');
    expect(await w.rows('select code from item')).toEqual([['z']]);
    await w.loadOne('feed', '3', lines('code', 'a', 'b'));
    await w.query(`insert into known values ('b')`);
    await w.run('replay', { id: 3 });
    expect(await w.rows('select code from item order by 1')).toEqual([['a'], ['b']]);
    await w.run('backout', { id: 3 });
    expect(await w.rows('select code from item')).toEqual([['z']]);
  });
});
