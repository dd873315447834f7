import { appendFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { feed, items } from '../engine/contracts.ts';
import { order, orders, payments } from '../examples/files.ts';
import { cashAccount, clientSummary, transactions } from '../horizon-mi/files.ts';
import { quickStores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';
import { DATED, daily, layout, open, REPLACING, startHttp } from './support.ts';

const dayOf = async (w, now, more = {}) => (await w.run('status', { now, ...more })).interfaces[0];

describe.each(quickStores)('on %s', (kind) => {
  test('P10: each day of the week has one alert at its deadline, which closes when its file comes', async () => {
    const w = await workspaceWith(kind, {}, 'polfs-sapads');
    const only = { interface: 'sapads-payments' };
    const pass = async (now) => (await w.run('run', { ...only, now })) && open(w);
    const load = (now, ...file) => w.loadOne(only.interface, ...payments(...file), { now });

    expect(await pass('2004-08-06T06:59')).toEqual([]);
    expect(await dayOf(w, '2004-08-06T06:59', only)).toMatchObject({
      business_date: '2004-08-05',
      state: 'due',
      deadline: '2004-08-06T07:00:00.000Z',
    });
    expect(await pass('2004-08-06T07:00')).toEqual(['at-risk 2004-08-05']);
    await Promise.all([pass('2004-08-06T08:00'), pass('2004-08-06T08:00')]);
    expect(await open(w, { state: 'all' })).toEqual(['at-risk 2004-08-05', 'missing 2004-08-05']);
    expect(await pass('2004-08-06T06:00')).toEqual(['missing 2004-08-05']);

    await load('2004-08-07T03:00', '20040806', 1, { branch: '999999' });
    expect(await open(w)).toEqual(['missing 2004-08-05', 'rejected 2004-08-06']);
    expect(await dayOf(w, '2004-08-07T03:00', only)).toMatchObject({ state: 'rejected', troubled: [{ id: 1 }] });
    await load('2004-08-07T04:00', '20040806', 2, {});
    expect(await pass('2004-08-08T01:00')).toEqual(['missing 2004-08-05', 'missing 2004-08-07']);
    expect(await open(w, { state: 'all', kind: 'at-risk' })).toEqual(['at-risk 2004-08-05']);
    expect((await w.run('alerts')).alerts.map(({ message }) => message)).toEqual([
      'No file has been accepted for 2004-08-05. The deadline was 08:00 on 2004-08-06, Europe/London time, and the whole week must be in by 01:00 on 2004-08-08',
      'No file has been accepted for 2004-08-07. The deadline was 01:00 on 2004-08-08, Europe/London time, for the whole week',
    ]);

    const saturday = await load('2004-08-08T02:00', '20040807', 1, {});
    expect(await pass('2004-08-09T12:00')).toEqual(['missing 2004-08-05']);
    expect(await dayOf(w, '2004-08-09T07:00', only)).toMatchObject({
      business_date: '2004-08-07',
      state: 'done',
      late: true,
      week_lacks: ['2004-08-05'],
    });
    await w.run('backout', { id: saturday.id, now: '2004-08-09T13:00' });
    expect(await open(w)).toEqual(['missing 2004-08-05', 'missing 2004-08-07']);

    const [{ id }] = (await w.run('alerts')).alerts;
    const dismiss = (more = {}) => w.run('resolve', { id, as: 'ignored', reason: 'a strike', ...more });
    await dismiss({ dryRun: true });
    expect([(await dismiss()).acted, (await dismiss()).acted]).toEqual([true, false]);
    await expect(dismiss({ as: 'accepted' })).rejects.toThrow('only --as ignored');
    await load('2004-08-09T14:00', '20040805', 1, { item: '1' });
    await w.run('resolve', { id: (await w.run('alerts', { kind: 'rejected' })).alerts[0].id, as: 'ignored' });
    expect(await pass('2004-08-09T15:00')).toEqual(['missing 2004-08-07']);
    expect((await dayOf(w, '2004-08-09T15:00', { ...only, date: '2004-08-05' })).state).toBe('settled');
    expect(await w.rows(`select result, reason from waybill.audit where subject = 'alert ${id}' order by id`)).toEqual([
      ['dismissed', 'a strike'],
      ['nothing to do', 'a strike'],
    ]);
  });

  test('H8: a shortfall has one alert, which says how many of which type as files come', async () => {
    const w = await workspaceWith(kind, {}, 'horizon-mi');
    const load = (...files) => w.load('horizon-mi', Object.fromEntries(files.map(({ name, text }) => [name, text])));
    const [{ business_date: date }] = (await load(transactions, cashAccount)).files;
    const now = `${new Date(Date.parse(date) + 86_400_000).toISOString().slice(0, 10)}T03:00`;
    await w.run('run', { now });
    const shortfalls = async () => (await w.run('alerts')).alerts.map(({ id, message }) => [id, message.split('.')[0]]);
    expect(await shortfalls()).toEqual([
      ['A1', `2 of 129 files have been accepted for ${date}; missing: 63 of 64 TMSTX, 63 of 64 TMSCA, 1 of 1 TMSCT`],
    ]);
    await load(clientSummary, clientSummary.named('W_093098'), transactions);
    expect(await shortfalls()).toEqual([
      ['A1', `3 of 129 files have been accepted for ${date}; missing: 63 of 64 TMSTX, 63 of 64 TMSCA`],
    ]);
    expect(await dayOf(w, now)).toMatchObject({ interface: 'horizon-mi', state: 'missing', arrived: 3, files: 4 });
  });

  test("a file's alert lasts as long as its cause, comes back with it, and outlives a crash", async () => {
    const rules = 'rules: [{ check: count(detail) > 0, else: hold, message: It is empty }]\n';
    const w = await workspaceWith(kind, feed(layout, `${REPLACING}${rules}identity: [file.name, header.day]`));
    const load = (name, ...file) => w.loadOne('feed', name, daily(...file));
    await load('a', '2027-03-01', 1, ['A,1,4111x1111']);
    const [alert] = (await w.run('alerts')).alerts;
    expect(alert).toMatchObject({ id: 'A1', kind: 'rejected', interface: 'feed', file_id: 1 });
    expect(alert.message).toMatch(/^File 1, a, was rejected: line 2: /);
    expect(alert.message).not.toContain('4111');

    await w.run('replay', { id: 1 });
    await load('a', '2027-03-02');
    expect(await open(w, { state: 'all' })).toEqual(['rejected 2027-03-01']);
    expect(await open(w)).toEqual(['rejected 2027-03-01']);
    const mended = await load('b', '2027-03-01', 2);
    expect(await open(w)).toEqual([]);
    await w.run('backout', { id: mended.id });
    const held = await load('c', '2027-03-03', 1, []);
    expect(await open(w)).toEqual(['rejected 2027-03-01', 'held 2027-03-03']);
    await w.run('resolve', { id: held.id, as: 'accepted' });
    const page = await w.run('alerts', { state: 'all', last: 1, before: 'A3' });
    expect([page.alerts.map(({ id }) => id), page.more]).toEqual([['A2'], true]);

    // The ledger as a process leaves it that dies between a file's commit and its alert.
    await w.query('delete from waybill.alert');
    await w.query('delete from waybill.alert_event');
    await w.query('update waybill.transition set unseen = true');
    await w.run('run', { dryRun: true });
    expect(await open(w)).toEqual([]);
    await w.run('run');
    expect(await open(w)).toEqual(['rejected 2027-03-01']);
  });

  test('files with no date count by when they came, in the zone and on the working days of their interface', async () => {
    const contract = `time_zone: Asia/Tokyo
first: 2027-03-04
identity: none
expect: { days: mon-fri, holidays: shut, by: 08:00, at_risk: 30 minutes }
load: [{ from: item, into: stock, replace: all }]`;
    const w = await workspaceWith(kind, { ...feed(items, contract), 'waybill.yaml': 'holidays: { shut: [03-08] }' });
    const load = (now) => w.loadOne('feed', 'stock.csv', 'code\nA\n', { now });
    await load('2027-03-03T22:00+09:00');
    await load('2027-03-09T07:00+09:00');
    await w.run('pause', { interface: 'feed' });
    await w.run('run', { now: '2027-03-10T07:30+09:00' });
    expect(await open(w)).toEqual(['missing 2027-03-05', 'at-risk 2027-03-10']);
    expect((await w.run('alerts')).alerts[0].message).toMatch(/Asia\/Tokyo time. The interface is paused$/);
    const { interfaces } = await w.run('days', { from: '2027-03-03', to: '2027-03-11', now: '2027-03-10T07:30+09:00' });
    expect(interfaces[0].days.map(({ state, holiday }) => (holiday ? 'holiday' : state)).join(' ')).toBe(
      'nothing-expected done missing nothing-expected nothing-expected holiday done at-risk paused',
    );
    w.write('waybill.yaml', 'holidays: { shut: [03-05, 03-08] }');
    await w.run('run', { now: '2027-03-10T07:31+09:00' });
    expect(await open(w)).toEqual(['at-risk 2027-03-10']);
  });
});

test('a day far from the usual size for its day of the week is marked', async () => {
  const w = await workspaceWith('duckdb', feed(layout, `${DATED}expect: { days: mon, by: 18:00 }`));
  const sizes = { '03-01': 39, '03-08': 49, '03-15': 44, '03-22': 4, '03-29': 59, '04-05': 199 };
  const files = Object.entries(sizes).map(([day, size]) => [day, daily(`2027-${day}`, 1, Array(size).fill('A,1,'))]);
  await w.load('feed', Object.fromEntries(files));
  const { interfaces } = await w.run('days', { from: '2027-03-15', to: '2027-04-05' });
  const days = interfaces[0].days.filter(({ files }) => files > 0);
  expect(days.map(({ records, usual_records, unusual }) => [records, usual_records, unusual])).toEqual([
    [45, null, null],
    [5, 45, 'small'],
    [60, 45, null],
    [200, 45, 'large'],
  ]);
});

test('parts share one alert and one report, count as one file, and are mended by their name', async () => {
  const http = await startHttp();
  const w = await workspaceWith('duckdb', {
    ...feed(
      layout,
      `${DATED}first: 2027-03-01\nparts: { mark: '_{part}of{parts}', wait: 1 hour }\nexpect: { by: 18:00, files: 2 }`,
    ),
    'waybill.yaml': `channels: { partner: { webhook: '${http.url}' } }\nalerts: [{ to: partner, interfaces: feed, report: true }]`,
  });
  const now = '2027-03-01T12:00';
  await w.load('feed', { a_1of2: daily('2027-03-01'), a_2of2: daily('2027-03-01', 1, ['A,x,']) }, { now });
  await w.run('run', { now });
  expect(await open(w)).toEqual(['rejected 2027-03-01']);
  expect(http.bodies('/')).toMatchObject([{ file_name: 'a_2of2', findings: [{ line: 2, field: 'qty' }] }]);
  await w.load('feed', Object.fromEntries([1, 2, 3].map((part) => [`a_${part}of3`, daily('2027-03-01')])), { now });
  expect(await open(w)).toEqual([]);
  expect(await dayOf(w, now)).toMatchObject({ state: 'due', arrived: 1, records: 6 });
});

test('O1 and O6: a partial file is alerted until it is mended, and so are other bytes under its name', async () => {
  const w = await workspaceWith('duckdb', {}, 'purchase-orders');
  await w.loadOne('purchase-orders', 'a.xml', orders(order(1), order(2, 1, { CUSTOMER: 'NEW' })));
  await w.loadOne('purchase-orders', 'a.xml', orders(order(3)));
  expect(await open(w)).toEqual(['rejected', 'held']);
  expect((await w.run('status')).interfaces).toMatchObject([{ state: 'rejected', files: 1, deadline: null }]);
  await w.query(`insert into org_customer (customer_id) values ('NEW')`);
  await w.run('replay', { id: 1 });
  expect(await open(w)).toEqual(['held']);
});

test("a sender's day is missing until its file is delivered", async () => {
  const w = await workspaceWith('duckdb', {}, 'polfs-sapads');
  const path = `${w.directory}/interfaces/polfs-payments.yaml`;
  appendFileSync(
    path,
    '\nexpect: { by: next day 02:00 }\nthen: { note: { on: day, sql: "insert into branch values (:business_date)" } }\n',
  );
  const only = { interface: 'polfs-payments' };
  await w.run('pause', only);
  const { deadlines } = await w.run('run', { ...only, now: '2027-03-02T02:00' });
  expect(deadlines[0].message).toMatch(/^No file has been delivered for 2027-03-01/);
  await w.run('resume', only);
  await w.run('run', { ...only, now: '2027-03-02T02:30' });
  expect(await open(w)).toEqual([]);
  expect(await dayOf(w, '2027-03-02T07:00', only)).toMatchObject({ state: 'done', late: true, direction: 'outbound' });
  expect(await w.rows(`select fad from branch where fad like '2027%'`)).toEqual([['2027-03-01']]);
});

test('lint places each mistake in a calendar, a route or a follow-up', async () => {
  const w = await workspaceWith('duckdb', {
    ...feed(layout, 'expect: { by: 8 am, days: weekdays }'),
    'interfaces/two.yaml': `layout: feed
expect: { by: 08:00, days: mon-fri, sat: 09:00, files: { X: 2 } }
then:
  a: { on: [week, delivered], sql: 'select :file' }`,
    'interfaces/three.yaml': 'layout: feed\nexpect: { by: 08:00, holidays: [bnak, 12-25] }\nthen: { a: { to: opps } }',
    'waybill.yaml': `holidays: { bank: [] }
channels: { ops: { command: [x] } }
alerts: [{ to: [ops, nobody], interfaces: fead }]`,
  });
  const { problems } = await w.run('lint');
  expect(
    problems.map(({ file, line, column, message }) => `${basename(file)}:${line}:${column} ${message.split(';')[0]}`),
  ).toEqual([
    'waybill.yaml:3:22 there is no channel named `nobody`',
    'waybill.yaml:3:43 there is no interface named `fead`',
    'feed.yaml:2:15 expected a time such as 18:00, next day 08:00, next working day 08:00 or 2 days later 08:00',
    'feed.yaml:2:27 expected days such as mon-sat, [mon, thu] or daily',
    'three.yaml:2:33 there is no list of holidays named `bnak`',
    'three.yaml:3:18 there is no channel named `opps`',
    'two.yaml:2:37 no file is due for sat, which is not one of `days`',
    'two.yaml:2:58 no kind is named `X`',
    'two.yaml:4:12 no file of this interface is ever delivered',
    'two.yaml:4:12 say when a week ends, with `week_ends` under `expect`',
    'two.yaml:4:44 there is no parameter `file`',
  ]);
});
