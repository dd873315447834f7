import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache, root } from './processes.mjs';

/** Changes whenever one of these source files does. */
export function versionOf(paths) {
  const code = paths.map((path) => readFileSync(join(root, path)));
  return createHash('sha256').update(code.join()).digest('hex');
}

/** A folder that `write` fills once for each version. `expected` is what it returned then. */
export function kept(name, version, write) {
  const folder = join(cache, 'inputs', name);
  const note = `${folder}.json`;
  if (!existsSync(note) || JSON.parse(readFileSync(note)).version !== version) {
    console.error(`Generating ${name}`);
    for (const path of [note, folder]) rmSync(path, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    writeFileSync(note, JSON.stringify({ version, expected: write(folder) }));
  }
  return { folder, expected: JSON.parse(readFileSync(note)).expected };
}
