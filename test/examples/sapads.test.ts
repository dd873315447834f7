import { describe, expect, it } from 'vitest';
import { quickStores } from '../support/stores.ts';
import { errors, example, linesOf } from './example.ts';
import { payments } from './files.ts';

const DAY = '20040804';
const values = 'select value from sapads_payment';
const worth = (sequence, value, day = DAY) => payments(day, sequence, { value });

describe.each(quickStores)('SAPADS on %s', (kind) => {
  const sapads = () => example(kind, 'polfs-sapads', 'sapads-payments');

  it('P6: each listed check rejects the file at the line that breaks it', async () => {
    const w = await sapads();
    await w.query(`insert into branch values ('000001')`);
    const [name, good] = payments(DAY, 1, {}, { item: '177', line: '1066', value: '85.48' });
    const second = (row) => payments(DAY, 1, {}, row)[1];
    const [header, first, last, trailer] = good.split(/(?<=\n)/);
    const faults = {
      'record identifier': [good.replace(last, last.replace('PAYCR', 'PAYXX')), 3],
      'record order': [header + first + trailer + last, 4],
      source: [good.replace('POLFS', 'OTHER'), 1],
      'real date': [good.replace('20040901', '20040931'), 1],
      'name in the header': [good.replace('001.pay', '002.pay'), 1],
      'date of the name': [good.replace(last, last.replace(DAY, '20040803')), 3],
      'date after creation': [good.replace('20040901', '20040803'), 2],
      'known branch': [second({ branch: '999999' }), 3],
      'known item': [second({ item: '9999' }), 3],
      'line of the item': [second({ item: '177' }), 3],
      'signed value': [good.replace('00000000085.48', '-0000000085.48'), 3],
      'cut value': [good.replace('85.48', '85.4'), 3],
      'value with no point': [good.replace('85.48', '08548'), 3],
      'branch order': [second({ branch: '000001' }), 3],
      'branch and item twice': [payments(DAY, 1, { item: '0177', line: '1066' }, { item: '177', line: '1066' })[1], 3],
      count: [good.replace('PAYTR0000000004', 'PAYTR0000000002'), 4],
    };
    for (const [check, [text, line]] of Object.entries(faults)) {
      const file = await w.one(name, text);
      expect(file.status, check).toBe('rejected');
      expect(linesOf(errors(file)), check).toContain(line);
    }
    expect((await w.one(name, good)).status).toBe('accepted');
    expect(await w.rows('select trading_date, branch, item_id, line, value from sapads_payment order by 3')).toEqual([
      ['2004-08-04', '004925', 177, '1066', '85.48'],
      ['2004-08-04', '004925', 4908, '1028', '1.00'],
    ]);
  });

  it('P7: a failure loads nothing and lists every reason', async () => {
    const w = await sapads();
    await w.one(...worth(1, '5.00'));
    const rows = [{}, { item: '5563', value: 'x' }, { item: '177' }, { item: '1' }, {}, { branch: '777777' }];
    const [name, text] = payments(DAY, 2, ...rows);
    const file = await w.one(name, text.replace('PAYTR0000000008', 'PAYTR0000000009'));
    expect(errors(file).map(({ line }) => line)).toEqual([3, 4, 5, 6, 7, 8]);
    expect([await w.statuses(), await w.column(values)]).toEqual([['accepted', 'rejected'], ['5.00']]);
  });

  it('P7: once a new branch is known, replay loads the same bytes', async () => {
    const w = await sapads();
    const { id, sha256 } = await w.one(...payments(DAY, 1, {}, { branch: '777777' }));
    expect((await w.act('replay', id)).status).toBe('rejected');
    await w.run('import', { table: 'branch', file: w.write('new.csv', 'fad\n777777\n') });
    expect(await w.act('replay', id)).toMatchObject({ status: 'accepted', sha256, findings: [] });
    expect(await w.column('select branch from sapads_payment')).toEqual(['004925', '777777']);
  });

  it('P8: a higher sequence replaces the whole day, and the replaced or late file is superseded', async () => {
    const w = await sapads();
    await w.one(...payments(DAY, 1, {}, { item: '5563' }));
    await w.one(...worth(1, '9.00', '20040805'));
    await w.one(...worth(3, '3.00'));
    await w.one(...worth(2, '2.00'));
    expect(await w.statuses()).toEqual(['superseded', 'accepted', 'accepted', 'superseded']);
    expect(await w.column(values)).toEqual(['3.00', '9.00']);
  });

  it('P8: a file with no content that would empty a loaded day is held until it is accepted', async () => {
    const w = await sapads();
    await w.one(...payments('20040805', 1));
    await w.one(...worth(2, '2.00'));
    await w.one(...payments(DAY, 1));
    const { id } = await w.one(...payments(DAY, 3));
    await w.act('replay', id);
    expect([await w.statuses(), await w.column(values)]).toEqual([
      ['accepted', 'accepted', 'superseded', 'held'],
      ['2.00'],
    ]);
    await w.act('resolve', id, { as: 'accepted' });
    expect([await w.statuses(), await w.column(values)]).toEqual([
      ['accepted', 'superseded', 'superseded', 'accepted'],
      [],
    ]);
  });

  it('P8: under an accepted or superseded name, the same bytes are a duplicate and others are held', async () => {
    const w = await sapads();
    for (const value of ['1.00', '1.00', '7.00']) for (const sequence of [1, 2]) await w.one(...worth(sequence, value));
    expect(await w.statuses()).toEqual(['superseded', 'accepted', 'duplicate', 'duplicate', 'held', 'held']);
    expect(await w.column(values)).toEqual(['1.00']);
  });

  it('plans by the week from Sunday to Saturday, and by category', async () => {
    const w = await sapads();
    const link = { item: '4911', line: '1033', value: '0.10' };
    await w.batch(Object.fromEntries(['20040807', '20040808', '20040814'].map((day) => payments(day, 1, {}, link))));
    expect(await w.rows('select week_ending, branch, category, value from sapads_planning order by 1')).toEqual([
      ['2004-08-07', '004925', 'Universal Bank', '1.10'],
      ['2004-08-14', '004925', 'Universal Bank', '2.20'],
    ]);
  });
});
