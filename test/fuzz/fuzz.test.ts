import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { freshFolder } from '../support/stores.ts';
import { fuzz, TARGETS } from './fuzz.ts';
import { HANG } from './watched.ts';

test('a few rounds of every target find nothing', async () => {
  const { counts, failures } = await fuzz({ seed: 1, rounds: 8, folder: freshFolder() });
  expect(failures).toEqual([]);
  expect(Object.keys(counts)).toEqual(Object.keys(TARGETS));
  // Only rows that are taken meet an oracle.
  for (const name of ['samples', 'fixed', 'ebcdic', 'delimited', 'xml']) expect(counts[name].taken).toBeGreaterThan(0);
});

async function planting(sound, faulty, options = {}) {
  const plant = ['src/codec/delimited/cursor.ts', sound, faulty];
  const settings = { seed: 1, rounds: 50, targets: ['delimited'], folder: freshFolder(), plant, ...options };
  return (await fuzz(settings)).failures[0];
}

test('a planted wrong row is found, and its input is shrunk', async () => {
  const { failure, path } = await planting('this.escaped = true', 'this.escaped = false');
  expect(failure).toContain('a wrong row');
  expect(readFileSync(path, 'utf8')).toMatch(/^.{0,30}"".{0,30}$/s);
});

test('so are a planted crash and a planted hang', async () => {
  expect((await planting("this.broken = 'unclosed'", 'null.broken()', { shrinks: 0 })).failure).toContain('TypeError');
  const hang = await planting('for (at++; at < end; at++)', 'for (at++; ; at++)', { shrinks: 0, patience: 1 });
  expect(hang.failure).toBe(HANG);
});
