// Runs the built command, as a user would. `npm test` builds it first; after a change, so does `npm run build`.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { freshFolder } from './stores.ts';

export const root = join(import.meta.dirname, '..', '..');
export const main = join(root, 'dist', 'main.cjs');

/** The developer's own store must never be the one that a test writes to. */
export const environment = (more = {}) => ({ ...process.env, WAYBILL_STORE: '', NO_COLOR: '', ...more });

function finished(program, words, { cwd, env, input, timeout = 120_000 }) {
  // A test's own time limit cannot end a call that blocks its thread.
  const limits = { maxBuffer: 1 << 28, timeout };
  const result = spawnSync(program, words, { cwd, input, env: environment(env), encoding: 'utf8', ...limits });
  if (result.error) throw result.error;
  const { status, stdout, stderr } = result;
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

export const waybill = (words, options = {}) => finished(process.execPath, [main, ...words], options);

/** A line of bash in which `waybill` is the built command. */
export function shell(line, options = {}) {
  const script = `waybill() { "$0" "${main}" "$@"; }; ${line}`;
  return finished('bash', ['-o', 'pipefail', '-c', script, process.execPath], options);
}

/** A folder with these files in it, removed when the test ends. */
export function folderWith(files = {}) {
  const folder = freshFolder();
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}
