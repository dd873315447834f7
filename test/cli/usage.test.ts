import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { commands } from '../../src/cli/commands.ts';
import { declare } from '../../src/cli/syntax.ts';
import { folderWith, root, shell, waybill } from '../support/waybill.ts';

const template = join(root, 'template');
const sample = join(template, 'samples', 'payments_20270301.txt');

test('every command is listed, and its help has an example', async () => {
  const listing = waybill(['--help']).stdout;
  for (const [name, load] of Object.entries(commands)) {
    expect(listing).toMatch(new RegExp(`^  ${name} `, 'm'));
    let help = '';
    const parser = new Command(name).configureOutput({ writeOut: (text) => (help += text) });
    declare(parser, await load(), async () => {});
    parser.outputHelp();
    expect(help).toMatch(new RegExp(`Examples?:\n  .*waybill ${name}\\b`));
  }
  expect(waybill(['check', '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('  waybill check '),
  });
});

test('-C, --json and --now mean the same before and after the command', () => {
  const options = ['-C', template, '--json', '--now', '2027-03-01T07:00:00Z'];
  const before = waybill([...options, 'check', 'payments', sample]);
  expect(before.json().files).toMatchObject([{ status: 'accepted', records: { header: 1, payment: 3, trailer: 1 } }]);
  expect(waybill(['check', 'payments', sample, ...options]).stdout).toBe(before.stdout);
});

test('the workspace is found from a folder inside it', () => {
  const { stdout, stderr } = waybill(['check', 'payments', 'payments_20270301.txt'], {
    cwd: join(template, 'samples'),
  });
  expect([stdout, stderr]).toEqual(['accepted  payments_20270301.txt  5 records\n', '']);
});

test.each([
  [[], 'Usage: waybill'],
  [['chek'], 'Did you mean check?'],
  [['check', 'payments'], "missing required argument 'files'"],
  [['check', 'payments', sample, '--fast'], "unknown option '--fast'"],
  [['check', 'paymnets', sample], 'did you mean `payments`?'],
  [['check', sample, sample], 'The contract comes first'],
  [['check', 'payments', sample, '--now', 'noon'], '--now: "noon" is not a real ISO time'],
  [['convert', 'payments', sample, '--to', 'pdf'], 'jsonl, csv, parquet, xlsx'],
  [['-C', 'nowhere', 'lint'], 'nowhere: no such file or folder'],
  [['-C', root, 'sql', 'select 1'], 'is not a workspace'],
])('%j is wrong usage', (words, message) => {
  const { status, stdout, stderr } = waybill(words, { cwd: template });
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.each([[['check', 'payments', 'absent']], [['check', 'payments']]])(
  'with --json, the error of %j is JSON too',
  (words) => {
    expect(waybill([...words, '--json'], { cwd: template }).json()).toEqual({
      error: { kind: 'usage', message: expect.any(String) },
    });
  },
);

test('a reader that goes away is no error', () => {
  const payments = 'P00492511Ash Lane Bakery     202703020000000.00\n'.repeat(100_000);
  const cwd = folderWith({ 'payments_20270301.txt': `H20270301\n${payments}T100000000000000.00\n` });
  const { status, stdout, stderr } = shell(`waybill -C ${template} convert payments *.txt --to csv | head -n 1`, {
    cwd,
  });
  expect([status, stdout, stderr]).toEqual([0, '_line,account,payee,due,amount\n', '']);
});

test('a result that cannot be written is a fault outside', () => {
  const { status, stderr } = shell(`waybill check payments ${sample} >/dev/full`, { cwd: template });
  expect([status, stderr]).toEqual([3, 'error: Cannot write: the disk is full\n']);
});

test("control characters in a file's name reach no output", () => {
  const name = 'pay\x1b[2J\x9b.txt';
  const cwd = folderWith({ [name]: 'H\x1b]0;title\x07\n' });
  for (const words of [[name], [name, '--json'], [`${name}.absent`], [name, `--${name}`]]) {
    const { stdout, stderr } = waybill(['-C', template, 'check', 'payments', ...words], { cwd });
    expect(stdout + stderr).toContain('pay');
    expect(stdout + stderr).not.toMatch(/(?!\n)\p{Cc}/u);
  }
});
