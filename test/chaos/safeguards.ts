// Copies of the built program that each lack one safeguard, to show that the checker can fail.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './workspace.ts';

/** Each has its patch, where to aim the kills, and the broken promise that the checker must then report. */
export const SAFEGUARDS = {
  // After a crash, a file that may have been published is simply sent again.
  'asking-first': {
    patch: [/this\.queue\.purpose === "answer"( \? await \w+\(transaction, found\.gone)/, 'true$1'],
    aim: { example: 'epod', step: 'deliver: publish', moment: 'after' },
    plan: { store: 'duckdb', transport: 'ftp', keeps: false },
    breaks: 'delivered twice',
  },
  // A draft that was linked to its name, and not yet unlinked, passes for one that was never published.
  'link-note': {
    patch: [/\w+ !== String\(\w+\.ctimeNs\) \|\|/, ''],
    aim: { example: 'epod', step: 'deliver: publish', moment: 'after' },
    plan: { store: 'duckdb', transport: 'folder', keeps: true },
    breaks: 'delivered twice',
  },
  // A file's rows commit before its entry in the ledger does.
  'one-transaction': {
    patch: [/async function addFile\((\w+),[^{]*\{/, '$& await $1.run("commit"); await $1.run("begin");'],
    aim: { example: 'orders', step: 'load: commit', moment: 'before' },
    plan: { store: 'duckdb', transport: 'folder', keeps: true },
    breaks: 'doubled',
  },
} as const;

/** Gives the copy's main file. */
export function buildWithout(name: string, defer: (close: () => void) => void): string {
  mkdirSync(join(root, '.cache'), { recursive: true });
  const copy = mkdtempSync(join(root, '.cache', 'chaos-'));
  defer(() => rmSync(copy, { recursive: true }));
  for (const part of ['dist', 'package.json']) cpSync(join(root, part), join(copy, part), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'));
  const bundle = join(copy, 'dist', 'main.bundle.cjs');
  const [pattern, replacement] = SAFEGUARDS[name].patch;
  const source = readFileSync(bundle, 'latin1');
  const matches = source.match(new RegExp(pattern, 'g'))?.length ?? 0;
  if (matches !== 1) throw new Error(`The patch for ${name} matches the bundle in ${matches} places, and not in one`);
  writeFileSync(bundle, source.replace(pattern, replacement));
  rmSync(join(copy, 'dist', `main.${process.versions.v8}.cache`));
  return join(copy, 'dist', 'main.cjs');
}
