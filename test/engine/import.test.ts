import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import writeXlsx from 'write-excel-file/node';
import { stores } from '../support/stores.ts';
import { marks, workspaceWith } from '../support/workspace.ts';
import { lines } from './contracts.ts';

const files = {
  'schema/001.sql': `
    create table rate (code text primary key, "Long name" text, rate numeric(6, 2) not null default 1, live boolean);
    create table note (words text, day date)`,
  'reference/rate.csv': lines('\ufeffcode,Long name,rate', '007,"Bond, J",1.50', 'b,B,2'),
  'reference/note.csv': lines('words', 'seeded'),
};
const rates = 'select * from rate order by 1';

async function importing(kind) {
  const w = await workspaceWith(kind, files);
  return {
    ...w,
    into: (table, text, options = {}) => w.run('import', { table, file: w.write('rows.csv', text), ...options }),
  };
}

describe.each(stores)('import on %s', (kind) => {
  it('upserts by the key, leaves the columns that the file lacks, and is audited', async () => {
    const w = await importing(kind);
    const result = await w.into('rate', lines('CODE,long name,live', '007,,true', 'c,C,N'), { reason: 'new list' });
    expect(result).toMatchObject({ added: 1, updated: 1, removed: 0, outcome: 'well' });
    expect(await w.rows(rates)).toEqual([
      ['007', null, '1.50', true],
      ['b', 'B', '2.00', null],
      ['c', 'C', '1.00', false],
    ]);
    expect(await w.rows('select action, subject, reason from waybill.audit')).toEqual([
      ['import', 'rows.csv into rate', 'new list'],
    ]);
    expect(await w.statuses()).toEqual([]);
  });

  it('with --replace also removes the other rows, unless it is a dry run', async () => {
    const w = await importing(kind);
    expect(await w.into('rate', lines('code', 'b'), { replace: true, dryRun: true })).toMatchObject({ removed: 1 });
    expect(await w.rows(rates)).toHaveLength(2);
    await w.into('rate', lines('code', 'b'), { replace: true });
    expect(await w.rows(rates)).toEqual([['b', 'B', '2.00', null]]);
  });

  it('changes nothing if any row is wrong, and gives the lines', async () => {
    const w = await importing(kind);
    const result = await w.into('rate', lines('code,rate', 'x,1', 'y,1.2345', 'x,2', 'z,10000'));
    expect([result.outcome, marks(result.files[0]).sort()]).toEqual([
      'refused',
      ['3 too-many-decimals', '4 repeated', '5 overflow'],
    ]);
    expect((await w.into('rate', lines('code,rait', 'x,1'), { replace: true })).outcome).toBe('refused');
    expect(await w.rows(rates)).toHaveLength(2);
  });

  it('asks how to match the rows of a table that has no key', async () => {
    const w = await importing(kind);
    const rows = lines('words,day', 'seeded,2027-03-01');
    await expect(w.into('note', rows)).rejects.toThrow('say --key COLUMNS, --append or --replace');
    await w.into('note', rows, { key: 'words' });
    await w.into('note', rows, { append: true });
    expect(await w.rows('select * from note')).toEqual(Array(2).fill(['seeded', '2027-03-01']));
  });

  it('reads a spreadsheet', async () => {
    const w = await importing(kind);
    const file = join(w.directory, 'rates.xlsx');
    await writeXlsx([
      ['code', 'rate'],
      ['008', 0.1],
    ]).toFile(file);
    await w.run('import', { table: 'rate', file });
    expect(await w.rows(`select rate from rate where code = '008'`)).toEqual([['0.10']]);
  });
});
