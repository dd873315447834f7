import { createReadStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { ServerAddress } from '../transport/address.ts';
import { Line } from '../transport/line.ts';
import { bucketBackend } from '../transport/s3/backend.ts';
import type { Bucket } from '../transport/s3/bucket.ts';
import { put } from '../transport/s3/uploads.ts';
import type { Site } from '../transport/site.ts';
import type { Vault } from './vault.ts';

/** One request for this much of a file's end holds all of a small one, and the index of one of 30 GB. */
const TAIL_BYTES = 256 << 10;
const LONGEST_READ_AHEAD = 8 << 20;

interface Stretch {
  readonly start: number;
  readonly bytes: Buffer;
}

/** Fetches only what is asked for at first, and ever more while the reads follow on from each other. */
function readerOf(size: number, tail: Buffer, fetch: (start: number, end: number) => Promise<Buffer>) {
  const last: Stretch = { start: size - tail.length, bytes: tail };
  let held = last;
  let reached = -1;
  return async (offset: number, length: number): Promise<Buffer> => {
    const holds = ({ start, bytes }: Stretch): boolean => offset >= start && offset + length <= start + bytes.length;
    if (!holds(last) && !holds(held)) {
      const ahead = offset === reached ? Math.min(held.bytes.length * 4, LONGEST_READ_AHEAD) : 0;
      held = { start: offset, bytes: await fetch(offset, Math.min(offset + Math.max(length, ahead), size)) };
    }
    reached = offset + length;
    const { start, bytes } = holds(last) ? last : held;
    return bytes.subarray(offset - start, reached - start);
  };
}

async function namesUnder(bucket: Bucket, folder: string): Promise<string[]> {
  const names: string[] = [];
  for await (const { objects } of bucket.pages(`${folder}/`))
    names.push(...objects.map(({ name }) => name).filter((name) => !name.endsWith('/')));
  return names;
}

/** A file is packed in `staging` first, since its name is its hash, which is known only at its end. */
export function bucketVault(site: Site<ServerAddress>, staging: string): Vault {
  const backend = bucketBackend(site, (bucket) => bucket);
  const line = new Line(backend, site);
  const fetch = (name: string, range: string) =>
    line.retried(`read ${name} from the archive`, async (bucket) => {
      const { size, chunks } = await bucket.get(bucket.prefix + name, `bytes=${range}`);
      return { size, bytes: await buffer(chunks) };
    });
  return {
    place: backend.place,
    staging: () => mkdir(staging, { recursive: true }).then(() => staging),
    async keep(staged, name) {
      await line.retried('write to the archive', (bucket) =>
        put(bucket, bucket.prefix + name, createReadStream(staged, { highWaterMark: 1 << 20 })),
      );
      await rm(staged);
    },
    has: (name) =>
      line.retried('read the archive', async (bucket) => (await bucket.find(bucket.prefix + name)) !== null),
    async open(name) {
      const { size, bytes } = await fetch(name, `-${TAIL_BYTES}`);
      const read = readerOf(size, bytes, async (start, end) => (await fetch(name, `${start}-${end - 1}`)).bytes);
      return { place: `${name} in ${backend.place}`, length: size, read, close: async () => {} };
    },
    list: (folder) => line.retried('list the archive', (bucket) => namesUnder(bucket, folder)),
    remove: (name) => line.retried(`remove ${name} from the archive`, (bucket) => bucket.remove(bucket.prefix + name)),
  };
}
