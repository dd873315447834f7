// A real `waybill serve`, which is killed when the test ends if it still runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFailed, onTestFinished, vi } from 'vitest';
import { environment, main } from './waybill.ts';

/** Tries until `check` throws nothing. The limit is far past any real wait, so that a busy machine fails no test. */
export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

export async function startService(directory: string, env = {}, words: string[] = []) {
  const child = spawn(process.execPath, [main, '-C', directory, '--json', 'serve', '--port', '0', ...words], {
    env: environment(env),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await closed;
  });
  const lines: string[] = [];
  createInterface(child.stderr).on('line', (line) => lines.push(line));
  onTestFailed(() => console.log(`serve ${child.pid} (exit ${child.exitCode}) said:\n${lines.join('\n')}`));
  const [first] = await Promise.race([once(createInterface(child.stdout), 'line'), closed]);
  if (!String(first).includes('"link"')) throw new Error(`serve did not start:\n${lines.join('\n')}`);
  return {
    ...JSON.parse(first),
    pid: child.pid,
    signal: (name) => child.kill(name),
    /** Fails if a line is not JSON. */
    log: () => lines.map((line) => JSON.parse(line)),
    /** Gives the exit status. */
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await closed)[0];
    },
  };
}
