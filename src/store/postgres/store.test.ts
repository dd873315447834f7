import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { freePort } from '../../../test/support/postgres.ts';
import { freshDatabase, freshStore, openForTest, select } from '../../../test/support/stores.ts';
import { openStore } from '../open.ts';
import { migrateLedger } from '../schema/ledger-version.ts';
import { openPool } from './pool.ts';

const columns = [{ name: 'n', type: { kind: 'integer', scale: 0, precision: 9 } }];
const refusal = (url) => openStore({ kind: 'postgres', url }).catch((error) => error);

describe('PostgreSQL', () => {
  it('lets a listener release its connection twice', async () => {
    const pool = openPool(await freshDatabase(), 'listener');
    const release = await new Promise((resolve) => pool.connect((_error, _client, done) => resolve(done)));
    release();
    release();
    expect([pool.totalCount, pool.idleCount]).toEqual([1, 1]);
    await pool.end();
  });

  it("commits durably, and holds its locks while idle, whatever the server's own settings", async () => {
    const options = encodeURIComponent('-c synchronous_commit=off -c idle_in_transaction_session_timeout=200');
    const store = await openForTest({ kind: 'postgres', url: `${await freshDatabase()}?options=${options}` });
    const afterRest = async (transaction) => {
      await transaction.lock('job');
      await sleep(600);
      return transaction.query('show synchronous_commit');
    };
    expect(await store.transaction(afterRest, { onlyLocks: true })).toEqual([{ synchronous_commit: 'on' }]);
    await expect(store.transaction(afterRest)).rejects.toMatchObject({ kind: 'outside' });
  });

  it('names the server that cannot be reached, and not the password', async () => {
    const place = `127.0.0.1:${await freePort()}/bank`;
    const failure = await refusal(`postgres://ann:s3cret@${place}?password=s3cret`);
    expect(failure).toMatchObject({
      kind: 'outside',
      message: expect.stringContaining(`postgres://ann@${place}: connect ECONNREFUSED`),
    });
    expect(failure.stack).not.toContain('s3cret');
  });

  it('says that a password is wrong without showing it', async () => {
    const failure = await refusal((await freshDatabase()).replace('postgres@', 'ann:s3cret@'));
    expect(failure).toMatchObject({
      kind: 'outside',
      message: expect.stringContaining('password authentication failed'),
    });
    expect(failure.stack).not.toContain('s3cret');
  });

  it('leaves no socket open where the server wants a password and there is none', async () => {
    const sockets = () => process.getActiveResourcesInfo().filter((name) => name === 'TCPSocketWrap').length;
    const url = (await freshDatabase()).replace('postgres@', 'ann@');
    const before = sockets();
    expect(await refusal(url)).toMatchObject({ kind: 'outside', message: expect.stringContaining('password') });
    await expect.poll(sockets, { timeout: 5000 }).toBeLessThanOrEqual(before);
  });

  it.each(['s3/cret', '1/s3cret', '1#s3cret', '1?s3cret'])(
    'refuses the unencoded password %s without showing it',
    async (password) => {
      const failure = await refusal(`postgres://127.0.0.1:${password}@127.0.0.1/bank`);
      expect(failure).toMatchObject({ kind: 'usage', message: expect.not.stringContaining('cret') });
    },
  );

  it('reports a connection lost during a bulk append, and connects again', async () => {
    const store = await freshStore('postgres', 'create table t (n int)');
    const load = store.transaction(async (transaction) => {
      const [{ pid }] = await transaction.query('select pg_backend_pid() as pid');
      async function* rows() {
        for (let n = 0; n < 600_000; n++) {
          if (n === 450_000) await select(store, 'select pg_terminate_backend($1)', [pid]);
          yield [n];
        }
      }
      await transaction.appendRows({ name: 't' }, columns, rows());
    });
    await expect(load).rejects.toMatchObject({ kind: 'outside' });
    expect(await select(store, 'select count(*) as n from t')).toEqual([{ n: 0 }]);
  });

  it("undoes a savepoint's work alone, and reports a trigger's own words", async () => {
    const store = await freshStore(
      'postgres',
      `create table t (n int);
      create function guard() returns trigger language plpgsql as $$ begin if new.n = 3 then raise 'not three'; end if; return new; end $$;
      create trigger guarded before insert on t for each row execute function guard()`,
    );
    await store.transaction(async (transaction) => {
      const append = (rows) => transaction.savepoint(() => transaction.appendRows({ name: 't' }, columns, rows));
      await append([[1]]);
      await expect(append([[2], [3]])).rejects.toMatchObject({
        message: 'not three',
        violation: { type: 'trigger', row: 2 },
      });
      await append([[4]]);
      expect((await transaction.describe({ name: 't' })).triggers).toEqual(['guarded']);
    });
    expect(await select(store, 'select n from t order by n')).toEqual([{ n: 1 }, { n: 4 }]);
  });

  it('reports a trigger that refuses an append before its first row', async () => {
    const store = await freshStore(
      'postgres',
      `create table t (n int);
      create function closed() returns trigger language plpgsql as $$ begin raise 'closed'; end $$;
      create trigger closed before insert on t for each statement execute function closed()`,
    );
    const load = store.transaction((transaction) => transaction.appendRows({ name: 't' }, columns, [[1]]));
    await expect(load).rejects.toMatchObject({ message: 'closed', violation: { type: 'trigger' } });
  });

  it('appends through a view, and never cuts text to fit', async () => {
    const store = await freshStore(
      'postgres',
      'create domain code as varchar(3); create table t (n code); create view v as table t',
    );
    const append = (name, value) =>
      store.transaction((t) => t.appendRows({ name }, [{ name: 'n', type: { kind: 'text', scale: 0 } }], [[value]]));
    await append('v', 'abc');
    for (const name of ['t', 'v'])
      await expect(append(name, 'abcd')).rejects.toMatchObject({ violation: { type: 'value' } });
    expect(await select(store, 'table t')).toEqual([{ n: 'abc' }]);
  });

  it("keeps the user's tables out of the ledger's schema when the role is named waybill", async () => {
    const url = await freshDatabase();
    const owner = await openForTest({ kind: 'postgres', url });
    await owner.transaction((t) =>
      t.script(
        `create role waybill login password 'p'; create schema authorization waybill; grant all on schema public to waybill`,
      ),
    );
    const store = await openForTest({ kind: 'postgres', url: url.replace('postgres@', 'waybill:p@') });
    await migrateLedger(store, ['create table waybill.file (id int)']);
    const table = await store.transaction((t) =>
      t.run('create table mine (n int)').then(() => t.describe({ name: 'mine' })),
    );
    expect(table.table.schema).toBe('public');
  });
});
