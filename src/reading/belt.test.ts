import { createHash, hash } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { layoutOf } from '../../test/support/codec.ts';
import { freshFolder } from '../../test/support/stores.ts';
import { openArchive } from '../archive/folder.ts';
import { packAside } from '../archive/packers.ts';
import { convey, conveyed, measured } from './belt.ts';
import { readBackAside } from './proof.ts';

const MB = 1 << 20;
/** Its lines are numbered, so no two spans are the same. */
const bytes = Buffer.alloc(18 * MB, `${'x'.repeat(1023)}\n`);
for (let at = 0; at < bytes.length; at += 1024) bytes.write(String(at), at);

/** Gives the first `size` bytes in one buffer that it uses again, and then calls `after`. */
function streamOf(size, after = () => {}) {
  const stream = {
    name: 'stream',
    closed: false,
    async *open() {
      const piece = Buffer.alloc(700_001);
      try {
        yield piece.subarray(0, 0);
        for (let at = 0; at < size; at += piece.length)
          yield piece.subarray(0, bytes.copy(piece, 0, at, Math.min(at + piece.length, size)));
        await after();
      } finally {
        stream.closed = true;
      }
    },
  };
  return stream;
}

async function hashOf(pieces) {
  const whole = createHash('sha256');
  for await (const piece of pieces) whole.update(piece);
  return whole.digest('hex');
}

const expected = (size) => hash('sha256', bytes.subarray(0, size));
const broken = () => Promise.reject(new Error('the source broke'));

test.each([0, 1, MB, MB + 1, 16 * MB, 17 * MB + 1])('a belt carries %i bytes', async (size) => {
  expect(await convey(streamOf(size).open(), (belt) => hashOf(conveyed(belt)))).toBe(expected(size));
});

test.each([MB - 1, MB, 2 * MB])('a stream of %i bytes is measured and given again', async (size) => {
  const { large, whole } = await measured(streamOf(size).open(), MB);
  expect([large, await hashOf(whole)]).toEqual([size >= MB, expected(size)]);
});

test.each([8 * MB - 1, 8 * MB, 18 * MB])('a stream of %i bytes is archived', async (size) => {
  const archive = openArchive(freshFolder());
  expect(await archive.put(streamOf(size))).toMatchObject({ hash: expected(size), size });
  expect(await hashOf(archive.read(expected(size)))).toBe(expected(size));
});

test('a source that fails midway gives its own error, and the worker takes the next', async () => {
  const archive = openArchive(freshFolder());
  await expect(archive.put(streamOf(9 * MB, broken))).rejects.toThrow('the source broke');
  expect(await archive.has(expected(9 * MB))).toBe(false);
  expect(await archive.put(streamOf(9 * MB))).toMatchObject({ hash: expected(9 * MB) });

  const layout = layoutOf('{ format: fixed, records: { row: [{ name: a, width: 1023 }] } }');
  await expect(readBackAside(layout, 'file', streamOf(5 * MB, broken).open())).rejects.toThrow('the source broke');
});

test('a source that fails before its first span does not leave a late reader waiting', async () => {
  let read: Promise<string> | undefined;
  const late = (belt) => (read = setTimeout(20).then(() => hashOf(conveyed(belt))));
  await expect(convey(streamOf(1, broken).open(), late)).rejects.toThrow('the source broke');
  await expect(read).rejects.toThrow('given up');
});

test('a worker that cannot write stops its source', async () => {
  const stream = streamOf(18 * MB, broken);
  await expect(packAside(stream, join(freshFolder(), 'no', 'folder'))).rejects.toMatchObject({ code: 'ENOENT' });
  expect(stream.closed).toBe(true);
});

test('packing that is stopped, before it starts or midway, stops its source', async () => {
  const stop = new AbortController();
  for (const signal of [AbortSignal.abort(), stop.signal]) {
    const stream = streamOf(18 * MB);
    async function* open() {
      let size = 0;
      for await (const piece of stream.open()) {
        size += piece.length;
        if (size > 9 * MB) stop.abort();
        yield piece;
      }
    }
    const packing = packAside({ name: 'stream', open }, join(freshFolder(), 'packed'), { signal });
    await expect(packing).rejects.toThrow('aborted');
    expect(stream.closed).toBe(true);
  }
});
