// The bytes that a layout judged, or wrote, for an entry whose archived bytes may be wrapped.
import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { usualUnwrap } from '../../contract/wrapping.ts';
import { Failure } from '../../finding/failure.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import { BadWrapping } from '../../wrapping/fault.ts';
import type { Engine } from '../engine.ts';
import { requireBytes } from '../prune/pruned.ts';

export interface Range {
  readonly start: number;
  readonly end?: number;
}

type Unpacker = Pick<Engine, 'archive' | 'scratch' | 'interfaces' | 'secret'>;

/** Copies an entry's archived bytes into a folder, under the name that they came with. */
export async function restore({ archive }: Unpacker, entry: FileEntry, folder: string) {
  const path = join(folder, 'wrapped');
  await pipeline(archive.read(entry.content), createWriteStream(path, { mode: 0o600 }));
  return { name: entry.wrapping!.outer, path };
}

async function* unwrapped(engine: Unpacker, entry: FileEntry, range?: Range): AsyncGenerator<Uint8Array> {
  const { unwrapAgain } = await import('../../wrapping/unwrap.ts');
  const unwrap = engine.interfaces().find(({ name }) => name === entry.interface)?.unwrap ?? usualUnwrap();
  const folder = engine.scratch();
  try {
    const job = { unwrap, secret: engine.secret, folder };
    const plain = await unwrapAgain(await restore(engine, entry, folder), entry.wrapping!, job);
    if (plain?.content?.hash !== entry.wrapping!.plain!.hash)
      throw new Failure('outside', `${entry.wrapping!.outer} no longer unwraps to the bytes of file ${entry.id}`);
    const { start = 0, end = Number.POSITIVE_INFINITY } = range ?? {};
    if (end > start) yield* createReadStream(plain.path, { start, end: end - 1, highWaterMark: 1 << 20 });
  } catch (error) {
    throw error instanceof BadWrapping ? new Failure('refused', error.message) : error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** As `archive.read`. A file whose wrapping was refused has no other bytes than those that came. */
export function plainBytes(engine: Unpacker, entry: FileEntry, range?: Range): AsyncIterable<Uint8Array> {
  requireBytes(entry);
  const plain = entry.wrapping?.plain;
  if (!plain || entry.direction === 'outbound') return engine.archive.read(plain?.hash ?? entry.content, range);
  return unwrapped(engine, entry, range);
}

export const plainSize = ({ wrapping, size }: FileEntry): number => wrapping?.plain?.size ?? size;

export const plainSource = (engine: Unpacker, entry: FileEntry) => ({
  name: entry.wrapping?.inner ?? entry.name,
  open: () => plainBytes(engine, entry),
});
