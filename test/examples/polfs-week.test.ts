import { readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startFtp } from '../support/servers/ftp.ts';
import { PASSWORD } from '../support/servers/server.ts';
import { stores } from '../support/stores.ts';
import { workspaceWith } from '../support/workspace.ts';

it.each(stores)('runs a week of POLFS payments over FTP, on %s', { timeout: 120_000 }, async (kind) => {
  const server = await startFtp();
  onTestFinished(() => server.close());
  const space = await workspaceWith(kind, {}, 'polfs-sapads');
  const edit = (path, from, to) =>
    space.write(path, readFileSync(join(space.directory, path), 'utf8').replace(from, to));
  edit('interfaces/sapads-payments.yaml', 'from: polfs', 'from: polfs, settle: 0 seconds');
  edit('waybill.yaml', "-exchange}',", "-exchange}', retries: 0,");
  symlinkSync(server.folder, join(space.directory, 'exchange'));
  space.environment.POLFS_URL = server.url;

  const said = [];
  const run = async (name, input) => said[said.push(await space.run(name, input)) - 1];
  const at = (day, time) => `2027-03-0${day}T${time}:00Z`;
  const pass = async (day, time) => (await run('run', { now: at(day, time) })).outcome;
  const send = (date, now) => run('send', { interface: 'polfs-payments', date: `2027-03-0${date}`, now });
  const trade = (day, ...rows) =>
    space.query(
      `insert into polfs_transaction values ${rows.map((row) => `(date '2027-03-0${day}', ${row})`).join(', ')}`,
    );
  const answer = (name) =>
    readFileSync(join(server.folder, `${name}.pay.ack`), 'utf8').replace(/\b[0-9a-f]{64}\b/, 'HASH');
  await space.query(`insert into branch values ('100001')`);

  // Monday is normal, with one negative net and one item that is no payment.
  await trade(
    1,
    "'004925', 177, 100.10",
    "'004925', 177, -0.05",
    "'100001', 4908, 20.00",
    "'100001', 235, -7.00",
    "'100001', 1, 9.99",
  );
  expect(await pass(2, '00:30')).toBe('refused');
  expect(answer('pf20270301001')).toBe('ACK,pf20270301001.pay,accepted,4,120.05,HASH\nEND,0\n');

  // Tuesday has no payments, and the server is down for an hour.
  await server.stop();
  expect(await pass(3, '00:30')).toBe('outside');
  await server.start();
  expect(await pass(3, '01:30')).toBe('well');
  expect(answer('pf20270302001')).toBe('ACK,pf20270302001.pay,accepted,2,0.00,HASH\nEND,0\n');

  // Wednesday is sent again, with a row that came late.
  await trade(3, "'004925', 178, 30.00");
  await pass(4, '00:30');
  await trade(3, "'004925', 178, 0.03");
  await send(3, at(4, '02:00'));
  await pass(4, '02:30');
  expect(answer('pf20270303001')).toContain(',superseded,3,30.00,');

  // Thursday's first file is overtaken by its second.
  await trade(4, "'100001', 5001, 1.00");
  await send(4, at(5, '00:10'));
  const [late, aside] = [join(server.folder, 'pf20270304001.pay'), join(server.folder, '..', 'aside')];
  renameSync(late, aside);
  await trade(4, "'100001', 5001, 399.00");
  await send(4, at(5, '00:20'));
  await pass(5, '00:30');
  renameSync(aside, late);
  await pass(5, '01:30');

  // Friday has a branch that SAPADS does not know yet.
  await trade(5, "'200002', 192, 5000.55");
  expect(await pass(6, '00:30')).toBe('refused');
  expect(answer('pf20270305001')).toContain(
    ',rejected,3,5000.55,HASH\nWHY,2,not-found,Branch 200002 is not known\nEND,1\n',
  );
  const [refused, rejected] = (await run('files', { date: '2027-03-05' })).files;
  expect([refused.status, refused.reason]).toEqual(['refused', 'line 2, Branch 200002 is not known']);
  await space.query(`insert into branch values ('200002')`);
  await run('replay', { id: rejected.id, now: at(6, '02:00') });
  await pass(6, '02:30');

  // Saturday's file is due by 01:00, and the server is down until 03:00.
  await trade(6, "'004925', 4925, 60000.06");
  await server.stop();
  for (const time of ['00:30', '01:00']) expect(await pass(7, time)).toBe('outside');
  await server.start();
  expect(await pass(7, '03:00')).toBe('well');

  const { files } = await run('files');
  const statuses = (direction) =>
    files.filter((file) => file.direction === direction).map(({ name, status }) => `${name.slice(9, 13)} ${status}`);
  const sent = ['1001', '2001', '3001', '3002', '4001', '4002', '5001', '6001'];
  expect(statuses('outbound')).toEqual(sent.map((name) => `${name} acknowledged`));
  expect(statuses('inbound').sort()).toEqual(
    sent.map((name) => `${name} ${['3001', '4001'].includes(name) ? 'superseded' : 'accepted'}`),
  );
  expect(await space.rows('select week_ending, branch, category, value from sapads_planning order by 2, 3')).toEqual([
    ['2027-03-06', '004925', 'Pensions and Allowances', '130.08'],
    ['2027-03-06', '004925', 'Universal Bank', '60000.06'],
    ['2027-03-06', '100001', 'Universal Bank', '20.00'],
    ['2027-03-06', '100001', 'Working Family Tax Credit', '400.00'],
    ['2027-03-06', '200002', 'Green Giros', '5000.55'],
  ]);
  const source = 'select sum(amount) from polfs_transaction where item_id in (select item_id from payment_item)';
  expect(await space.rows(`select (${source}) - sum(value) from sapads_planning`)).toEqual([['-7.00']]);

  const { alerts } = await run('alerts', { state: 'all' });
  expect(
    alerts
      .map(
        (one) =>
          `${one.raised_at.slice(9, 16)} ${one.interface.slice(0, -9)} ${one.kind} ${one.closed_at?.slice(9, 16) ?? 'open'}`,
      )
      .sort(),
  ).toEqual([
    '2T00:30 polfs withheld open',
    '3T00:30 sapads unreachable 3T01:30',
    '6T00:30 polfs refused 6T02:30',
    '6T00:30 sapads rejected 6T02:00',
    '7T00:30 sapads at-risk 7T01:00',
    '7T00:30 sapads unreachable 7T03:00',
    '7T01:00 polfs unacknowledged 7T03:00',
    '7T01:00 sapads missing 7T03:00',
  ]);

  await run('show', { id: rejected.id });
  const tables = await space.rows(`select table_name from information_schema.tables where table_schema = 'waybill'`);
  for (const [table] of tables) said.push(await space.query(`select * from waybill."${table}"`));
  const everything = JSON.stringify(said);
  expect(everything).toContain(`127.0.0.1:${server.port}`);
  expect(everything).not.toContain(PASSWORD.slice(0, 9));
});
