import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { CARDS, cardFiles, cardText } from './served.ts';

/** Each account's entries as `NAME COUNT SUM`. */
async function statements({ run }, input) {
  const { accounts, outcome } = await run('reconcile', input);
  const lines = accounts.map(({ entries }) =>
    entries.map(({ name, count, sums }) => [name, count, ...sums].map(String).join(' ')),
  );
  return [...lines, outcome];
}

test.each(stores)(
  'a day is followed from its source to its target, with each difference named, on %s',
  async (kind) => {
    const space = await workspaceWith(kind, cardFiles, 'polfs-sapads');
    const { run, query, loadOne, directory } = space;
    const [date, now] = ['2004-08-04', '2004-08-05T02:00'];
    const send = async (sequence) => {
      await run('send', { interface: 'polfs-payments', date, now });
      await run('load', {
        interface: 'sapads-payments',
        files: [`${directory}/exchange/pf2004080400${sequence}.pay`],
        now,
      });
    };
    await query(`insert into polfs_transaction values ('${date}', '004925', 4908, 10.10), ('${date}', '004925', 4908, 0.15),
    ('${date}', '004925', 5563, -3), ('${date}', '004925', 1, 7), ('${date}', '004925', 5568, 100)`);
    await send(1);
    await query(`insert into polfs_transaction values ('${date}', '004925', 5001, 0.01)`);
    await send(2);
    const sent = [
      'source 5 114.26',
      'withheld 1 -3.00',
      'unmapped 1 7.00',
      'superseded 0 0.00',
      'file 3 110.26',
      'target 3 110.26',
    ];
    const loaded = ['file 5 220.51', 'superseded 2 110.25', 'loaded 3 110.26'];
    expect(await statements(space, {})).toEqual([sent, [...loaded, 'target 3 110.26'], 'well']);

    const settings = readFileSync(`${directory}/waybill.yaml`, 'utf8');
    const marks = 'polfs_transaction: { sensitive: [amount] }\n  sapads_payment: { sensitive: [value] }';
    const seenBy = async (role) => [
      (await run('reconcile', { role })).accounts.flatMap(({ measures }) => measures).length,
      (await run('files', { role })).files[0].balances.length,
      (await run('show', { role, id: 1 })).balances.length,
    ];
    expect(await seenBy('viewer')).toEqual([2, 1, 1]);
    space.write('waybill.yaml', settings.replace('editable:', `editable:\n  ${marks}`));
    expect(await seenBy('viewer')).toEqual([0, 0, 0]);
    expect(await seenBy('operator')).toEqual([2, 1, 1]);
    space.write('waybill.yaml', settings);

    const { tables } = await run('search', { text: '004925' });
    expect(tables).toMatchObject([{ table: 'sapads_payment', columns: ['branch', 'item_id'], rows: { length: 3 } }]);

    await query('delete from sapads_payment where item_id = 5001');
    await query('update sapads_payment set value = value + 1 where item_id = 5568');
    expect(await statements(space, { interface: 'sapads-payments', date })).toEqual([
      [...loaded, 'changed-outside 1 -0.99', 'target 2 111.25'],
      'refused',
    ]);

    const cards = (name, ...rows) =>
      loadOne(
        'cards',
        `cards${name}.txt`,
        cardText(...rows.map(([ref, amount, card = CARDS[0]]) => [ref, 'Ann', card, amount])),
      );
    await cards('20270301a', ['A001', '1.00'], ['A002', '2.00'], ['A003', '4.00', 'x'.repeat(16)], ['A004', '8.00']);
    await run('backout', { id: (await cards('20270301b', ['A005', '16.00'])).id });
    await cards('20270302', ['A001', '32.00']);
    await run('import', { table: 'card_payment', key: 'ref', file: space.write('mend.csv', 'ref,amount\nA002,64\n') });
    expect(await statements(space, { date: '2027-03-01' })).toEqual([
      [
        'file 5 31.00',
        'rejected 1 4.00',
        'backed-out 1 16.00',
        'loaded 3 11.00',
        'changed-since 2 3.00',
        'target 1 8.00',
      ],
      'well',
    ]);
  },
);
