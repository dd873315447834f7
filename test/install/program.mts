// A user's program, run beside an installed Waybill by scripts/test-install.sh.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { loadLayout, openWorkspace } from 'waybill';
import type { PaymentsLayout } from './payments.js';

assert.equal(createRequire(import.meta.url)('waybill').loadLayout, loadLayout);

// Large enough for the workers to start.
const COUNT = 540_000;
let workers = 0;
process.on('worker', () => workers++);
const payments = loadLayout<PaymentsLayout>('workspace/layouts/payments.yaml');
const payment = { _record: 'payment', account: '00492511', payee: 'Ash', due: '2027-03-03', amount: '0.10' } as const;
const written = await payments.write([{ _record: 'header', day: '2027-03-02' }, ...Array(COUNT).fill(payment)], 'out/');
let total = '';
await payments.read(written.path!).forEach((record) => {
  if (record._record === 'trailer') total = record.total;
});
assert.equal(total, '54000.00');
assert.equal(workers > 0, availableParallelism() > 1);

mkdirSync('workspace/functions');
writeFileSync('workspace/functions/own.ts', 'export const isOdd = (n: number): boolean => n % 2 === 1;');
writeFileSync(
  'workspace/layouts/odd.yaml',
  '{ format: delimited, module: own, functions: { isOdd: flag }, records: { row: [{ name: n, type: integer, check: isOdd(n) }] } }',
);
const odd = await loadLayout('workspace/layouts/odd.yaml', { allowCode: true }).check(Buffer.from('n\n1\n2\n'));
assert.deepEqual(
  odd.findings.map(({ line }) => line),
  [3],
);

const workspace = await openWorkspace('workspace');
const { files } = await workspace.load({ interface: 'payments', files: ['samples/payments_20270301.txt'] });
await workspace.close();
assert.equal(files[0]?.status, 'accepted');
