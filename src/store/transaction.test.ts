import { describe, expect, it } from 'vitest';
import { freshStore, select, stores } from '../../test/support/stores.ts';
import { literal } from './dialect.ts';
import { ConflictFailure, SqlFailure } from './failures.ts';
import { parseTableName, quoteName, quoteTable } from './names.ts';

const COUNTER = 'create table counter (id int primary key, n int); insert into counter values (1, 0), (2, 0)';
const total = async (store) => (await select(store, 'select sum(n) as n from counter'))[0].n;

function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

describe.each(stores)('a transaction on %s', (kind) => {
  it('commits, rolls back when asked, and rolls back on an error', async () => {
    const store = await freshStore(kind, COUNTER);
    const bump = (transaction) => transaction.run('update counter set n = n + $1', [1]);
    expect(await store.transaction(bump)).toBe(2);
    expect(await store.transaction(bump, { mode: 'roll-back' })).toBe(2);
    await expect(store.transaction((t) => bump(t).then(() => Promise.reject(new Error('no'))))).rejects.toThrow('no');
    await expect(store.transaction(bump, { mode: 'read-only' })).rejects.toThrow(/read-only/);
    expect(await total(store)).toBe(2);
  });

  it('does not report success after an error that its caller swallowed', async () => {
    const store = await freshStore(kind, COUNTER);
    const work = store.transaction(async (transaction) => {
      await transaction.run('update counter set n = 1');
      await transaction.run('select nonsense').catch(() => {});
    });
    await expect(work).rejects.toBeInstanceOf(SqlFailure);
    expect(await total(store)).toBe(0);
  });

  it('gives values in their plain form', async () => {
    const sql = `select 1.5::numeric(9, 3) as a, -0.05::numeric(38, 2) as b, 9007199254740991::bigint as c, 9007199254740993::bigint as d,
      date '0001-02-03' as e, time '04:05:06.70' as f, timestamp '2027-01-02 03:04:05' as g, timestamptz '2027-06-01 12:00:00.5+02' as h,
      true as i, null::int as j, 'a'::bytea as k, $1::date + $2::int as l, $3::numeric(20, 2) as m`;
    expect(
      Object.values((await select(await freshStore(kind), sql, ['2027-02-28', 1, '123456789012345678.01']))[0]),
    ).toEqual([
      '1.500',
      '-0.05',
      9007199254740991,
      '9007199254740993',
      '0001-02-03',
      '04:05:06.7',
      '2027-01-02T03:04:05',
      '2027-06-01T10:00:00.5Z',
      true,
      null,
      '\\x61',
      '2027-03-01',
      '123456789012345678.01',
    ]);
  });

  it('counts the rows of a merge, and returns those asked for', async () => {
    const store = await freshStore(kind, COUNTER);
    await store.transaction(async (transaction) => {
      const merge = `merge into counter using (values (2), (3)) s (id) on s.id = counter.id
        when matched then update set n = 5 when not matched then insert values (s.id, 5)`;
      expect(await transaction.run(merge)).toBe(2);
      expect(await transaction.query('delete from counter where id = 3 returning n')).toEqual([{ n: 5 }]);
      await transaction.script('-- nothing but a comment');
    });
  });

  it('keeps names and text as they were given', async () => {
    const store = await freshStore(kind);
    const odd = `a"; drop table x; --\\'é$1`;
    await store.transaction(async (transaction) => {
      const table = parseTableName(quoteTable({ schema: 'a.b', name: odd }));
      const value = literal(store.dialect, odd, { kind: 'text', scale: 0 });
      await transaction.script(
        `create schema "a.b"; create table ${quoteTable(table)} as select ${value} as ${quoteName(odd)}`,
      );
      expect(await transaction.query(`select * from ${quoteTable(table)}`)).toEqual([{ [odd]: odd }]);
      expect((await transaction.describe(table)).table).toEqual({ schema: 'a.b', name: odd });
    });
    expect(() => quoteName('é'.repeat(32))).toThrow('63 bytes');
  });

  it('streams two results in order, between other statements', async () => {
    const store = await freshStore(kind, 'create table t as select n::int as n from generate_series(1, 150000) g (n)');
    const work = async (transaction) => {
      const rising = transaction.stream('select n, n from t order by 1')[Symbol.asyncIterator]();
      let seen = 0;
      for await (const page of transaction.stream('select n from t where n > $1 order by n desc', [0])) {
        const other = (await rising.next()).value;
        expect(other.columns).toEqual(['n', 'n']);
        expect(
          page.rows.every(([n], place) => n === 150_000 - seen - place && other.rows[place][1] === seen + place + 1),
        ).toBe(true);
        seen += page.rows.length;
        await transaction.query('select 1');
      }
      const pages = [];
      for await (const page of transaction.stream('select n from t where n < 0')) pages.push(page);
      return { seen, pages };
    };
    expect(await store.transaction(work, { mode: 'read-only' })).toEqual({
      seen: 150_000,
      pages: [{ columns: ['n'], rows: [] }],
    });
  });

  it('drops temporary tables at its end', async () => {
    const store = await freshStore(kind);
    const table = await store.transaction(async (transaction) => {
      const made = await transaction.temporary('stage', { as: 'select 1 as one' });
      expect((await transaction.describe(made)).table).toEqual(made);
      return made;
    });
    expect(await store.transaction((transaction) => transaction.describe(table))).toBeNull();
  });

  it('takes turns under a lock, and sees what the last holder wrote', async () => {
    const store = await freshStore(kind, COUNTER);
    const bump = async (transaction) => {
      await transaction.lock('counter');
      await transaction.lock('counter');
      const [{ n }] = await transaction.query('select n from counter where id = 1');
      await transaction.run('update counter set n = $1 where id = 1', [n + 1]);
    };
    await Promise.all(Array.from({ length: 12 }, () => store.transaction(bump)));
    expect(await total(store)).toBe(12);
  });

  it('ends a deadlock with a conflict', async () => {
    const store = await freshStore(kind);
    const gates = { a: gate(), b: gate() };
    const cross = (first, second) =>
      store.transaction(async (transaction) => {
        await transaction.lock(first);
        gates[first].open();
        await gates[second].opened;
        await transaction.lock(second);
      });
    const results = await Promise.allSettled([cross('a', 'b'), cross('b', 'a')]);
    expect(results.filter(({ reason }) => reason).map(({ reason }) => reason)).toEqual([expect.any(ConflictFailure)]);
  });

  it('runs the work again after a conflict', async () => {
    const store = await freshStore(kind, COUNTER);
    let attempts = 0;
    const work = async (transaction) => {
      await transaction.query('select * from counter');
      if (++attempts === 1) await store.transaction((rival) => rival.run('update counter set n = n + 10 where id = 1'));
      await transaction.run('update counter set n = n + 1 where id = 1');
    };
    await store.transaction(work, { snapshot: true, retries: 1 });
    expect([attempts, await total(store)]).toEqual([2, 11]);
  });

  it.each([
    ['(1, 1, 1)', { type: 'unique' }],
    ['(2, null, 1)', { type: 'not-null', table: 'child', column: 'n' }],
    ['(2, -1, 1)', { type: 'check', table: 'child' }],
    ['(2, 1, 9)', { type: 'foreign-key' }],
    ["(2, 'x', 1)", { type: 'value' }],
  ])('says why the row %s is refused', async (row, violation) => {
    const child =
      'create table child (id int primary key, n int not null check (n > 0), parent int references counter (id))';
    const store = await freshStore(kind, `${COUNTER}; ${child}; insert into child values (1, 1, 1)`);
    await expect(store.transaction((t) => t.run(`insert into child values ${row}`))).rejects.toMatchObject({
      kind: 'refused',
      violation,
    });
  });

  it('describes a table that another application made', async () => {
    const store = await freshStore(
      kind,
      `${COUNTER}; create sequence numbers;
      create table orders (id bigint primary key default nextval('numbers'), "the code" varchar(8) not null default 'x',
        amount numeric(12, 2) check (amount > 0), ratio float8, counter_id int references counter (id), day date,
        twice bigint generated always as (id * 2) ${kind === 'postgres' ? 'stored' : 'virtual'}, unique (day, counter_id));
      create unique index by_code on orders ("the code", day); create unique index by_sum on orders ((id + counter_id));
      create view recent as select id from orders`,
    );
    const describeTable = (name) => store.transaction((transaction) => transaction.describe({ name }));
    const orders = await describeTable('orders');
    expect(orders).toMatchObject({
      view: false,
      columns: [
        { name: 'id', type: { kind: 'integer' }, bits: 64, nullable: false, identity: true },
        {
          name: 'the code',
          type: { kind: 'text' },
          size: kind === 'postgres' ? 8 : null,
          default: expect.stringContaining("'x'"),
        },
        { type: { kind: 'decimal', scale: 2 }, precision: 12, nullable: true, default: null },
        { type: null },
        { precision: 9, generated: false },
        { type: { kind: 'date' } },
        { generated: true, default: null },
      ],
      primaryKey: { columns: ['id'] },
      foreignKeys: [{ columns: ['counter_id'], references: { name: 'counter' }, referencedColumns: ['id'] }],
      checks: [{ columns: ['amount'], expression: expect.stringMatching(/amount > \(?0/) }],
      triggers: [],
    });
    expect(orders.uniqueKeys.map(({ columns }) => columns).sort()).toEqual([
      ['day', 'counter_id'],
      ['the code', 'day'],
    ]);
    expect(await describeTable('recent')).toMatchObject({ view: true, primaryKey: null });
    expect(await describeTable('nothing')).toBeNull();
  });
});
