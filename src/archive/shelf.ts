// The archive, over a vault of either kind.
import { open, rm } from 'node:fs/promises';
import { Failure } from '../finding/failure.ts';
import type { Source } from '../reading/source.ts';
import type { Archive, Digest, DigestOptions, Notes, Range, Shelf } from './archive.ts';
import { withBundles } from './bundles.ts';
import { fileFailure } from './file-failure.ts';
import { packAside } from './packers.ts';
import { removeLeftovers, stagedPath } from './staging.ts';
import { unpack } from './unpack.ts';
import type { Vault } from './vault.ts';

/** The vault is not asked for until the archive is used. */
export const archiveIn = (vault: () => Promise<Vault>): Archive => withBundles(new VaultShelf(vault));

function nameOf(hash: string): string {
  if (!/^[0-9a-f]{64}$/.test(hash)) throw new Failure('usage', `${JSON.stringify(hash)} is not a SHA-256 hash`);
  return `${hash.slice(0, 2)}/${hash}.wba`;
}

async function writeSynced(path: string, bytes: Uint8Array): Promise<void> {
  const file = await open(path, 'wx', 0o640);
  try {
    await file.writeFile(bytes);
    await file.sync();
  } finally {
    await file.close();
  }
}

class VaultShelf implements Shelf {
  readonly #vault: () => Promise<Vault>;

  constructor(vault: () => Promise<Vault>) {
    this.#vault = vault;
  }

  readonly notes: Notes = {
    write: (name, bytes) =>
      this.#store(
        name,
        (staged) => writeSynced(staged, bytes),
        () => name,
      ),
    read: async (name) => {
      const file = await (await this.#vault()).open(name);
      return file.read(0, file.length).finally(() => file.close());
    },
    list: async (folder) => (await (await this.#vault()).list(folder)).sort(),
    remove: async (name) => (await this.#vault()).remove(name),
  };

  put(source: Source, options?: DigestOptions): Promise<Digest> {
    return this.#store(
      source.name,
      (staged) => packAside(source, staged, options),
      ({ hash }) => nameOf(hash),
    );
  }

  async has(hash: string): Promise<boolean> {
    return (await this.#vault()).has(nameOf(hash));
  }

  async *read(hash: string, range: Range = { start: 0 }): AsyncGenerator<Uint8Array> {
    const packed = await (await this.#vault()).open(nameOf(hash));
    try {
      yield* unpack(packed, hash, range.start, range.end ?? Number.POSITIVE_INFINITY);
    } finally {
      await packed.close();
    }
  }

  async remove(hash: string): Promise<void> {
    await (await this.#vault()).remove(nameOf(hash));
  }

  async tidy(): Promise<void> {
    await removeLeftovers(await (await this.#vault()).staging());
  }

  /** `write` must sync what it writes. */
  async #store<T>(what: string, write: (staged: string) => Promise<T>, nameFor: (written: T) => string): Promise<T> {
    const vault = await this.#vault();
    let staged: string | undefined;
    try {
      const folder = await vault.staging();
      await removeLeftovers(folder);
      staged = stagedPath(folder);
      const written = await write(staged);
      // A file already there has the same bytes, unless it is damaged, and then this mends it.
      await vault.keep(staged, nameFor(written));
      return written;
    } catch (error) {
      if (staged) await rm(staged, { force: true }).catch(() => {});
      throw fileFailure(`Cannot archive ${what} in ${vault.place}`, error);
    }
  }
}
