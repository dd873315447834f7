import { describe, expect, test } from 'vitest';
import { freshDatabase, stores } from '../support/stores.ts';
import { folderWith, waybill } from '../support/waybill.ts';

const table = `create table fee (name text, amount decimal(9, 2), due date);
  insert into fee values ('Ash', 1.5, '2027-03-01'), ('Birch', -120, null);`;

describe.each(stores)('on %s', (kind) => {
  async function workspace() {
    const cwd = folderWith({ 'waybill.yaml': '', 'schema/001_fee.sql': table });
    const env = kind === 'postgres' ? { WAYBILL_STORE: await freshDatabase() } : {};
    return (...words) => waybill(['sql', ...words], { cwd, env });
  }

  test('a result is a table for people, and an array of objects with --json', async () => {
    const sql = await workspace();
    expect(sql('select * from fee order by name').stdout.split('\n')).toEqual([
      'name    amount  due',
      '─────  ───────  ──────────',
      'Ash       1.50  2027-03-01',
      'Birch  -120.00  null',
      '2 rows',
      '',
    ]);
    expect(sql('select * from fee order by name', '--json').json()).toEqual([
      { name: 'Ash', amount: '1.50', due: '2027-03-01' },
      { name: 'Birch', amount: '-120.00', due: null },
    ]);
    expect(sql('select * from fee where false', '--json').json()).toEqual([]);
  });

  test('a long result is whole, and so are columns that share a name', async () => {
    const sql = await workspace();
    const query = 'select n, -n as n from generate_series(1, 25000) as numbers (n) order by 1';
    expect(sql(query, '--json').json()).toEqual(
      Array.from({ length: 25_000 }, (_, index) => ({ n: index + 1, n_2: -index - 1 })),
    );
    expect(sql(query).stdout.match(/^ *\d+ +-\d+$/gm)).toHaveLength(25_000);
  });

  test('nothing changes without --write', async () => {
    const sql = await workspace();
    expect(sql('delete from fee')).toMatchObject({ status: 2, stderr: expect.stringContaining('--write') });
    expect(sql('--write', '--json', "update fee set name = 'a;b returning'").json()).toEqual([{ changed: 2 }]);
    expect(sql('--write', '--json', 'delete from fee where amount > 0 returning amount;').json()).toEqual([
      { amount: '1.50' },
    ]);
  });

  test('a write is audited with its reason', async () => {
    const sql = await workspace();
    sql('--write', '--reason', 'sent twice', 'delete from fee');
    expect(sql('--json', 'select action, subject, reason, result from waybill.audit').json()).toEqual([
      { action: 'sql', subject: 'delete from fee', reason: 'sent twice', result: '2 rows changed' },
    ]);
  });

  test('several statements are kept together or not at all', async () => {
    const sql = await workspace();
    expect(sql('--write', 'delete from fee; delete from absent').status).toBe(2);
    expect(sql('--json', 'select count(*) as n from fee').json()).toEqual([{ n: 2 }]);
  });
});
