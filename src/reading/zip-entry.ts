import { crc32 } from 'node:zlib';
import type { Entry, ZipFile } from 'yauzl';

/** yauzl holds an entry to its declared size, but leaves its CRC unchecked. */
export async function* entryBytes(file: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  let sum = 0;
  for await (const piece of await file.openReadStreamPromise(entry)) {
    sum = crc32(piece, sum);
    yield piece;
  }
  if (sum !== entry.crc32) throw new Error('its checksum is wrong');
}
