// A workspace whose one interface, `pay`, appends every delivery, so that a second load always shows.
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceWith } from '../support/workspace.ts';

const layout = `
format: fixed
name: pay_{key}.txt
structure: header payment* trailer
records:
  header: [{ is: HDR }]
  payment: [{ is: PAY }, { name: amount, picture: 9(4) }]
  trailer: [{ is: TRL }, { name: count, picture: 9(4), equals: count(payment) }]`;

const digits = (number) => String(number).padStart(4, '0');
export const payments = (...amounts) =>
  `HDR\n${amounts.map((amount) => `PAY${digits(amount)}\n`).join('')}TRL${digits(amounts.length)}\n`;
export const miscounted = (amount) => payments(amount).replace('TRL0001', 'TRL0002');

const load = [{ from: 'payment', into: 'payment' }];
export const minutesOn = (minutes) => ({ now: new Date(Date.now() + minutes * 60_000).toISOString() });
export const setTime = (path, seconds) => utimesSync(path, seconds, seconds);

export async function collecting(kind, files = {}, example?) {
  const w = await workspaceWith(kind, example ? files : { 'layouts/pay.yaml': layout, ...files }, example);
  const endpoint = (inbox) => w.write('waybill.yaml', JSON.stringify({ endpoints: { inbox } }));
  const contract = (receive = {}, more = {}) => {
    const keys = { layout: 'pay', identity: 'none', load, ...more };
    w.write(
      'interfaces/pay.yaml',
      JSON.stringify({ ...keys, receive: { from: 'inbox', settle: '0 seconds', ...receive } }),
    );
  };
  if (!example) {
    endpoint('inbox');
    contract();
  }
  return {
    ...w,
    endpoint,
    contract,
    put: (name, text) => w.write(`inbox/${name}`, text),
    names: (folder = 'inbox') => readdirSync(join(w.directory, folder)).sort(),
    /** One pass that meets no fault, as `NAME STATUS` for each file that it changed. */
    async pass(options = {}) {
      const { files: changed, faults } = await w.run('run', options);
      if (faults.length > 0) throw new Error(faults[0].message);
      return changed.map(({ name, status }) => `${name} ${status}`);
    },
    amounts: async () => (await w.rows('select amount from payment order by amount')).flat(),
    alerts: async () => (await w.run('alerts')).alerts.map(({ kind }) => kind).sort(),
    /** Changes whenever a pass writes anything. */
    ledger: () =>
      w.rows(
        `select (select count(*) from waybill.act), (select count(*) from waybill.alert), (select sum(value) from waybill.counter),
           (select sum(version) from waybill.source where state <> 'gone')`,
      ),
  };
}
