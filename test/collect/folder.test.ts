import { appendFileSync, existsSync, linkSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findDue } from '../../src/engine/collect/due.ts';
import { openInbox } from '../../src/engine/collect/inbox.ts';
import { take } from '../../src/engine/collect/take.ts';
import { withEngine } from '../../src/operations/premises/engine.ts';
import { openSchema } from '../../src/operations/premises/store.ts';
import { stores } from '../support/stores.ts';
import { marks } from '../support/workspace.ts';
import { collecting, minutesOn, miscounted, payments, setTime } from './support.ts';

/** Runs the two halves of collecting apart. `more` takes the place of parts of the engine. */
const atInbox = (w, work, more = {}) =>
  w.inContext({}, async (context) =>
    withEngine(context, await openSchema(context), { kind: 'run', dryRun: false }, async (engine) =>
      work(await openInbox({ ...engine, ...more }, context.workspace.contracts.interface('pay'))),
    ),
  );
const dueIn = async (w) => JSON.parse(JSON.stringify((await atInbox(w, findDue)).due));

describe.each(stores)('collecting from a folder, on %s', (kind) => {
  it('takes each delivery once, in name order, whatever its time says', async () => {
    const w = await collecting(kind);
    const now = Date.now() / 1000;
    setTime(w.put('pay_c.txt', payments(3)), now + 3600);
    w.put('pay_b.txt', miscounted(2));
    const first = w.put('pay_a.txt', payments(1));
    setTime(first, now - 365 * 86_400);
    expect(await w.pass({ dryRun: true })).toEqual(['pay_a.txt accepted', 'pay_b.txt rejected', 'pay_c.txt accepted']);
    expect([await w.statuses(), existsSync(join(w.directory, '.waybill/archive'))]).toEqual([[], false]);

    expect(await w.pass()).toEqual(['pay_a.txt accepted', 'pay_b.txt rejected', 'pay_c.txt accepted']);
    const ledger = await w.ledger();
    expect([await w.pass(), await w.pass(), await w.ledger()]).toEqual([[], [], ledger]);
    expect([await w.amounts(), await w.alerts()]).toEqual([[1, 3], ['rejected']]);

    await w.run('backout', { id: 3, reason: 'sent in error' });
    expect([await w.pass(), await w.amounts()]).toEqual([[], [1]]);

    setTime(first, 1000.5);
    expect(await w.pass()).toEqual(['pay_a.txt accepted']);
    rmSync(first);
    await w.pass();
    setTime(w.put('pay_a.txt', payments(1)), 1000.5);
    expect([await w.pass(), await w.amounts()]).toEqual([['pay_a.txt accepted'], [1, 1, 1]]);

    const byHand = w.put('pay_d.txt', payments(4));
    await w.run('load', { interface: 'pay', files: [byHand, w.write('elsewhere/pay_e.txt', payments(5))] });
    w.put('pay_e.txt', payments(5));
    expect(await w.pass()).toEqual(['pay_e.txt accepted']);
  });

  it('waits for a file to settle, for its trailer, and for its marker, though not for ever', async () => {
    const w = await collecting(kind);
    w.contract({ settle: '300 milliseconds' });
    const growing = w.put('pay_grows.txt', 'HDR\n');
    w.put('pay_still.txt', payments(1));
    const writer = setInterval(() => appendFileSync(growing, 'PAY0009\n'), 10);
    const { files, left } = await w.run('run').finally(() => clearInterval(writer));
    expect([files.map(({ name }) => name), left.map(({ why }) => why)]).toEqual([
      ['pay_still.txt'],
      ['it may still be being written'],
    ]);
    rmSync(growing);

    w.contract();
    const whole = payments(2, 3);
    const cuts = [0, 2, 4, 6, 9, 12, 22, 25];
    for (const cut of cuts) w.put(`pay_${cut}.txt`, whole.slice(0, cut));
    w.put('pay_wrong.txt', whole.replace('TRL', 'TRX'));
    expect([await w.pass(), await w.pass(minutesOn(14))]).toEqual([['pay_wrong.txt rejected'], []]);
    w.put('pay_9.txt', whole);
    expect([await w.pass(), await w.amounts()]).toEqual([['pay_9.txt accepted'], [1, 2, 3]]);
    const late = (await w.run('run', minutesOn(16))).files;
    expect(late.map(({ status }) => status)).toEqual(Array(cuts.length - 1).fill('rejected'));
    expect(marks(late.find(({ name }) => name === 'pay_12.txt'))).toEqual(['2 missing-record']);

    w.contract({ marker: '{stem}.go', match: 'pay_m*' });
    w.put('pay_m.txt', payments(4));
    expect([await w.pass(), await w.pass(minutesOn(16))]).toEqual([[], []]);
    expect(await w.alerts()).toContain('stuck');
    setTime(w.put('pay_m.go', ''), 1000.5);
    expect(await w.pass()).toEqual(['pay_m.txt accepted']);
    expect(await w.alerts()).not.toContain('stuck');
    w.put('pay_m.txt', payments(5, 6));
    expect([await w.pass(), await w.pass()]).toEqual([[], []]);
    w.put('pay_m.go', '');
    expect(await w.pass()).toEqual(['pay_m.txt accepted']);
  });

  it('backs out the half of a file with no trailer when the rest comes', async () => {
    const csv = 'format: delimited\nheader: true\nrecords:\n  payment: [{ name: amount, type: integer }]';
    const w = await collecting(kind, { 'layouts/csv.yaml': csv });
    w.contract({}, { layout: 'csv', identity: 'file.name' });
    const path = w.put('a.csv', 'amount\n10\n2');
    expect([await w.pass(), await w.amounts()]).toEqual([['a.csv accepted'], [2, 10]]);
    appendFileSync(path, '0\n30\n');
    expect([await w.pass(), await w.amounts()]).toEqual([
      ['a.csv backed-out', 'a.csv accepted'],
      [10, 20, 30],
    ]);
    w.put('a.csv', 'amount\n11\n20\n30\n40\n');
    expect([await w.pass(), await w.amounts()]).toEqual([['a.csv held'], [10, 20, 30]]);
  });

  it('disposes of a source by its outcome, and never loads it again while that is still owed', async () => {
    const w = await collecting(kind);
    const rules = [{ check: 'sum(payment.amount) < 100', else: 'hold' }];
    w.contract({ marker: '{name}.done', accepted: { move: 'done' }, rejected: 'delete' }, { rules });
    const files = {
      'pay_a.txt': payments(1),
      'pay_b.txt': miscounted(2),
      'pay_c.txt': payments(300),
      'pay_d.txt': payments(4),
    };
    for (const [name, text] of Object.entries(files)) w.put(name, text) && w.put(`${name}.done`, '');
    const inTheWay = w.put('done/pay_d.txt', 'older');
    await w.pass({ dryRun: true });
    expect(w.names()).toHaveLength(9);
    expect(await w.pass()).toHaveLength(4);
    expect([await w.pass(), w.names(), await w.alerts()]).toEqual([
      [],
      ['done', 'pay_c.txt', 'pay_c.txt.done', 'pay_d.txt'],
      ['held', 'rejected', 'stuck'],
    ]);
    await w.run('export', { id: 2 });
    expect(w.output()).toBe(miscounted(2));
    rmSync(inTheWay);
    await w.run('resolve', { id: 3, as: 'accepted', reason: 'checked' });
    expect([await w.pass(), w.names(), w.names('inbox/done'), await w.alerts()]).toEqual([
      [],
      ['done'],
      ['pay_a.txt', 'pay_c.txt', 'pay_d.txt'],
      ['rejected'],
    ]);

    // Written again after it was read, with its size and time as they were.
    w.contract();
    const sly = w.put('pay_e.txt', payments(5));
    setTime(sly, 1000.5);
    await w.pass();
    setTime(w.put('pay_e.txt', payments(6)), 1000.5);
    w.contract({ accepted: 'delete' });
    expect([await w.pass(), w.names()]).toEqual([[], ['done', 'pay_e.txt']]);
    expect([await w.pass(), w.names(), await w.amounts()]).toEqual([
      ['pay_e.txt accepted'],
      ['done'],
      [1, 4, 5, 6, 300],
    ]);

    // A crash may fall after a rename and before its record, or between its link and its unlink.
    w.contract();
    const [done, half] = [w.put('pay_f.txt', payments(7)), w.put('pay_g.txt', payments(8))];
    await w.pass();
    w.contract({ accepted: { rename: '{stem}_old.txt' } });
    renameSync(done, done.replace('.txt', '_old.txt'));
    linkSync(half, half.replace('.txt', '_old.txt'));
    expect([await w.pass(), await w.pass(), w.names()]).toEqual([[], [], ['done', 'pay_f_old.txt', 'pay_g_old.txt']]);
  });

  it('passes over a file that vanished or grew, stops when asked, and lets only one of two takers load', async () => {
    const w = await collecting(kind);
    const paths = [1, 2, 3, 4].map((amount) => w.put(`pay_${amount}.txt`, payments(amount)));
    const due = await dueIn(w);
    rmSync(paths[0]);
    appendFileSync(paths[1], '\n');
    const stop = new AbortController();
    await atInbox(w, (inbox) => {
      const read = (...given) => {
        stop.abort();
        return inbox.engine.read(...given);
      };
      return take({ ...inbox, engine: { ...inbox.engine, read, signal: stop.signal } }, due);
    });
    expect(await w.amounts()).toEqual([3]);
    await Promise.all([1, 2].map(() => atInbox(w, (inbox) => take(inbox, due))));
    expect(await w.amounts()).toEqual([3, 4]);
    expect(await w.pass()).toEqual(['pay_2.txt accepted']);
  });

  it('reports strays, and passes over what was there at cut-over', async () => {
    const w = await collecting(kind);
    w.contract({ ignore: '*.log', accepted: 'delete' });
    const quiet = ['.hidden', 'pay_a.txt.tmp', 'pay_a.txt.filepart', 'pay_a.txt.done', 'pay_a.txt.ack', 'ftp.log'];
    for (const name of [...quiet, 'notes.doc', 'pay_a.txt', 'pay_b.txt']) w.put(name, payments(1));
    const seen = async (more) => (await w.run('seen', { interface: 'pay', ...more })).seen.map(({ name }) => name);
    expect(await seen({ dryRun: true })).toEqual(['notes.doc', 'pay_a.txt', 'pay_b.txt']);
    expect([await seen({ names: ['*_a.*'], reason: 'cut-over' }), await seen({ names: ['*_a.*'] })]).toEqual([
      ['pay_a.txt'],
      [],
    ]);
    expect(await w.rows(`select reason, result from waybill.audit order by id`)).toEqual([
      ['cut-over', '1 recorded as seen'],
      [null, 'nothing to do'],
    ]);
    const { files, left, outcome } = await w.run('run');
    expect([files.map(({ name }) => name), left, outcome, await w.alerts()]).toEqual([
      ['pay_b.txt'],
      [{ interface: null, endpoint: 'inbox', name: 'notes.doc', why: 'it matches no interface' }],
      'well',
      ['stray'],
    ]);
    expect(w.names()).toEqual([...quiet, 'notes.doc', 'pay_a.txt'].sort());
    rmSync(join(w.directory, 'inbox/notes.doc'));
    w.put('pay_a.txt', payments(2, 3));
    expect([await w.pass(), await w.alerts()]).toEqual([['pay_a.txt accepted'], []]);
  });

  it('gives the line of a row that the store refuses', async () => {
    const w = await collecting(kind, { 'schema/001.sql': 'create table payment (amount integer check (amount <> 6))' });
    w.put('pay_a.txt', payments(1, 2, 3, 4, 5, 6, 7));
    expect([marks((await w.run('run')).files[0]), await w.amounts()]).toEqual([['7 constraint'], []]);
  });
});
