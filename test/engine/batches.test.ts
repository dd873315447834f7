import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { marks, workspaceWith } from '../support/workspace.ts';
import { feed, items, lines } from './contracts.ts';

const kinds = feed(
  items,
  `identity: none
parts: { mark: '_part{part}of{parts}', wait: 6 hours }
kinds:
  - { name: makers, match: maker*, load: [{ from: item, into: maker, fields: [code], key: [code] }] }
  - name: stock
    match: stock*.csv
    order: min(item.version)
    rules:
      - { field: name, in: maker.code }
      - { when: version > 1, in: stock, with: { name: name, version: version - 1 } }
    load: [{ from: item, into: stock, replace: [name, version] }]`,
);
const makers = { 'makers.csv': lines('code', 'x', 'y') };
const stock = (...rows) => lines('code,name,version', ...rows);
const statuses = (result) => result.files.map((file) => file.status);
const codes = 'select code from stock order by 1';

describe.each(stores)('a batch on %s', (kind) => {
  it.each([false, true])(
    'loads by kind and then by `order`, whatever order it came in (dry run: %s)',
    async (dryRun) => {
      const w = await workspaceWith(kind, kinds);
      const batch = {
        'STOCK_b.csv': stock('b,x,2'),
        'other.csv': stock(),
        'stock_c.csv': stock('c,y,2'),
        'stock_a.csv': stock('a,x,1'),
        ...makers,
      };
      const result = await w.load('feed', batch, { dryRun });
      expect(statuses(result)).toEqual(['accepted', 'rejected', 'rejected', 'accepted', 'accepted']);
      expect([marks(result.files[1]), marks(result.files[2])]).toEqual([['file unknown-kind'], ['2 not-found']]);
    },
  );

  it('holds two files that would replace the same set, and no other', async () => {
    const w = await workspaceWith(kind, kinds);
    const result = await w.load('feed', {
      ...makers,
      'stock1.csv': stock('a,x,1'),
      'stock2.csv': stock('b,x,1'),
      'stock3.csv': stock('c,y,1'),
    });
    expect(statuses(result)).toEqual(['accepted', 'held', 'held', 'accepted']);
    expect(result.files[1].reason).toContain('stock2.csv in the same batch also holds stock (name=x, version=1)');
    await w.run('replay', { id: 3 });
    expect(await w.rows(codes)).toEqual([['b'], ['c']]);
  });

  it('names no sensitive value in a conflict', async () => {
    const layout = items.replace('name: name,', 'name: name, sensitive: true,');
    const w = await workspaceWith(kind, feed(layout, 'load: [{ from: item, into: item, replace: [name] }]'));
    const result = await w.load('feed', { 1: stock('a,secret,1'), 2: stock('b,secret,1') });
    expect(statuses(result)).toEqual(['held', 'held']);
    expect(JSON.stringify(result)).not.toContain('secret');
  });

  it('loads parts as one when the last arrives, and backs them out as one', async () => {
    const w = await workspaceWith(kind, kinds);
    const first = await w.load('feed', { ...makers, 'stock_part2of2.csv': stock('b,x,1') });
    expect([statuses(first), first.outcome]).toEqual([['accepted', 'waiting'], 'well']);
    const second = await w.load('feed', { 'stock_PART1of2.csv': stock('a,x,1', 'c,y,1') });
    expect([second.files, second.affected]).toMatchObject([
      [{ status: 'accepted', loaded: 2 }],
      [{ id: 2, status: 'accepted', loaded: 1 }],
    ]);
    expect(await w.rows('select code, _file_id, _line from stock order by 1')).toEqual([
      ['a', 3, 2],
      ['b', 2, 2],
      ['c', 3, 3],
    ]);
    await w.run('backout', { id: 2 });
    expect(await w.statuses()).toEqual(['accepted', 'backed-out', 'backed-out']);
    expect(await w.rows(codes)).toEqual([]);
  });

  it('rejects every part if one fails, and replays them together', async () => {
    const w = await workspaceWith(kind, kinds);
    const result = await w.load('feed', {
      ...makers,
      'stock_part1of2.csv': stock('a,x,1'),
      'stock_part2of2.csv': stock('b,z,1'),
    });
    expect(result.files.slice(1).map(marks)).toEqual([['file parts'], ['2 not-found']]);
    expect(await w.rows(codes)).toEqual([]);
    await w.loadOne('feed', 'makers.csv', lines('code', 'z'));
    await w.run('replay', { id: 2 });
    expect(await w.rows(codes)).toEqual([['a'], ['b']]);
  });

  it('holds a part that has waited too long, or whose number comes again', async () => {
    const w = await workspaceWith(kind, kinds);
    const part = (number, code, now) =>
      w.load('feed', { [`stock_part${number}of2.csv`]: stock(`${code},x,1`) }, { now });
    await w.load('feed', makers);
    await part(1, 'stale', '2027-03-01T00:00:00Z');
    await part(2, 'early', '2027-03-01T06:00:01Z');
    await part(2, 'b', '2027-03-01T07:00:00Z');
    await part(3, 'stray', '2027-03-01T07:00:00Z');
    await part(1, 'a', '2027-03-01T12:59:00Z');
    expect((await w.statuses()).slice(1)).toEqual(['held', 'held', 'accepted', 'rejected', 'accepted']);
    expect(await w.rows(codes)).toEqual([['a'], ['b']]);
    await expect(w.run('resolve', { id: 2, as: 'accepted' })).rejects.toThrow(/no whole group/);
  });

  it('will not back out a file whose rows a later one looked up', async () => {
    const w = await workspaceWith(kind, kinds);
    await w.load('feed', { ...makers, 'stock1.csv': stock('a,x,1'), 'stock2.csv': stock('b,x,2') });
    await expect(w.run('backout', { id: 2 })).rejects.toThrow('file 3 (stock2.csv) relies on its rows in stock');
    for (const id of [3, 2, 1]) await w.run('backout', { id });
    expect(await w.rows('select * from maker')).toEqual([]);
  });
});
