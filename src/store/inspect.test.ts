import { chmodSync, readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { freshFolder, freshStore, select, stores } from '../../test/support/stores.ts';
import { Failure } from '../finding/failure.ts';

const TABLE = 'create table t (n int); insert into t values (1), (2); create sequence numbers';

async function rowsOf(store, sql) {
  const rows = [];
  for await (const page of store.inspect(sql)) rows.push(...page.rows);
  return rows;
}

describe.each(stores)("a user's query on %s", (kind) => {
  it('may be any query', async () => {
    const store = await freshStore(kind, TABLE);
    expect(await rowsOf(store, "-- note\nwith a as (select n from t) select sum(n), 'drop; it' from a;")).toEqual([
      [3, 'drop; it'],
    ]);
    expect(await rowsOf(store, '(select 1) union all values (1)')).toEqual([[1], [1]]);
    expect(await rowsOf(store, 'select n from t where n > 5')).toEqual([]);
    expect(await rowsOf(store, 'select * from generate_series(1, 20000)')).toHaveLength(20_000);
    expect(await rowsOf(store, 'explain select * from t')).not.toEqual([]);
  });

  it('changes no table and writes no file', async () => {
    const store = await freshStore(kind, TABLE);
    const folder = freshFolder();
    chmodSync(folder, 0o777);
    const ownFile = kind === 'duckdb' ? store.place : `${folder}/out`;
    for (const sql of [
      'delete from t',
      'select 1; delete from t',
      'commit; drop table t',
      'select 1; commit; drop table t',
      'with gone as (delete from t returning n) select * from gone',
      'explain analyze delete from t',
      'explain select 1; commit; drop table t',
      "select nextval('numbers')",
      'select * into other from t',
      `copy t to '${folder}/out'`,
      `with out as (copy t to '${ownFile}') select 1`,
      `explain analyze copy t to '${ownFile}'`,
      `select * from query('with out as (copy t to ''${ownFile}'') select 1')`,
      `select lo_export(lo_from_bytea(0, 'x'), '${folder}/out')`,
      `attach '${folder}/other.duckdb'`,
      'select * from enable_logging()',
      '',
    ]) {
      await expect(rowsOf(store, sql), sql).rejects.toMatchObject({ kind: 'usage' });
    }
    expect(await select(store, 'select count(*) as n from t')).toEqual([{ n: 2 }]);
    expect(readdirSync(folder)).toEqual([]);
  });

  it('fails, and does not just stop, at a bad row far into its result', async () => {
    const sql =
      "select cast(case when n = 150000 then 'x' else '1' end as int), repeat('y', 200) || n from generate_series(1, 150000) g (n)";
    const failure = await rowsOf(await freshStore(kind), sql).then(
      (rows) => rows.length,
      (error) => error,
    );
    expect(failure).toBeInstanceOf(Failure);
    expect(failure.message).toMatch(/["']x["']/);
  });

  it('says where a mistake is', async () => {
    await expect(rowsOf(await freshStore(kind), 'select 1 frm x y')).rejects.toThrow(/syntax error at or near/);
  });
});
