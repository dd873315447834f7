import { createHash } from 'node:crypto';
import type { BigIntStats } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { Failure } from '../finding/failure.ts';
import type { Source } from '../reading/source.ts';
import type { Content, Digest, DigestOptions } from './archive.ts';
import { fileFailure } from './file-failure.ts';
import { BLOCK_BYTES } from './format.ts';

/** A block stays as it is until this many more have been handed over, so that many can be compressed at once. */
export const BLOCKS_IN_HAND = 2;

/** Hashes a source, and hands each block of it to `onBlock`. Every block but the last has `BLOCK_BYTES`. */
export async function digest(
  source: Source,
  { signal }: DigestOptions = {},
  onBlock?: (block: Buffer) => Promise<void>,
): Promise<Digest> {
  const before = 'path' in source ? await stampOf(source.path) : null;
  const hash = createHash('sha256');
  let size = 0;
  for await (const block of 'path' in source ? fileBlocks(source.path) : streamBlocks(source.open())) {
    signal?.throwIfAborted();
    await onBlock?.(block);
    hash.update(block);
    size += block.length;
  }
  return watched(source, before, { hash: hash.digest('hex'), size });
}

/** Gives content the test of whether its source still has it. `before` is a file's stamp from before it was read. */
export async function watched(source: Source, before: string | null, content: Content): Promise<Digest> {
  const assertUnchanged = async (): Promise<void> => {
    // A stream has no times to compare, so it is read again.
    const same =
      'path' in source
        ? (await stampOf(source.path).catch(() => null)) === before
        : (await digest(source)).hash === content.hash;
    if (!same)
      throw new Failure('outside', `${source.name} changed while it was being read. Try again once it is whole.`);
  };
  if ('path' in source) await assertUnchanged();
  return { ...content, assertUnchanged };
}

/** The time of the last change to the inode, unlike the modified time, cannot be set back by the writer. */
export async function stampOf(path: string): Promise<string> {
  const stats: BigIntStats = await stat(path, { bigint: true }).catch(cannotRead(path));
  return [stats.dev, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
}

function cannotRead(path: string): (error: unknown) => never {
  return (error) => {
    throw fileFailure(`Cannot read ${path}`, error);
  };
}

function* buffersInRotation(): Generator<Buffer, never> {
  const buffers: Buffer[] = [];
  for (let turn = 0; ; turn = (turn + 1) % (BLOCKS_IN_HAND + 1)) {
    buffers[turn] ??= Buffer.allocUnsafeSlow(BLOCK_BYTES);
    yield buffers[turn]!;
  }
}

async function* fileBlocks(path: string): AsyncGenerator<Buffer> {
  const file = await open(path).catch(cannotRead(path));
  try {
    for (const buffer of buffersInRotation()) {
      let length = 0;
      for (let read = -1; read !== 0 && length < BLOCK_BYTES; length += read) {
        read = (await file.read(buffer, length, BLOCK_BYTES - length, null).catch(cannotRead(path))).bytesRead;
      }
      if (length > 0) yield buffer.subarray(0, length);
      if (length < BLOCK_BYTES) return;
    }
  } finally {
    await file.close();
  }
}

async function* streamBlocks(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  const buffers = buffersInRotation();
  let buffer = buffers.next().value;
  let length = 0;
  for await (const piece of stream) {
    for (let from = 0; from < piece.length; ) {
      const part = piece.subarray(from, from + BLOCK_BYTES - length);
      // `set` would copy from shared memory a byte at a time.
      buffer.fill(part, length, length + part.length);
      from += part.length;
      length += part.length;
      if (length < BLOCK_BYTES) continue;
      yield buffer;
      buffer = buffers.next().value;
      length = 0;
    }
  }
  if (length > 0) yield buffer.subarray(0, length);
}
