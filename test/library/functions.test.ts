import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compileLayout, loadLayout, openWorkspace } from '../../src/library/index.ts';
import { Reader } from '../../src/reading/reader.ts';
import { Workspace } from '../../src/workspace/workspace.ts';
import { folderWith, waybill } from '../support/waybill.ts';

const layout = `format: delimited
module: banking
functions:
  isAccount: flag
  fee: { type: decimal, scale: 2 }
records:
  payment:
    - { name: account, check: isAccount(account), message: '{value} is no account' }
    - { name: amount, type: decimal, scale: 2 }
    - { name: charge, value: fee(amount), precision: 4 }
`;
const banking = `import { writeFileSync } from 'node:fs';
import { EVEN } from './digits.ts';
writeFileSync(new URL('../ran', import.meta.url), '');
export function isAccount(account: string): boolean {
  if (account === 'boom') throw new Error('the table is missing');
  return EVEN.test(account);
}
export const fee = (amount: string): string => (amount.startsWith('-') ? '0' : '0.25');
`;
const files = {
  'waybill.yaml': 'endpoints: { inbox: inbox }\n',
  'layouts/payments.yaml': layout,
  'interfaces/payments.yaml':
    'layout: payments\nreceive: { from: inbox, settle: 0 seconds, accepted: delete }\nload: [{ from: payment, into: payment }]\n',
  'functions/banking.ts': banking,
  'functions/digits.ts': 'export const EVEN: RegExp = /[02468]$/;\n',
  'a.csv': 'account,amount\n12,1.00\n13,-2.00\n',
};

test("a layout's code runs only when it is allowed, and then its check is a finding like any other", async () => {
  const cwd = folderWith(files);
  const check = (words, env) => waybill(['check', 'payments', 'a.csv', '--json', ...words], { cwd, env });
  const refused = check([], { WAYBILL_ALLOW_CODE: join(cwd, 'elsewhere') });
  expect([refused.status, refused.json().error.problems]).toMatchObject([
    2,
    [{ line: 2, message: expect.stringContaining('--allow-code') }],
  ]);
  await expect(loadLayout(join(cwd, 'layouts/payments.yaml')).check(join(cwd, 'a.csv'))).rejects.toThrow('allowCode');
  expect(() => compileLayout(layout.replace('banking', '../inbox/x'))).toThrow('expected a name such as');
  expect(existsSync(join(cwd, 'ran'))).toBe(false);

  const finding = { code: 'check', line: 3, column: 1, field: 'account', message: '13 is no account' };
  expect(check(['--allow-code']).json().files).toMatchObject([{ status: 'rejected', findings: [finding] }]);
  expect(existsSync(join(cwd, 'ran'))).toBe(true);

  const { contracts } = new Workspace(cwd, { WAYBILL_ALLOW_CODE: cwd });
  const path = join(folderWith({ 'b.csv': `account,amount\n${'12,1.00\n'.repeat(5000)}13,1.00\n` }), 'b.csv');
  const reader = new Reader({ workers: 2, shareFrom: 1 });
  const reading = reader.read(
    contracts.resolve('payments').layoutFor(''),
    { name: 'b.csv', path },
    { batchBytes: 4096 },
  );
  for await (const _ of reading);
  await reader.close();
  expect(reading.report.findings).toMatchObject([{ line: 5002, field: 'account' }]);
});

test("a transform's result is held to its type", async () => {
  const read = (functions, text = layout) =>
    compileLayout(text, { functions: { isAccount: () => true, fee: (amount) => amount, ...functions } })
      .read(Buffer.from('account,amount\n4929,1.5\n'))
      .toArray();
  expect(await read({})).toMatchObject([{ amount: '1.50', charge: '1.50' }]);
  const faults = [
    [
      { fee: () => 0.25 },
      'line 2: the function `fee` did not give a decimal in a string, with up to 2 places: it gave 0.25',
    ],
    [{ fee: () => '0.255' }, 'it gave "0.255"'],
    [{ fee: () => '100.00' }, 'is rejected'],
    [{ fee: () => null }, 'is rejected'],
    [{ isAccount: () => {} }, 'did not give true or false: it gave undefined'],
    [{ isAccount: () => Promise.reject(new Error('late')) }, 'is async'],
    [{ fee: undefined }, 'layout:5:8: no function named `fee`'],
  ];
  for (const [functions, message] of faults) await expect(read(functions)).rejects.toThrow(message);

  const secret = layout.replace('name: account,', 'name: account, sensitive: true,');
  const error = await read({ isAccount: (account) => BigInt(`${account}x`) }, secret).catch((thrown) => thrown);
  expect([error.message, error.cause]).toEqual([expect.stringMatching(/^(?!.*4929).*`isAccount` threw/), undefined]);
  expect(() =>
    compileLayout(layout.replace('scale: 2 }\n    -', 'scale: 2, when: isAccount(account) }\n    -')),
  ).toThrow('cannot steer');
});

test('a function that throws loses nothing: once it is mended, the next run loads the file', async () => {
  const inbox = { 'inbox/a.csv': 'account,amount\n12,1.00\nboom,-2.00\n' };
  const directory = folderWith({ ...files, ...inbox });
  const options = { allowCode: true, environment: {} };
  const first = await openWorkspace(directory, options);
  const pass = await first.run();
  expect(pass).toMatchObject({
    outcome: 'usage',
    faults: [
      {
        message: expect.stringContaining(
          'a.csv, line 3: the function `isAccount` threw an error: the table is missing',
        ),
      },
    ],
  });
  expect(await first.sql({ query: 'select * from payment' })).toEqual([]);
  await first.close();
  await expect(first.status()).rejects.toThrow('closed');

  writeFileSync(
    join(directory, 'functions/banking.ts'),
    banking.replace("throw new Error('the table is missing')", 'return true'),
  );
  const second = await openWorkspace(directory, options);
  expect(await second.run()).toMatchObject({ outcome: 'well', files: [{ name: 'a.csv', status: 'accepted' }] });
  expect(await second.sql({ query: 'select account, charge from payment order by 1' })).toEqual([
    { account: '12', charge: '0.25' },
    { account: 'boom', charge: '0.00' },
  ]);
  const { outcome, ...listed } = await second.files();
  await second.close();
  expect(listed).toEqual(waybill(['-C', directory, 'files', '--json']).json());

  writeFileSync(join(directory, 'functions/banking.ts'), 'export const isAccount = (;');
  const third = await openWorkspace(directory, options);
  expect((await third.lint()).problems).toMatchObject([
    { line: 2, message: expect.stringMatching(/cannot be loaded.*banking.ts:1:/) },
  ]);
  await third.close();
});
