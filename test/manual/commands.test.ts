import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commands } from '../../src/cli/commands.ts';
import { declare, topParser } from '../../src/cli/syntax.ts';
import { folderWith, root, shell, waybill } from '../support/waybill.ts';
import { blocksOf, pages, readme } from './pages.ts';

const WORD = /(?:'[^']*'|"[^"]*"|[^\s'"])+/g;
const ENDS_A_COMMAND = /^(#|&&|\||\d?[<>])/;

/** The words after each `waybill` in a line of shell. */
function callsIn(line) {
  const words = line.match(WORD) ?? [];
  const uncommented = words.slice(0, words.includes('#') ? words.indexOf('#') : undefined);
  return uncommented.flatMap((word, at) => {
    if (word !== 'waybill') return [];
    const rest = uncommented.slice(at + 1);
    const end = rest.findIndex((other) => ENDS_A_COMMAND.test(other));
    return [rest.slice(0, end < 0 ? undefined : end).map((each) => each.replace(/(['"])(.*?)\1/g, '$2'))];
  });
}

/** Takes the words as far as the command's input, and does not act on it. */
async function mistakeIn(words) {
  const name = words.find((word) => Object.hasOwn(commands, word));
  if (!name) return 'there is no such command';
  const command = await commands[name]();
  const parser = topParser().configureOutput({ outputError() {} });
  declare(parser.command(name), command, async (input) => void command.operation.input.parse(input));
  return parser.parseAsync(words, { from: 'user' }).then(
    () => undefined,
    (error) => error.message,
  );
}

test('every command line in the manual and in --help is one that Waybill takes', async () => {
  const lines = pages.flatMap((page) => blocksOf(page, 'sh')).flatMap(({ body }) => body.split('\n'));
  for (const load of Object.values(commands)) lines.push(...(await load()).examples);
  const calls = lines.flatMap(callsIn);
  expect(calls.length).toBeGreaterThan(150);
  for (const words of calls) expect.soft(await mistakeIn(words), words.join(' ')).toBeUndefined();
  expect(await mistakeIn(['check', 'payments', 'a.txt', '--fast'])).toContain('unknown option');
});

test("the README's commands make a workspace and load its sample", () => {
  const { body } = blocksOf(readme, 'sh').find((block) => block.body.startsWith('waybill init'));
  const { status, stdout, stderr } = shell(`set -e\n${body.replace(/^waybill serve.*$/m, '')}`, { cwd: folderWith() });
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/Birch & Daughters +2040\.00/);
});

test("the README's layout gives the finding that it shows", () => {
  const name = 'payments_20270301.txt';
  const cwd = folderWith({
    'payments.yaml': blocksOf(readme, 'yaml')[0].body,
    [name]: readFileSync(join(root, 'template', 'samples', name), 'utf8').replace('20270305', '20270229'),
  });
  expect(waybill(['check', 'payments.yaml', name], { cwd }).stdout).toBe(blocksOf(readme, 'text')[0].body);
});
