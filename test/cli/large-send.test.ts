import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, shell } from '../support/waybill.ts';

test('a send that is archived and read back on workers ends when the disk fills, and then succeeds', () => {
  const cwd = folderWith({
    'waybill.yaml': 'time_zone: UTC\nendpoints: { out: out }\n',
    'schema/001.sql':
      "create view t as select date '2027-03-01' as day, id, sha256(id::text) as h from generate_series(1, 200000) s (id)",
    'layouts/l.yaml':
      "{ format: fixed, name: '{day:yyyyMMdd}.txt', records: { row: [{ name: id, picture: 9(9) }, { name: h, width: 70 }] } }",
    'interfaces/i.yaml':
      '{ first: 2027-03-01, send: { to: out, layout: l, daily: { date: day }, from: t, order: id } }',
  });
  const send = 'waybill send i --date 2027-03-01 --now 2027-03-02T12:00:00Z';
  const path = join(cwd, 'out', '20270301.txt');

  const full = shell(`ulimit -f 4000; ${send}`, { cwd });
  expect([full.status, full.stderr]).toEqual([3, expect.stringContaining('Cannot archive')]);
  expect([existsSync(path), readdirSync(join(cwd, '.waybill/archive/incoming'))]).toEqual([false, []]);

  expect(shell(send, { cwd }).status).toBe(0);
  const lines = readFileSync(path, 'latin1').split('\n');
  expect([lines.length, lines.at(-2)]).toEqual([200_001, `000200000${hash('sha256', '200000')}      `]);
});
