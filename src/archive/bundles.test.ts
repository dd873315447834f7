import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { freshFolder } from '../../test/support/stores.ts';
import { openArchive } from './folder.ts';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

it('keeps many small contents in two files, gives each back to another process, and notices a damaged index', async () => {
  const folder = freshFolder();
  const contents = Array.from({ length: 50 }, (_, n) => Buffer.from(`line ${n}\n`.repeat(n)));
  const stored = await openArchive(folder).putMany(contents);
  expect(stored).toEqual(contents.map((bytes) => ({ hash: sha256(bytes), size: bytes.length })));
  const files = readdirSync(folder, { recursive: true }).filter((name) => name.includes('.'));
  expect(files).toHaveLength(2);

  const archive = openArchive(folder);
  expect(await Promise.all(stored.map(({ hash }) => buffer(archive.read(hash))))).toEqual(contents);
  expect(String(await buffer(archive.read(stored[3].hash, { start: 5, end: 9 })))).toBe('3\nli');
  expect([await archive.has(stored[49].hash), await archive.has(sha256('other'))]).toEqual([true, false]);

  const index = join(
    folder,
    files.find((name) => name.endsWith('.index')),
  );
  writeFileSync(index, readFileSync(index).fill(1, 32, 33));
  await expect(buffer(openArchive(folder).read(stored[3].hash))).rejects.toThrow('damaged');
});
