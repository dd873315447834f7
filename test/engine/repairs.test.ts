import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { feed, items, lines } from './contracts.ts';

const steps = {
  'an append': '{ from: item, into: item }',
  'a staged append': '{ from: item, into: item, where: qty > 0 }',
  'an upsert': '{ from: item, into: item, key: [code] }',
  'a replace': '{ from: item, into: item, replace: [code] }',
};
const using = (step, schema?) => feed(items, `load: [${step}]`, schema);
const first = lines('code,qty', 'a,1', 'b,2');
const second = lines('code,qty', 'b,3', 'c,4');
const everything = 'select * from item order by code, qty';
const trail = 'select actor, action, subject, reason, result from waybill.audit order by id';

describe.each(stores)('repairs on %s', (kind) => {
  describe.each(Object.entries(steps))('after %s', (_, step) => {
    it('a back-out leaves the table as it was, and a replay loads the file again', async () => {
      const w = await workspaceWith(kind, using(step));
      await w.loadOne('feed', '1.csv', first);
      const before = await w.rows(everything);
      await w.loadOne('feed', '2.csv', second);
      const after = await w.rows(everything);
      expect((await w.run('backout', { id: 2, dryRun: true })).files[0].status).toBe('backed-out');
      expect(await w.rows(everything)).toEqual(after);
      expect((await w.run('backout', { id: 2 })).files[0]).toMatchObject({
        status: 'backed-out',
        loaded: 0,
        ignored: 2,
      });
      expect(await w.rows(everything)).toEqual(before);
      await w.run('replay', { id: 2 });
      expect(await w.rows(everything)).toEqual(after);
      for (const id of [2, 1]) await w.run('backout', { id });
      expect(await w.rows(everything)).toEqual([]);
    });

    it.each([`update item set name = 'edited' where code = 'a'`, `delete from item where code = 'a'`])(
      'a back-out refuses after: %s',
      async (edit) => {
        const w = await workspaceWith(kind, using(step));
        await w.loadOne('feed', '1.csv', first);
        await w.query(edit);
        await expect(w.run('backout', { id: 1 })).rejects.toMatchObject({
          kind: 'refused',
          message: expect.stringContaining('have been changed'),
        });
        expect(await w.statuses()).toEqual(['accepted']);
      },
    );
  });

  it.each([second, first])('a back-out names the later file that loaded over its rows', async (later) => {
    const w = await workspaceWith(kind, using(steps['an upsert']));
    await w.load('feed', { '1.csv': first, '2.csv': later, '3.csv': lines('code', 'z') });
    await expect(w.run('backout', { id: 1 })).rejects.toThrow(
      'cannot back out file 1: file 2 (2.csv) has since loaded over its rows in item',
    );
    await w.run('backout', { id: 2 });
    await w.run('backout', { id: 1 });
    expect(await w.rows('select code from item')).toEqual([['z']]);
  });

  it('backs out under a contract that has since changed or broken', async () => {
    const w = await workspaceWith(kind, using(steps['an append']));
    await w.load('feed', { '1.csv': first, '2.csv': second });
    w.write('interfaces/feed.yaml', 'layout: feed\nload: [{ from: item, into: item, set: { qty: 7 } }]');
    await w.run('backout', { id: 1 });
    w.write('interfaces/feed.yaml', 'nonsense: true');
    await w.run('backout', { id: 2 });
    expect(await w.rows(everything)).toEqual([]);
  });

  it('puts a held file in the place of the one whose name it has', async () => {
    const w = await workspaceWith(kind, using(steps['an append']));
    for (const text of [first, second]) await w.loadOne('feed', 'same.csv', text);
    await expect(w.run('resolve', { id: 2, as: 'accepted' })).rejects.toThrow(/back that one out/);
    await w.run('backout', { id: 1 });
    await w.run('replay', { id: 2 });
    expect((await w.run('replay', { id: 1 })).files[0].status).toBe('held');
    expect(await w.rows('select code from item order by 1')).toEqual([['b'], ['c']]);
  });

  it('gives one effect to an act that is submitted twice at once, and audits each', async () => {
    const w = await workspaceWith(
      kind,
      using('{ from: item, into: item, rules: [{ field: code, in: known.code }] }', 'create table known (code text)'),
    );
    await w.loadOne('feed', '1.csv', first);
    await w.query(`insert into known values ('a'), ('b')`);
    const twice = async (name) => {
      const results = await Promise.all([1, 2].map(() => w.run(name, { id: 1, reason: 'why' })));
      expect(results.map(({ acted, outcome }) => `${acted} ${outcome}`).sort()).toEqual(['false well', 'true well']);
    };
    await twice('replay');
    expect(await w.rows('select count(*) from item')).toEqual([[2]]);
    await twice('backout');
    expect(await w.rows(trail)).toEqual([
      ['tester', 'replay', 'file 1', 'why', 'accepted'],
      ['tester', 'replay', 'file 1', 'why', 'nothing to do'],
      ['tester', 'backout', 'file 1', 'why', 'backed-out'],
      ['tester', 'backout', 'file 1', 'why', 'nothing to do'],
    ]);
    expect((await w.run('show', { id: 1 })).history.map(({ act, status }) => `${act} ${status}`)).toEqual([
      'load rejected',
      'replay accepted',
      'backout backed-out',
    ]);
  });

  it('audits a refusal, at the real time whatever the clock says', async () => {
    const w = await workspaceWith(kind, using(steps['an append']));
    await w.loadOne('feed', '1.csv', lines('code,qty', 'a,x'));
    await expect(w.run('backout', { id: 1, now: '2001-01-01T00:00:00Z' })).rejects.toThrow(/it is rejected/);
    const [[at, result]] = await w.rows('select made_at, result from waybill.audit');
    expect([at > '2002', result]).toEqual([true, 'refused: it is rejected, so none of its rows are loaded']);
    await expect(w.run('replay', { id: 9 })).rejects.toMatchObject({ kind: 'usage' });
  });
});
