import { open } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import type { Source } from '../reading/source.ts';
import type { Digest, DigestOptions } from './archive.ts';
import { BLOCKS_IN_HAND, digest } from './digest.ts';
import { compress, type Entry, writeHeader, writeTail } from './format.ts';

/** Hands `write` the stored form of a source, in order, so that it can go to a file or an upload. */
async function pack(source: Source, write: (bytes: Buffer) => Promise<void>, options?: DigestOptions): Promise<Digest> {
  const entries: Entry[] = [];
  const compressing: Promise<Buffer>[] = [];
  const writeOldest = async (): Promise<void> => {
    const block = await compressing.shift()!;
    entries.push({ length: block.length, checksum: crc32(block) });
    await write(block);
  };
  await write(writeHeader());
  const content = await digest(source, options, async (block) => {
    compressing.push(compress(block));
    if (compressing.length > BLOCKS_IN_HAND) await writeOldest();
  });
  while (compressing.length > 0) await writeOldest();
  await write(writeTail(entries, content));
  return content;
}

/** Writes the stored form to a new file, and syncs it. */
export async function packToFile(source: Source, path: string, options?: DigestOptions): Promise<Digest> {
  const file = await open(path, 'wx', 0o640);
  try {
    // Unlike `write`, this goes on until every byte is written.
    const content = await pack(source, (bytes) => file.appendFile(bytes), options);
    await file.sync();
    return content;
  } finally {
    await file.close();
  }
}
