// The stored form of one file, which docs/operations.md describes. Later versions must go on reading it.
//   header | block… | index entry… | footer
import { promisify } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { brotliCompress, brotliCompressSync, brotliDecompress, constants, crc32 } from 'node:zlib';
import type { Content } from './archive.ts';

export const VERSION = 1;
export const BLOCK_BYTES = 1 << 20;
export const HEADER_BYTES = 16;
export const ENTRY_BYTES = 8;
export const FOOTER_BYTES = 44;
const MAGIC = Buffer.from('WAYBILL\x1a', 'latin1');

export interface Header {
  readonly version: number;
  readonly blockBytes: number;
}

export interface Entry {
  /** Of the compressed block. */
  readonly length: number;
  readonly checksum: number;
}

export function writeHeader(): Buffer {
  const header = Buffer.concat([MAGIC], HEADER_BYTES);
  header.writeUInt32LE(VERSION, 8);
  header.writeUInt32LE(BLOCK_BYTES, 12);
  return header;
}

export function readHeader(header: Buffer): Header | null {
  if (!header.subarray(0, MAGIC.length).equals(MAGIC)) return null;
  return { version: header.readUInt32LE(8), blockBytes: header.readUInt32LE(12) };
}

/** The index and the footer. */
export function writeTail(entries: readonly Entry[], { size, hash }: Content): Buffer {
  const footer = entries.length * ENTRY_BYTES;
  const tail = Buffer.alloc(footer + FOOTER_BYTES);
  for (const [block, { length, checksum }] of entries.entries()) {
    tail.writeUInt32LE(length, block * ENTRY_BYTES);
    tail.writeUInt32LE(checksum, block * ENTRY_BYTES + 4);
  }
  tail.writeBigUInt64LE(BigInt(size), footer);
  tail.write(hash, footer + 8, 'hex');
  tail.writeUInt32LE(crc32(tail.subarray(0, -4)), tail.length - 4);
  return tail;
}

export function readFooter(footer: Buffer): Content {
  return { size: Number(footer.readBigUInt64LE(0)), hash: footer.toString('hex', 8, 40) };
}

/** Null if the tail fails its checksum. */
export function readIndex(tail: Buffer): Entry[] | null {
  if (crc32(tail.subarray(0, -4)) !== tail.readUInt32LE(tail.length - 4)) return null;
  return Array.from({ length: (tail.length - FOOTER_BYTES) / ENTRY_BYTES }, (_, block) => ({
    length: tail.readUInt32LE(block * ENTRY_BYTES),
    checksum: tail.readUInt32LE(block * ENTRY_BYTES + 4),
  }));
}

/**
 * On transaction files, Brotli at quality 0 ran at 390 MB/s for a ratio of 4.4, and gzip's fastest at 180 for 4.7.
 * A 64 KiB window, which stays in the cache, was a tenth faster and packed no worse.
 * The large chunk lets most blocks finish in one trip to the thread pool.
 */
export async function compress(block: Buffer): Promise<Buffer> {
  const chunkSize = Math.max(block.length >> 2, constants.Z_DEFAULT_CHUNK);
  const options = { chunkSize, params: { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_LGWIN]: 16 } };
  // A worker does its own work, at its own priority.
  return isMainThread ? promisify(brotliCompress)(block, options) : brotliCompressSync(block, options);
}

export function decompress(block: Buffer, length: number): Promise<Buffer> {
  return promisify(brotliDecompress)(block, { chunkSize: length + constants.Z_MIN_CHUNK, maxOutputLength: length });
}
