import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, root, shell, waybill } from '../support/waybill.ts';

test('a new workspace checks and loads its sample by the steps that init prints', () => {
  const cwd = folderWith();
  const steps = waybill(['init', 'my payments'], { cwd }).stdout.split('Next:\n')[1];
  const { status, stdout } = shell(`set -e\n${steps}waybill sql 'select sum(amount) as total from payment'`, { cwd });
  expect(status).toBe(0);
  expect(stdout).toContain('2175.49');
  expect(readdirSync(join(cwd, 'my payments', 'inbox'))).toEqual([]);
  expect(readFileSync(join(cwd, 'my payments', '.gitignore'), 'utf8')).toContain('.waybill/');
});

const examples = readdirSync(join(root, 'examples')).filter((name) =>
  existsSync(join(root, 'examples', name, 'waybill.yaml')),
);

test.each(examples)("a copy of %s passes lint, and each contract names an editor's schema that is there", (example) => {
  const folder = folderWith();
  const { files } = waybill(['init', folder, '--example', example, '--json']).json();
  expect(waybill(['-C', folder, 'lint', '--json']).json().problems).toEqual([]);
  const contracts = files.filter((path) => path.endsWith('.yaml'));
  expect(contracts.length).toBeGreaterThan(1);
  for (const path of contracts.map((contract) => join(folder, contract))) {
    const [, schema] = /^# yaml-language-server: \$schema=(.*)\n(?!# yaml-language)/.exec(readFileSync(path, 'utf8'));
    expect(JSON.parse(readFileSync(join(dirname(path), schema), 'utf8'))).toHaveProperty('$schema');
  }
});

test('init writes nothing where it would overwrite a file', () => {
  const folder = folderWith({ 'layouts/payments.yaml': 'mine' });
  const { status, stderr } = waybill(['init', folder]);
  expect(status).toBe(2);
  expect(stderr).toContain('already holds layouts/payments.yaml');
  expect(readdirSync(folder, { recursive: true })).toEqual(['layouts', 'layouts/payments.yaml']);
});

test("init keeps a repository's own README and ignores", () => {
  const folder = folderWith({ 'README.md': 'mine', '.gitignore': '*.log' });
  expect(waybill(['init', folder]).status).toBe(0);
  expect(readFileSync(join(folder, 'README.md'), 'utf8')).toBe('mine');
  expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toBe('*.log\n.waybill/\ninbox/\n');
});
