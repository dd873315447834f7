import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { quickStores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { archived, csv, differences, everyWay, TABLES } from './support.ts';

describe.each(quickStores)('verify on %s', (kind) => {
  it('accounts for all that Waybill did, and names each kind of damage by its file', async () => {
    const w = await workspaceWith(kind, everyWay());
    const files = [
      await w.loadOne('feed', '1.csv', csv('a,one,1', 'b,two,2')),
      await w.loadOne('feed', '2.csv', csv('b,later,3', 'c,three,4', 'd,bad,x')),
      await w.loadOne('feed', '3.csv', csv('c,undone,5', 'e,five,6')),
    ];
    await w.run('backout', { id: 3 });
    await w.run('import', { table: 'own_keyed', file: w.write('fix.csv', csv('c,imported,9')) });
    await w.run('import', { table: 'keyed', key: 'code', file: w.write('fix.csv', csv('c,imported,9')) });
    const clean = { files: 3, contents: 3, tables: 7, compared: 28, uncompared: 0, differences: [], outcome: 'well' };
    expect(await w.run('verify')).toMatchObject(clean);

    for (const table of TABLES) await w.query(`update ${table} set name = 'edited' where code = 'a'`);
    const edited = await w.run('verify');
    expect(edited.outcome).toBe('refused');
    expect(edited.differences.map(({ kind, name, message }) => [kind, name, /to (\w+)/.exec(message)[1]])).toEqual(
      TABLES.toSorted().map((table) => ['edit', '1.csv', table]),
    );
    expect(await w.run('verify', { allowEdits: true })).toMatchObject({ outcome: 'well', sound: true });
    expect(await w.run('verify', { file: 2 })).toMatchObject({ files: 1, compared: 14, differences: [] });
    for (const table of TABLES) await w.query(`update ${table} set name = 'one' where code = 'a'`);

    for (const table of TABLES) await w.query(`delete from ${table} where code = 'b' and qty = 3`);
    expect(await differences(w)).toEqual(TABLES.map(() => 'edit table 2'));

    await w.query(`insert into plain (code, _file_id) values ('x', 3), ('y', 99)`);
    await w.query('update waybill.file set loaded = loaded + 1 where id = 1');
    await w.query(`update waybill.file set status = 'rejected' where id = 2`);
    const [[undo]] = await w.rows(`select undo from waybill.effect where file_id = 2 and target like '%."keyed"'`);
    await w.query(`delete from ${JSON.parse(undo).shadow} where code = 'b' and _role = 'changed'`);
    await w.query('drop table own_log');
    rmSync(archived(w, files[0].sha256));
    const bytes = readFileSync(archived(w, files[2].sha256));
    bytes[20] ^= 1;
    writeFileSync(archived(w, files[2].sha256), bytes);
    const faults = async (input) => (await differences(w, input)).filter((one) => one.startsWith('fault'));
    const all = [
      'archive 1',
      'archive 3',
      'ledger 1',
      'ledger 2',
      'table 1',
      'table 2',
      'table 3',
      'table null',
      'undo 2',
    ];
    expect(await faults({})).toEqual(all.map((one) => `fault ${one}`));
    expect(await faults({ file: 3, quick: true })).toEqual(['fault table 3']);
    expect((await w.run('verify', { allowEdits: true })).outcome).toBe('refused');
    await expect(w.run('verify', { interface: 'fed' })).rejects.toThrow('feed');
  });
});

it("takes a sender's marks for no edit, and still misses a row", async () => {
  const w = await workspaceWith('postgres', {}, 'epod-ttm');
  await w.run('load', { interface: 'epod-import', files: ['samples/import_0001.xml'] });
  await w.run('send', { interface: 'epod-ttm' });
  expect(await differences(w)).toEqual([]);
  await w.query(`delete from epod_job where job_id = 'J1'`);
  expect(await differences(w)).toEqual(['edit table 1']);
});
