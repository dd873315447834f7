import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { freshFolder } from '../../test/support/stores.ts';
import { digest } from './digest.ts';
import { openArchive } from './folder.ts';
import { BLOCK_BYTES } from './format.ts';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const lines = Buffer.from(Array.from({ length: 400_000 }, (_, n) => `OTX ${n} ${(n * 7919) % 1000}\n`).join(''));

function setUp(bytes) {
  const folder = freshFolder();
  const source = { name: 'day.txt', path: join(folder, 'day.txt') };
  writeFileSync(source.path, bytes);
  const hash = sha256(bytes);
  const root = join(folder, 'archive');
  return { source, hash, root, archive: openArchive(root), stored: join(root, hash.slice(0, 2), `${hash}.wba`) };
}

describe('the archive', () => {
  it.each([0, 1, BLOCK_BYTES, BLOCK_BYTES + 1, lines.length])('keeps %i bytes under their hash', async (size) => {
    const { source, hash, archive } = setUp(lines.subarray(0, size));
    expect(await digest(source)).toMatchObject({ hash, size });
    expect(await archive.has(hash)).toBe(false);
    expect(await archive.put(source)).toMatchObject({ hash, size });
    expect(await archive.has(hash)).toBe(true);
    expect(sha256(await buffer(archive.read(hash)))).toBe(hash);
  });

  it('gives any range of a source that came in pieces', async () => {
    const { hash, archive } = setUp(lines);
    async function* open() {
      for (let from = 0; from < lines.length; from += 700_001) yield lines.subarray(from, from + 700_001);
    }
    await (await archive.put({ name: 'stream', open })).assertUnchanged();
    const place = fc.oneof(
      fc.nat(lines.length + 9),
      fc.tuple(fc.nat(6), fc.nat(1)).map(([block, past]) => block * BLOCK_BYTES + past),
    );
    const property = fc.asyncProperty(place, place, async (start, end) =>
      (await buffer(archive.read(hash, { start, end }))).equals(lines.subarray(start, end)),
    );
    await fc.assert(property, { seed: 3, numRuns: 50 });
  });

  it('opens a file in the first format', async () => {
    const { hash, archive, stored } = setUp('waybill\n');
    mkdirSync(join(stored, '..'), { recursive: true });
    writeFileSync(
      stored,
      'V0FZQklMTBoBAAAAAAAQAIsDgHdheWJpbGwKAwwAAADigdFmCAAAAAAAAADpyHXEKiVQR8aCAK+z7LBCN3Lni4OQ03zzMSNJzlj+4CQwGYU=',
      'base64',
    );
    expect(String(await buffer(archive.read(hash)))).toBe('waybill\n');
  });

  it('notices any changed byte or lost end, and is mended by the same bytes', async () => {
    const { source, hash, archive, stored } = setUp(lines.subarray(0, 200));
    await archive.put(source);
    const good = readFileSync(stored);
    for (let place = 0; place < good.length; place++) {
      // A larger block size changes nothing for a file of one block.
      const changed = place >= 12 && place < 16 ? [] : [good.map((byte, at) => (at === place ? byte ^ 1 : byte))];
      for (const bad of [good.subarray(0, place), ...changed]) {
        writeFileSync(stored, bad);
        await expect(buffer(archive.read(hash, { start: 5, end: 9 }))).rejects.toThrow(/damaged|newer Waybill/);
      }
    }
    await archive.put(source);
    expect(sha256(await buffer(archive.read(hash)))).toBe(hash);
  });

  it('notices a source that changes during or after its reading', async () => {
    const { source, archive } = setUp('one\n');
    await expect(digest(source, {}, async () => appendFileSync(source.path, 'two\n'))).rejects.toThrow(
      'day.txt changed',
    );
    const { assertUnchanged } = await archive.put(source);
    await assertUnchanged();
    appendFileSync(source.path, 'three\n');
    await expect(assertUnchanged()).rejects.toThrow('day.txt changed');
  });

  it("removes a dead process's leftovers and keeps a live one's", async () => {
    const { source, archive, root } = setUp('x');
    const incoming = join(root, 'incoming');
    const kept = [`${hostname()}@${process.pid}@a`, 'elsewhere@1@new'];
    mkdirSync(incoming, { recursive: true });
    for (const name of [...kept, `${hostname()}@${spawnSync('true').pid}@b`, 'elsewhere@1@old'])
      writeFileSync(join(incoming, name), '');
    utimesSync(join(incoming, 'elsewhere@1@old'), 0, 0);
    await archive.put(source);
    expect(readdirSync(incoming).sort()).toEqual(kept.sort());
  });

  it('leaves nothing behind when it fails or is stopped', async () => {
    const { source, archive, root } = setUp('x');
    await expect(archive.put({ name: 'gone', path: join(root, 'gone') })).rejects.toThrow(
      /^Cannot read .*gone: no such file/,
    );
    await expect(archive.put(source, { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
    expect(readdirSync(root, { recursive: true })).toEqual(['incoming']);
    await expect(openArchive(source.path).put(source)).rejects.toMatchObject({ kind: 'outside' });
    await expect(archive.has('../day.txt')).rejects.toThrow('not a SHA-256');
  });
});
