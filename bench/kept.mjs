// Generated inputs stay on disk for as long as their generator would give the same again.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cache, scratchFolder } from './processes.mjs';

const samples = new Map();

/** A hash of a small output, which outlasts a change to the generator's code that changes no bytes. */
export function sampleOf(name, write) {
  if (!samples.has(name)) {
    const folder = scratchFolder(`sample-${name}`);
    const hash = createHash('sha256').update(JSON.stringify(write(folder)));
    for (const file of readdirSync(folder).sort()) hash.update(file).update(readFileSync(join(folder, file)));
    samples.set(name, hash.digest('hex'));
  }
  return samples.get(name);
}

/** A folder that `write` fills again only when `sample` has changed. `expected` is what it returned. */
export function kept(name, sample, write) {
  const folder = join(cache, 'inputs', name);
  const note = `${folder}.json`;
  if (!existsSync(note) || JSON.parse(readFileSync(note)).sample !== sample) {
    console.error(`Generating ${name}`);
    for (const path of [note, folder]) rmSync(path, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    writeFileSync(note, JSON.stringify({ sample, expected: write(folder) }));
  }
  return { folder, expected: JSON.parse(readFileSync(note)).expected };
}
