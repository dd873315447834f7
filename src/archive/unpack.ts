import { createHash, type Hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { Failure } from '../finding/failure.ts';
import {
  decompress,
  ENTRY_BYTES,
  type Entry,
  FOOTER_BYTES,
  HEADER_BYTES,
  readFooter,
  readHeader,
  readIndex,
  VERSION,
} from './format.ts';

/** A stored file, wherever it is kept. */
export interface Packed {
  readonly place: string;
  readonly length: number;
  read(offset: number, length: number): Promise<Buffer>;
}

/** These are decompressed on other threads while one is used. */
const BLOCKS_AHEAD = 3;

async function blockOf(packed: Packed, stored: Buffer, entry: Entry, number: number, length: number): Promise<Buffer> {
  const block = crc32(stored) === entry.checksum ? await decompress(stored, length).catch(() => null) : null;
  if (block?.length !== length) throw damaged(packed, `block ${number + 1} is not as it was written`);
  return block;
}

/** A block is hashed as soon as it can be, which is while an earlier one is in use. */
async function hashedAfter(
  before: Promise<Buffer> | undefined,
  block: Promise<Buffer>,
  whole: Hash | null,
): Promise<Buffer> {
  await before;
  whole?.update(await block);
  return block;
}

/** Gives original bytes from the blocks that hold them. Each block is checked first, and a whole file's hash at its end. */
export async function* unpack(packed: Packed, hash: string, start: number, end: number): AsyncGenerator<Uint8Array> {
  const { blockBytes, size, entries } = await readContents(packed, hash);
  const whole = start === 0 && end >= size ? createHash('sha256') : null;
  const ahead: Promise<Buffer>[] = [];
  let next = Math.floor(start / blockBytes);
  const last = start < Math.min(end, size) ? Math.ceil(Math.min(end, size) / blockBytes) : next;
  let offset = entries.slice(0, next).reduce((sum, { length }) => sum + length, HEADER_BYTES);
  for (let number = next; number < last; number++) {
    for (; next < Math.min(number + 1 + BLOCKS_AHEAD, last); offset += entries[next++]!.length) {
      const stored = await packed.read(offset, entries[next]!.length);
      const block = blockOf(packed, stored, entries[next]!, next, Math.min(blockBytes, size - next * blockBytes));
      ahead.push(hashedAfter(ahead.at(-1), block, whole));
      // Damage is met when its block is wanted.
      for (const later of [block, ahead.at(-1)!]) later.catch(() => {});
    }
    const block = await ahead.shift()!;
    yield block.subarray(Math.max(start - number * blockBytes, 0), Math.min(end - number * blockBytes, block.length));
  }
  if (whole && whole.digest('hex') !== hash) throw damaged(packed, 'its bytes do not have its hash');
}

async function readContents(
  packed: Packed,
  hash: string,
): Promise<{ blockBytes: number; size: number; entries: Entry[] }> {
  if (packed.length < HEADER_BYTES + FOOTER_BYTES) throw damaged(packed, 'it is cut short');
  const header = readHeader(await packed.read(0, HEADER_BYTES));
  if (!header) throw damaged(packed, 'it does not start as an archived file does');
  if (header.version > VERSION) {
    throw new Failure(
      'outside',
      `${packed.place} is in format ${header.version}, from a newer Waybill. Upgrade Waybill to read it.`,
    );
  }
  const { size, hash: recorded } = readFooter(await packed.read(packed.length - FOOTER_BYTES, FOOTER_BYTES));
  const tailBytes = Math.ceil(size / header.blockBytes) * ENTRY_BYTES + FOOTER_BYTES;
  const plausible = recorded === hash && tailBytes <= packed.length - HEADER_BYTES;
  const entries = plausible ? readIndex(await packed.read(packed.length - tailBytes, tailBytes)) : null;
  if (!entries || header.version < 1) throw damaged(packed, 'its index is not as it was written');
  return { blockBytes: header.blockBytes, size, entries };
}

function damaged(packed: Packed, reason: string): Failure {
  return new Failure('outside', `The archived file ${packed.place} is damaged: ${reason}`);
}
