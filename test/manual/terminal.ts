// Takes lines of shell as a terminal would, but runs `waybill` in this process, since starting one for each line is slow.
import { writeFileSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import { runProgram } from '../../src/cli/program.ts';
import { shell } from '../support/waybill.ts';

const CALL = /^(?:npx )?waybill (.*?)(?: > (\S+))?$/;

/** Has bash take off the quotes and expand the patterns. */
const wordsOf = (text) => shell(`printf '%s\\0' ${text}`).stdout.split('\0').slice(0, -1);

function capture(stream) {
  const pieces = [];
  const spy = vi.spyOn(stream, 'write').mockImplementation((piece, ...rest) => {
    pieces.push(Buffer.from(piece));
    rest.find((each) => typeof each === 'function')?.();
    return true;
  });
  return () => {
    spy.mockRestore();
    return Buffer.concat(pieces).toString();
  };
}

async function call(words, file) {
  const [endOutput, endErrors] = [capture(process.stdout), capture(process.stderr)];
  const status = await runProgram(words).catch((error) => error);
  const [stdout, stderr] = [endOutput(), endErrors()];
  if (file) writeFileSync(file, stdout);
  return { status, stdout, stderr };
}

async function runCommand(command) {
  const [, words, file] = CALL.exec(command) ?? [];
  if (words) return call(wordsOf(words), file);
  const [program, argument] = command.split(' ');
  if (program === 'cd') process.chdir(argument);
  else if (program === 'export') vi.stubEnv(...argument.split(/=(.*)/, 2));
  else return shell(command);
  return { status: 0, stdout: '', stderr: '' };
}

async function runChain([command, ...rest]) {
  const result = await runCommand(command);
  return result.status === 0 && rest.length > 0 ? runChain(rest) : result;
}

/** Gives the function that runs a line. Call it inside a test. */
export function terminalIn(folder) {
  const home = process.cwd();
  process.chdir(folder);
  onTestFinished(() => process.chdir(home));
  vi.stubEnv('WAYBILL_STORE', '');
  return (line) => runChain(line.replace(/\s+# .*/, '').split(' && '));
}
