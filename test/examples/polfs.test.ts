import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { generatePayments } from '../../examples/polfs-sapads/generate.mjs';
import { quickStores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';

async function polfs(kind) {
  const w = await workspaceWith(kind, {}, 'polfs-sapads');
  const exchange = join(w.directory, 'exchange');
  const own = ['withheld', 'changed', 'failed'];
  return {
    ...w,
    add: (date, ...rows) => w.query(`insert into polfs_transaction values ${rows.map((row) => `('${date}', ${row})`)}`),
    send: (now, more = {}) => w.run('send', { interface: 'polfs-payments', now, ...more }),
    lines: (name) => readFileSync(join(exchange, name), 'utf8').split('\n'),
    listed: () => (existsSync(exchange) ? readdirSync(exchange).sort() : []),
    alerts: async () =>
      (await w.run('alerts')).alerts.flatMap(({ kind, business_date }) =>
        own.includes(kind) ? `${kind} ${business_date}` : [],
      ),
  };
}

const names = ({ files }) => files.map(({ name }) => name);

describe.each(quickStores)('POLFS on %s', (kind) => {
  it('P1 to P4: nets, sorts and accounts for each day of a week, and notices what changes', async () => {
    const w = await polfs(kind);
    await w.add('2027-03-01', `'004925', 177, 10`, `'004925', 177, -2.5`, `'004925', 4908, 7`, `'000007', 306, 0`);
    await w.add('2027-03-01', `'004925', 178, 1`, `'004925', 178, -4`, `'004925', 9, 100`, `'000007', 9, -1`);
    const early = await w.send('2027-03-01T23:59:00Z', { date: '2027-03-01' });
    expect(names(early)).toEqual(['pf20270301001.pay']);

    const rehearsed = await w.send('2027-03-02T00:00:00Z', { dryRun: true });
    expect([names(rehearsed), w.listed()]).toEqual([['pf20270301002.pay'], ['pf20270301001.pay']]);
    const onProgress = vi.fn();
    const monday = await w.send('2027-03-02T00:00:00Z', { onProgress });
    expect(onProgress).toHaveBeenCalled();
    expect([names(monday), monday.files[0].status, monday.outcome]).toEqual([
      ['pf20270301002.pay'],
      'delivered',
      'refused',
    ]);
    expect(w.lines('pf20270301002.pay')).toEqual([
      'PAYHRPOLFS20270302pf20270301002.pay',
      'PAYCR20270301000007306 1066      00000000000.00',
      'PAYCR2027030100492549081028      00000000007.00',
      'PAYCR20270301004925177 1066      00000000007.50',
      'PAYTR0000000005',
      '',
    ]);
    const checked = await w.run('check', {
      contract: 'polfs-payments',
      files: [join(w.directory, 'exchange/pf20270301002.pay')],
    });
    expect(checked.files[0].status).toBe('accepted');
    const { id } = monday.files[0];
    expect(JSON.parse((await w.rows(`select balances from waybill.file where id = ${id}`))[0][0])).toEqual([
      {
        name: 'amount',
        total: '110.50',
        parts: [
          { name: 'sent', total: '14.50', count: 3 },
          { name: 'withheld', total: '-3.00', count: 1 },
          { name: 'unmapped', total: '99.00', count: 2 },
        ],
      },
    ]);
    expect(
      await w.rows(`select label, key, message from waybill.left_out where file_id = ${id} order by 1, 2`),
    ).toEqual([
      ['unmapped', '000007/9', 'Item 9 is not a payment'],
      ['unmapped', '004925/9', 'Item 9 is not a payment'],
      ['withheld', '004925/178', 'Branch 004925 nets -3.00 on item 178'],
    ]);
    expect(await w.send('2027-03-02T09:00:00Z')).toMatchObject({ files: [], outcome: 'well' });
    expect(await w.alerts()).toEqual(['withheld 2027-03-01']);

    // The same count and total, on another branch.
    await w.query(`update polfs_transaction set branch = '000008' where item_id = 4908`);
    await w.add('2027-03-07', `'004925', 9, 5`);
    const caughtUp = await w.send('2027-03-08T06:00:00Z');
    expect(names(caughtUp)).toEqual([2, 3, 4, 5, 6].map((day) => `pf2027030${day}001.pay`));
    expect(w.lines('pf20270306001.pay')).toEqual(['PAYHRPOLFS20270308pf20270306001.pay', 'PAYTR0000000002', '']);
    expect(await w.alerts()).toEqual(['withheld 2027-03-01', 'changed 2027-03-01']);

    await w.add('2027-03-07', `'004925', 177, 5`);
    await w.add('2027-03-01', `'004925', 178, 3`);
    expect(names(await w.send('2027-03-08T07:00:00Z'))).toEqual(['pf20270307001.pay']);
    const again = await w.send('2027-03-08T08:00:00Z', { date: '2027-03-01' });
    expect([names(again), again.outcome, await w.alerts()]).toEqual([['pf20270301003.pay'], 'well', []]);
  });

  it('P4, P5: sends nothing that overflows or breaks the layout, and drops a retired line', async () => {
    const w = await polfs(kind);
    const now = '2027-03-02T01:00:00Z';
    await w.add(
      '2027-03-01',
      `'004925', 177, 99999999999.99`,
      `'004925', 177, 0.01`,
      `'49', 5001, 1`,
      `'004925', 4908, 2`,
    );
    const failed = await w.send(now);
    expect([failed.outcome, w.listed(), await w.alerts()]).toEqual(['refused', [], ['failed null']]);
    expect(failed.faults[0].message).toMatch(/004925\/177: value does not fit/);
    expect(failed.faults[0].message).toMatch(/49\/5001: branch does not match/);

    await w.query(`update polfs_transaction set amount = 0 where amount = 0.01`);
    await w.query(`update cash_account_line set last_date = '2027-02-28' where line = '1031'`);
    await w.query(`update cash_account_line set last_date = '2027-03-01' where line = '1028'`);
    expect([names(await w.send(now)), await w.alerts()]).toEqual([['pf20270301001.pay'], []]);
    expect(w.lines('pf20270301001.pay').slice(1, -2)).toEqual([
      'PAYCR2027030100492549081028      00000000002.00',
      'PAYCR20270301004925177 1066      99999999999.99',
    ]);

    await w.query(`update waybill.send_counter set value = 998`);
    expect(names(await w.send(now, { date: '2027-03-01' }))).toEqual(['pf20270301999.pay']);
    await expect(w.send(now, { date: '2027-03-01' })).rejects.toThrow(
      /File 1000 cannot be named.*`sequence` does not fit/,
    );
    await expect(w.send(now, { date: '2027-03-03' })).rejects.toThrow('2027-03-03 has not begun');
  });

  it("sends the generator's source rows as the very file that it writes, over several pages", async () => {
    const w = await polfs(kind);
    const out = join(w.directory, 'generated');
    for (const source of [0, 2]) generatePayments({ out, records: 34_000, source });
    await w.run('import', { table: 'polfs_transaction', file: join(out, 'transactions.csv'), append: true });
    await w.send('2027-03-02T01:00:00Z');
    const [sent, generated] = ['exchange', 'generated'].map((folder) =>
      readFileSync(join(w.directory, folder, 'pf20270301001.pay')),
    );
    expect(sent.equals(generated)).toBe(true);
  });
});
