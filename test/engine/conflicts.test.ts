import { expect, it } from 'vitest';
import { workspaceWith } from '../support/workspace.ts';
import { feed, items } from './contracts.ts';

/** A sequence outlasts a rollback, so every other write loses as it would to a deadlock. */
const SCHEMA = `create table item (code text primary key, name text, qty bigint, version bigint);
  create sequence tries;
  create function lose() returns trigger language plpgsql as $$
    begin if nextval('tries') % 2 = 1 then raise deadlock_detected; end if; return null; end $$;
  create trigger lose after insert or delete on item for each row execute function lose()`;

it('a load and a back-out that lose a deadlock are run again', async () => {
  const w = await workspaceWith('postgres', feed(items, 'load: [{ from: item, into: item, key: [code] }]', SCHEMA));
  const { id, status } = await w.loadOne('feed', 'a.csv', 'code\na\n');
  expect([status, await w.rows('select code from item')]).toEqual(['accepted', [['a']]]);
  await w.run('backout', { id });
  expect(await w.rows('select count(*), (select last_value from tries) from item')).toEqual([[0, 4]]);
});
