// The committed results: the latest of each case, on a line of its own.
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';

const path = join(import.meta.dirname, '..', 'results.jsonl');

export const machine = `${availableParallelism()} cores of ${cpus()[0].model}, with Node ${process.versions.node}`;

export function savedResults() {
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean);
  return Object.fromEntries(lines.map((line) => JSON.parse(line)).map((result) => [result.name, result]));
}

export function saveResult(name, result) {
  const results = { ...savedResults(), [name]: { name, ...result, machine } };
  const lines = Object.keys(results)
    .sort()
    .map((each) => `${JSON.stringify(results[each])}\n`);
  writeFileSync(path, lines.join(''));
}
