import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stores } from '../support/stores.ts';
import { example } from './example.ts';

const NAME = 'W_093096.TPB';

describe.each(stores)('Horizon on %s', (kind) => {
  it('H7: other bytes under an accepted name and date are held until the first is backed out', async () => {
    const w = await example(kind, 'horizon-mi');
    const first = readFileSync(join(w.directory, 'samples', NAME), 'ascii');
    const second = first.replace('2913', '2914');
    const stock = () => w.rows('select business_date, quantity from mi_stock order by 1');
    for (const text of [first, first, second, first.replaceAll('20020403', '20030403')]) await w.one(NAME, text);
    await w.act('replay', 3);
    await expect(w.act('resolve', 3, { as: 'accepted' })).rejects.toMatchObject({ kind: 'refused' });
    expect(await w.statuses()).toEqual(['accepted', 'duplicate', 'held', 'accepted']);

    await w.act('backout', 1);
    expect(await stock()).toEqual([['2003-04-03', 2913]]);
    await w.act('replay', 3);
    await w.act('replay', 1);
    expect(await w.statuses()).toEqual(['held', 'duplicate', 'accepted', 'accepted']);
    expect(await stock()).toEqual([
      ['2002-04-03', 2914],
      ['2003-04-03', 2913],
    ]);
    expect(await w.column('select _file_id from mi_cash_account')).toEqual([3, 4]);
  });
});
