import { expect, test } from 'vitest';
import { commands } from '../../src/cli/commands.ts';
import { candidates } from '../../src/cli/completion/candidates.ts';
import { folderWith, shell } from '../support/waybill.ts';

const files = {
  'waybill.yaml': '',
  'interfaces/payments.yaml': '',
  'interfaces/pay$(x).yaml': '',
  'layouts/names.yaml': '',
};

test('commands, options, choices and the names in a workspace are completed, and files are left to the shell', async () => {
  const folder = folderWith(files);
  const after = (line) => candidates(commands, ['-C', folder, ...line.split(' ')]);
  expect(await after('conv')).toEqual(['convert']);
  expect(await after('load ')).toEqual(['payments']);
  expect(await after('load --dry-run --now today p')).toEqual(['payments']);
  expect(await after('load payments ')).toEqual([]);
  expect(await after('check na')).toEqual(['names', 'nacha']);
  expect(await after('load --d')).toEqual(['--dry-run']);
  expect(await after('convert a b --to ')).toEqual(['jsonl', 'csv', 'parquet', 'xlsx']);
  expect(await after('completion z')).toEqual(['zsh']);
  expect(await after('nonsense ')).toEqual([]);
});

test("bash's script asks for them", () => {
  const line = 'source <(waybill completion bash); COMP_WORDS=(waybill --json load p more); COMP_CWORD=3; _waybill';
  expect(shell(`${line}; echo "\${COMPREPLY[@]}"`, { cwd: folderWith(files) }).stdout).toBe('payments\n');
});
