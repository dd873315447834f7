import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startMinio } from '../support/servers/minio.ts';
import { startSshd } from '../support/servers/sshd.ts';
import { workspaceWith } from '../support/workspace.ts';
import { closing } from '../transport/support.ts';

it.each([
  ['SFTP', startSshd],
  ['S3', startMinio],
])('sends, rejects, replays and acknowledges a day over %s', { timeout: 120_000 }, async (_, start) => {
  const { settings } = await closing(start());
  const w = await workspaceWith('duckdb', {}, 'polfs-sapads');
  const receiver = 'interfaces/sapads-payments.yaml';
  const contract = readFileSync(join(w.directory, receiver), 'utf8');
  w.write(receiver, contract.replace('from: polfs', 'from: polfs, settle: 0 seconds'));
  w.write('waybill.yaml', JSON.stringify({ endpoints: { exchange: settings, polfs: settings } }));
  const now = '2027-03-02T00:30:00Z';
  const pass = async () => {
    const { files, faults, left } = await w.run('run', { now });
    return [...files.map(({ status }) => status), ...faults, ...left];
  };
  await w.query(`insert into polfs_transaction values ('2027-03-01', '100001', 4908, 20.05)`);
  expect(await pass()).toEqual(['refused', 'rejected']);

  await w.query(`insert into branch values ('100001')`);
  await w.run('replay', { id: 2, now });
  expect([await pass(), await pass()]).toEqual([['acknowledged'], []]);
  expect(await w.rows('select branch, value from sapads_payment')).toEqual([['100001', '20.05']]);
  expect((await w.run('alerts')).alerts).toEqual([]);
});
