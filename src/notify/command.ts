import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../finding/failure.ts';
import { faultOf } from '../transport/fault.ts';
import type { Channel, Line, Message } from './message.ts';

/** Only values of our own making may stand in an argument. A partner's file name could be read as an option, or as SQL. */
const PLACEHOLDER = /(?<!\$)\{(file_id|business_date|rows)\}/g;
const LONGEST_VARIABLE = 10_000;
const OUTPUT_KEPT = 20_000;
const OUTPUT_SHOWN = 300;

function environmentOf(line: Line, data: Message['data'] = {}): NodeJS.ProcessEnv {
  const variables = Object.entries(data)
    .filter(([, value]) => value === null || typeof value !== 'object')
    .map(([key, value]) => [
      `WAYBILL_${key.toUpperCase()}`,
      String(value ?? '')
        .replaceAll('\0', '')
        .slice(0, LONGEST_VARIABLE),
    ]);
  const own = Object.entries(line.settings.env ?? {}).map(([name, value]) => [name, line.secret(value)]);
  return { ...line.environment, ...Object.fromEntries([...own, ...variables]) };
}

/** With whatever it started, since it leads a process group. */
function kill({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  } catch {
    // It had just ended.
  }
}

/** Why it failed, if it did. */
async function ending(child: ChildProcess, { timeout, signal }: Line): Promise<string | undefined> {
  let stopped: string | undefined;
  const stop = (why: string): void => {
    stopped = why;
    kill(child);
  };
  const interrupt = (): void => stop('was stopped, since Waybill is stopping');
  const timer = setTimeout(
    stop,
    timeout,
    `was stopped after ${timeout / 1000} s; if it needs longer, raise \`timeout\``,
  );
  signal.addEventListener('abort', interrupt);
  try {
    const [code, killer] = await once(child, 'exit');
    if (code === 0) return undefined;
    return stopped ?? (code === null ? `was ended by ${killer}` : `exited with ${code}`);
  } catch (error) {
    return `cannot be started: ${faultOf(error).message}`;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', interrupt);
  }
}

async function run(line: Line, { data, sensitive }: Message): Promise<void> {
  const words = line.settings.command!;
  const [program, ...args] = words.map((word) =>
    line.secret(word.replace(PLACEHOLDER, (_, key: string) => String(data[key] ?? ''))),
  );
  const env = environmentOf(line, data);
  const child = spawn(program!, args, { cwd: line.directory, env, detached: process.platform !== 'win32' });
  let output = '';
  const closed = new Promise((done) => child.on('close', done));
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-OUTPUT_KEPT)));
  // It need not read its input.
  child.stdin.on('error', () => {}).end(`${JSON.stringify(data)}\n`);
  const failure = await ending(child, line);
  // Something that it left running may hold its output open for ever.
  if (failure) await Promise.race([closed, sleep(200)]);
  for (const stream of child.stdio) stream?.destroy();
  if (!failure) return;
  const said = sensitive ? '' : line.censor(output).trim().replace(/\s+/g, ' ').slice(-OUTPUT_SHOWN);
  throw new Failure('outside', `${words[0]} ${failure}${said && `: ${said}`}`);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

async function find(line: Line): Promise<string> {
  const words = line.settings.command!;
  const [program] = words.map(line.secret);
  const folders = /[\\/]/.test(program!) ? ['.'] : (environmentOf(line).PATH ?? '/usr/bin:/bin').split(delimiter);
  if (!folders.some((folder) => isProgram(resolve(line.directory, folder, program!))))
    throw new Failure('usage', `there is no program ${words[0]} that this user may run`);
  return 'find the program';
}

export const commandChannel = (line: Line): Channel => ({
  send: (message) => run(line, message),
  probe: () => find(line),
});
