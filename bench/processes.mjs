import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');
export const cache = join(root, '.cache', 'bench');
export const node = process.execPath;
export const main = join(root, 'dist', 'main.cjs');

const scratch = join(cache, `scratch-${process.pid}`);
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** An empty folder, which lasts until the benchmark ends at the latest. */
export function scratchFolder(name) {
  const folder = join(scratch, name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return folder;
}

function finished([program, ...words], { statuses = [0], ...options } = {}) {
  const result = spawnSync(program, words, { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28, ...options });
  if (statuses.includes(result.status)) return result;
  const reason = result.error?.message ?? `${result.stderr ?? ''}${result.stdout?.slice(0, 2000) ?? ''}`;
  throw new Error(`${[program, ...words].slice(0, 8).join(' ')} failed\n${reason}`);
}

/** Runs a command to its end, and gives what it printed. */
export const run = (command, options) => finished(command, options).stdout;

/** `statuses` are the exit statuses that are not a failure of the run. */
export function measure(command, statuses) {
  const { stdout, output } = finished(['python3', join(root, 'bench', 'measure.py'), ...command], {
    statuses,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  return { stdout, ...JSON.parse(output[3]) };
}

export const waybill = (...words) => [node, main, ...words];
