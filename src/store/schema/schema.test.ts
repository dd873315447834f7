import { describe, expect, it } from 'vitest';
import { freshStore, select, stores } from '../../../test/support/stores.ts';
import { ensureTable } from './layout-tables.ts';
import { migrateLedger } from './ledger-version.ts';
import { applyMigrations } from './migrations.ts';
import { seedReference } from './reference.ts';

const describeTable = (store, name) => store.transaction((transaction) => transaction.describe({ name }));
const files = (texts) => Object.entries(texts).map(([name, text]) => ({ name, text }));
const seed = (store, texts) =>
  seedReference(
    store,
    Object.keys(texts).map((name) => ({ name, path: `${name}.csv` })),
    (path) => texts[path.slice(0, -4)].split('\n').map((row, place) => ({ line: place + 1, cells: row.split(',') })),
  );

describe.each(stores)('on %s', (kind) => {
  describe('the ledger', () => {
    const versions = ['create table waybill.file (id int)', () => 'insert into waybill.file values (1)'];

    it('is brought up to date once, however many start together', async () => {
      const store = await freshStore(kind);
      await Promise.all([1, 2, 3].map(() => migrateLedger(store, versions.slice(0, 1))));
      await Promise.all([1, 2, 3].map(() => migrateLedger(store, versions)));
      expect(await select(store, 'select id from waybill.file')).toEqual([{ id: 1 }]);
    });

    it('is left as it was by a migration that fails', async () => {
      const store = await freshStore(kind);
      await expect(migrateLedger(store, [...versions, 'select nonsense'])).rejects.toThrow('nonsense');
      await migrateLedger(store, versions);
      expect(await select(store, 'select id from waybill.file')).toEqual([{ id: 1 }]);
    });

    it('is refused if a newer version made it', async () => {
      const store = await freshStore(kind);
      await migrateLedger(store, versions);
      await expect(migrateLedger(store, versions.slice(0, 1))).rejects.toThrow(/newer Waybill.*version 2.*up to 1/);
    });
  });

  describe("the user's migrations", () => {
    const first = { '2_table.sql': 'create table t (v text);\n' };

    it("apply once, in order of number, in this store's variant", async () => {
      const store = await freshStore(kind);
      const all = files({
        '10_row.sql': "insert into t values ('any')",
        '10_row.postgres.sql': "insert into t values ('postgres')",
        '10_row.duckdb.sql': "insert into t values ('duckdb')",
        ...first,
      });
      const applied = await Promise.all([applyMigrations(store, all), applyMigrations(store, all)]);
      expect(applied.flat().sort()).toEqual([`10_row.${kind}.sql`, '2_table.sql']);
      expect(
        await applyMigrations(
          store,
          all.map(({ name, text }) => ({ name, text: text.replaceAll('\n', '\r\n') })),
        ),
      ).toEqual([]);
      expect(await select(store, 'select v from t')).toEqual([{ v: kind }]);
    });

    it.each([
      [{ '2_table.sql': 'create table t (w text)' }, '2_table.sql has changed'],
      [{ ...first, '1_early.sql': 'select 1' }, '1_early.sql is new'],
      [{ ...first, '02_other.sql': 'select 1' }, 'the same number'],
      [{ 'views.sql': 'select 1' }, 'views.sql: a migration'],
      [{ '3_own.sql': 'create table u (n int); commit; select 1' }, '3_own.sql: leave out COMMIT'],
      [{ '3_bad.sql': 'create table u (n int); select nonsense' }, /^3_bad.sql: .*nonsense/],
      [{ '3_typo.sql': 'create table u (n int); selec 1' }, /^3_typo.sql: syntax error/],
    ])('refuse %o', async (texts, message) => {
      const store = await freshStore(kind);
      await applyMigrations(store, files(first));
      await expect(applyMigrations(store, files(texts))).rejects.toThrow(message);
      expect(await describeTable(store, 'u')).toBeNull();
    });

    it('can have a view over a table that is made on demand', async () => {
      const store = await freshStore(kind);
      const supply = async (name) => name === 'item' && (await seed(store, { item: 'code\n007' })).length > 0;
      await applyMigrations(store, files({ '1.sql': 'create view v as select code from item' }), { supply });
      expect(await select(store, 'select code from v')).toEqual([{ code: '007' }]);
      await expect(applyMigrations(store, files({ '2.sql': 'select * from other' }), { supply })).rejects.toThrow(
        /^2.sql: .*other/,
      );
    });
  });

  describe('reference rows', () => {
    const TABLES = `create table line (id int primary key, rate numeric(4, 2), until date);
      create table item (code text not null, line int references line (id))`;

    it('seed their tables once, parents first', async () => {
      const store = await freshStore(kind, TABLES);
      const texts = { item: 'Code,line\n007,1', line: 'id,rate,until\n1,1.5,\n2,,2027-01-31' };
      expect(await seed(store, texts)).toEqual(['line', 'item']);
      await store.transaction((transaction) => transaction.run('delete from item'));
      expect(await seed(store, texts)).toEqual([]);
      expect(await select(store, 'select * from line order by id')).toEqual([
        { id: 1, rate: '1.50', until: null },
        { id: 2, rate: null, until: '2027-01-31' },
      ]);
      expect(await select(store, 'select * from item')).toEqual([]);
    });

    it('name the file and line of a fault', async () => {
      const store = await freshStore(kind, TABLES);
      for (const [text, message] of [
        ['id,rate\n1,1\n2,1.234', 'line.csv:3: "1.234" does not fit the column rate'],
        ['id,rate\n1,100', 'line.csv:2: "100" does not fit'],
        ['id,until\n1,2027-02-29', 'line.csv:2: "2027-02-29" does not fit'],
        ['id\n1\n2\n3\n2\n5\n6', /^line.csv:5: .*duplicate/i],
        ['id\n1\n99999999999\n3', 'line.csv:3: '],
        ['id,colour\n1,red', 'line.csv:1: line has no column "colour"'],
        ['id\n1,2', 'line.csv:2: 2 values for 1 columns'],
      ]) {
        await expect(seed(store, { line: text })).rejects.toThrow(message);
      }
      expect(await seed(store, { line: 'id\n1' })).toEqual(['line']);
    });
  });

  describe('a table for a layout', () => {
    const n = (kind, precision, scale = 0) => ({ name: 'n', type: { kind, precision, scale } });
    const note = { name: 'note', type: { kind: 'text', scale: 0 } };
    const load = (store, columns, row) =>
      store.transaction(async (transaction) => {
        const table = await ensureTable(transaction, { name: 't' }, columns);
        if (row) await transaction.appendRows(table.table, columns, [row]);
        return table;
      });

    it('is made, gains columns and widens, keeping its rows', async () => {
      const store = await freshStore(kind);
      expect(await load(store, [n('integer', 5)], [1])).toMatchObject({ ours: true, created: true });
      expect(await load(store, [n('integer', 12), note], [10 ** 11, 'new'])).toMatchObject({
        ours: true,
        created: false,
      });
      await load(store, [n('decimal', 4, 2)], [250]);
      await load(store, [n('integer', 1)], [3]);
      expect(await select(store, 'select n, note from t order by n')).toEqual([
        { n: '1.00', note: null },
        { n: '2.50', note: null },
        { n: '3.00', note: null },
        { n: '100000000000.00', note: 'new' },
      ]);
    });

    it('refuses a change that could lose data, with a migration that settles it', async () => {
      const store = await freshStore(kind);
      await load(store, [{ ...note, name: 'n' }], ['007']);
      const { message } = await load(store, [n('integer', 5)]).catch((error) => error);
      await applyMigrations(store, files({ '1.sql': message.split('\n')[1] }));
      expect(await load(store, [n('integer', 5)])).toMatchObject({ ours: true });
      expect(await select(store, 'select n from t')).toEqual([{ n: 7 }]);
    });

    it('is never altered once the user has made it their own', async () => {
      const store = await freshStore(kind);
      await load(store, [n('integer', 5)]);
      await applyMigrations(store, files({ '1.sql': 'drop table t; create table t (n int)' }));
      expect(await load(store, [n('integer', 15), note])).toMatchObject({ ours: false, columns: [{ bits: 32 }] });
    });
  });
});
