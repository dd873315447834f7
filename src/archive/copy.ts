// Brings one archive up to date from another. Nothing in an archive ever changes, so only new names are copied.
import { open, rm } from 'node:fs/promises';
import { Failure } from '../finding/failure.ts';
import { severalAtOnce } from '../transport/several.ts';
import { removeLeftovers, stagedPath } from './staging.ts';
import { type Packed, unpack } from './unpack.ts';
import type { Vault } from './vault.ts';

const PIECE_BYTES = 1 << 20;
/** The contents come first, so that no copy has the index of a bundle that it lacks. */
const FOLDERS = [...Array.from({ length: 256 }, (_, at) => at.toString(16).padStart(2, '0')), 'bundles', 'outbound'];

export interface Copied {
  readonly files: number;
  /** Why each of the others could not be. */
  readonly problems: readonly string[];
}

interface Copying {
  readonly signal: AbortSignal;
  onBytes(bytes: number): void;
}

async function writeOut(packed: Packed, path: string, { onBytes, signal }: Copying): Promise<void> {
  const file = await open(path, 'wx', 0o640);
  try {
    for (let offset = 0; offset < packed.length; offset += PIECE_BYTES) {
      signal.throwIfAborted();
      const piece = await packed.read(offset, Math.min(PIECE_BYTES, packed.length - offset));
      await file.appendFile(piece);
      onBytes(piece.length);
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Reads the copy, so that a bucket is not read twice. */
async function damageIn(path: string, { place, length }: Packed, hash: string): Promise<string | undefined> {
  const file = await open(path);
  const read: Packed['read'] = async (offset, count) => (await file.read(Buffer.alloc(count), 0, count, offset)).buffer;
  try {
    for await (const _ of unpack({ place, length, read }, hash, 0, Number.POSITIVE_INFINITY));
    return undefined;
  } catch (error) {
    if (error instanceof Failure) return error.message;
    throw error;
  } finally {
    await file.close();
  }
}

/** Gives what is wrong with a damaged file, which is not copied. Nor is one that has just been pruned. */
async function copyOne(from: Vault, to: Vault, name: string, copying: Copying): Promise<string | undefined> {
  if (!(await from.has(name))) return undefined;
  const staged = stagedPath(await to.staging());
  const packed = await from.open(name);
  try {
    await writeOut(packed, staged, copying);
    const hash = /([0-9a-f]{64})\.wba$/.exec(name)?.[1];
    const damage = hash && (await damageIn(staged, packed, hash));
    if (!damage) await to.keep(staged, name);
    return damage;
  } finally {
    await packed.close();
    await rm(staged, { force: true });
  }
}

export async function copyArchive(from: Vault, to: Vault, copying: Copying): Promise<Copied> {
  await removeLeftovers(await to.staging());
  const lacking = await severalAtOnce(FOLDERS, async (folder) => {
    const names = await from.list(folder);
    const held = new Set(names.length > 0 ? await to.list(folder) : []);
    return names.filter((name) => !held.has(name));
  });
  const results: (string | undefined)[][] = [];
  for (const names of [lacking.slice(0, -2).flat(), lacking.slice(-2).flat()])
    results.push(await severalAtOnce(names, (name) => copyOne(from, to, name, copying)));
  const problems = results.flat().filter((problem) => problem !== undefined);
  return { files: results.flat().length - problems.length, problems };
}
