import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { branches, companies, measures } from '../examples/files.ts';
import { transactions } from '../horizon-mi/files.ts';
import { startFtp } from '../support/servers/ftp.ts';
import { startProxy } from '../support/servers/proxy.ts';
import { PASSWORD } from '../support/servers/server.ts';
import { quickStores } from '../support/stores.ts';
import { closing } from '../transport/support.ts';
import { collecting, minutesOn, miscounted, payments, setTime } from './support.ts';

function put({ folder }, name, text, seconds = 1_700_000_000) {
  writeFileSync(join(folder, name), text);
  setTime(join(folder, name), seconds);
}
const fetches = (server) => server.commands().filter((line) => line.startsWith('RETR')).length;

describe.each(quickStores)('collecting from a server, on %s', (kind) => {
  it('survives a dropped download, a listing that stalls and a delete that fails', async () => {
    const server = await closing(startFtp('no-delete'));
    const proxy = await closing(startProxy(server));
    const other = 'layout: pay\nreceive: { from: local, settle: 0 seconds }\nload: [{ from: payment, into: other }]';
    const w = await collecting(kind, { 'interfaces/second.yaml': other });
    const remote = (timeout) =>
      w.write(
        'waybill.yaml',
        JSON.stringify({ endpoints: { inbox: { ...proxy.settings, retries: 0, timeout }, local: 'inbox' } }),
      );
    remote('30 seconds');
    put(server, 'pay_b.txt', payments(2));
    expect(await w.pass()).toEqual(['pay_b.txt accepted']);
    put(server, 'pay_a.txt', payments(1111));
    proxy.watch((bytes) => (bytes.includes('PAY1111') ? 'cut' : undefined));
    const dropped = await w.run('run');
    expect([dropped.outcome, await w.amounts(), await w.alerts()]).toEqual(['outside', [2], ['unreachable']]);
    expect(JSON.stringify(dropped)).not.toMatch(PASSWORD.slice(0, 9));

    proxy.mend();
    w.contract({ accepted: 'delete' });
    expect(await w.pass()).toEqual(['pay_a.txt accepted']);
    const before = fetches(server);
    expect([await w.pass(), await w.amounts(), await w.alerts()]).toEqual([[], [2, 1111], ['stuck', 'stuck']]);
    expect([fetches(server), readdirSync(server.folder)]).toEqual([before, ['pay_a.txt', 'pay_b.txt']]);

    remote('300 milliseconds');
    proxy.watch((bytes) => (bytes.includes('MLSD') ? 'stall' : undefined));
    w.put('pay_c.txt', payments(3));
    const stalled = await w.run('run');
    expect([stalled.files.map((file) => file.interface), stalled.outcome]).toEqual([['second'], 'outside']);
    expect(await w.alerts()).toContain('unreachable');
  });

  it('lets later files pass one that cannot be fetched only where their order cannot matter', async () => {
    const server = await closing(startFtp());
    const proxy = await closing(startProxy(server));
    const w = await collecting(kind);
    w.endpoint({ ...proxy.settings, retries: 0 });
    // The second file is being fetched too, and may be cut with the first.
    const withFirstCut = async (letters) => {
      for (const [at, letter] of [...letters].entries()) put(server, `pay_${letter}.txt`, payments(1111 + at));
      proxy.watch((bytes) => (bytes.includes('PAY1111') ? 'cut' : undefined));
      const { files, outcome } = await w.run('run');
      proxy.mend();
      return [outcome, files.map(({ name }) => name[4]).join(''), (await w.pass()).map((line) => line[4]).join('')];
    };
    expect(await withFirstCut('abc')).toEqual(['outside', expect.stringMatching(/^b?c$/), expect.stringMatching(/^a/)]);
    w.contract({}, { load: [{ from: 'payment', into: 'latest', key: ['amount'] }] });
    expect(await withFirstCut('def')).toEqual(['outside', '', 'def']);
  });

  it('hashes recent and rejected files again where the listing has no precise time', async () => {
    const server = await closing(startFtp('dos', 'bare', 'empty-list-a'));
    const w = await collecting(kind);
    w.endpoint(server.settings);
    put(server, 'pay_a.txt', payments(1));
    put(server, 'pay_b.txt', miscounted(2));
    expect(await w.pass()).toEqual(['pay_a.txt accepted', 'pay_b.txt rejected']);
    put(server, 'pay_a.txt', payments(3), 1_700_000_001);
    expect([await w.pass(), await w.pass(minutesOn(11))]).toEqual([['pay_a.txt accepted'], []]);
    const before = fetches(server);
    expect([await w.pass(minutesOn(12)), fetches(server) - before]).toEqual([[], 1]);
    put(server, 'pay_b.txt', payments(2));
    expect([await w.pass(minutesOn(13)), await w.amounts()]).toEqual([['pay_b.txt accepted'], [1, 2, 3]]);

    const foreign = await closing(startFtp('unknown-style'));
    put(foreign, 'pay_a.txt', payments(3));
    w.endpoint({ ...foreign.settings, retries: 0 });
    expect((await w.run('run')).outcome).toBe('outside');
    w.endpoint(server.settings);
    expect(await w.pass(minutesOn(14))).toEqual([]);
  });

  it('takes Horizon files through the gate and the load in one run, and downloads each once', async () => {
    const server = await closing(startFtp());
    const w = await collecting(kind, {}, 'horizon-mi');
    Object.assign(w.environment, { HORIZON_URL: server.url });
    const good = transactions.text;
    put(server, 'W_093095.TP', good);
    put(server, 'W_093001.TP', good);
    expect(await w.pass()).toEqual(['W_093001.TP rejected', 'W_093095.TP accepted', 'W_093095.TPB accepted']);
    expect([readdirSync(server.folder), fetches(server)]).toEqual([['W_093001.TPX', 'W_093095.TPB'], 2]);
    expect([await w.pass(), fetches(server), await w.alerts()]).toEqual([[], 2, expect.arrayContaining(['rejected'])]);
    expect(await w.alerts()).not.toContain('stray');

    put(server, 'W_093095.TP', good.replaceAll('\n', '\r\n'));
    expect(await w.pass()).toEqual(['W_093095.TP accepted', 'W_093095.TPB held']);
    expect(readdirSync(server.folder)).toEqual(['W_093001.TPX', 'W_093095.TPB']);
  });

  it('loads what one pass finds as one BankBI batch, and holds parts that are overdue', async () => {
    const server = await closing(startFtp());
    const w = await collecting(kind, {}, 'bankbi');
    w.endpoint(server.settings);
    put(server, 'branches.csv', branches('OTHER,001,Quay,'));
    put(server, 'companies.csv', companies('B,Bank,GBP'));
    put(server, 'measures_a.csv', measures({ Level: 'F2' }));
    put(server, 'measures_b.csv', measures({}));
    put(server, 'measures_c_part1of2.csv', measures({ BalanceType: 'PLAN' }));
    put(server, 'measures_d.csv.tmp', measures({}));
    expect((await w.pass()).map((line) => line.split(' ')[1])).toEqual([
      'rejected',
      'accepted',
      'accepted',
      'accepted',
      'waiting',
    ]);
    expect([await w.pass(minutesOn(359)), await w.pass(minutesOn(361))]).toEqual([
      [],
      ['measures_c_part1of2.csv held'],
    ]);
    expect(fetches(server)).toBe(5);
  });
});
