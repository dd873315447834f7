import { randomUUID } from 'node:crypto';
import { access, mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { Failure } from '../finding/failure.ts';
import type { Source } from '../reading/source.ts';
import type { Archive, Digest, DigestOptions, Notes, Shelf } from './archive.ts';
import { withBundles } from './bundles.ts';
import { fileFailure } from './file-failure.ts';
import { packAside } from './packers.ts';
import { unpack } from './unpack.ts';

/** Whether another machine's process is alive cannot be told, so its temporary file is kept until this old. */
const ABANDONED_MILLISECONDS = 24 * 3600 * 1000;

/** Touches nothing until it is used. */
export function openArchive(folder: string): Archive {
  return withBundles(new FolderShelf(resolve(folder)));
}

class FolderShelf implements Shelf {
  private readonly folder: string;
  private readonly incoming: string;
  private readonly host = encodeURIComponent(hostname());

  constructor(folder: string) {
    this.folder = folder;
    this.incoming = join(folder, 'incoming');
  }

  readonly notes: Notes = {
    write: async (name, bytes) => {
      const write = async (temporary: string): Promise<void> => {
        const file = await open(temporary, 'wx', 0o640);
        await file
          .writeFile(bytes)
          .then(() => file.sync())
          .finally(() => file.close());
      };
      await this.store(name, write, () => join(this.folder, name));
    },
    read: (name) => readFile(join(this.folder, name)).catch((error: unknown) => this.cannotRead(error)),
    list: async (folder) => {
      const names = await readdir(join(this.folder, folder), { recursive: true }).catch((error) =>
        error.code === 'ENOENT' ? [] : this.cannotRead(error),
      );
      // Only a note has a dot in its name, and no folder of them does.
      return names
        .filter((name) => name.includes('.'))
        .map((name) => `${folder}/${name.replaceAll(sep, '/')}`)
        .sort();
    },
  };

  put(source: Source, options?: DigestOptions): Promise<Digest> {
    return this.store(
      source.name,
      (temporary) => packAside(source, temporary, options),
      ({ hash }) => this.pathOf(hash),
    );
  }

  /** `write` must sync what it writes. */
  private async store<T>(
    name: string,
    write: (temporary: string) => Promise<T>,
    pathOf: (written: T) => string,
  ): Promise<T> {
    const temporary = join(this.incoming, `${this.host}@${process.pid}@${randomUUID()}`);
    try {
      await makeFolder(this.incoming);
      await this.removeLeftovers();
      const content = await write(temporary);
      const path = pathOf(content);
      await makeFolder(dirname(path));
      // A file already there has the same bytes, unless it is damaged, and then this mends it.
      await rename(temporary, path);
      await syncFolder(dirname(path));
      return content;
    } catch (error) {
      await rm(temporary, { force: true }).catch(() => {});
      throw fileFailure(`Cannot archive ${name} in ${this.folder}`, error);
    }
  }

  async has(hash: string): Promise<boolean> {
    try {
      await access(this.pathOf(hash));
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false;
      return this.cannotRead(error);
    }
  }

  async *read(
    hash: string,
    range: { readonly start: number; readonly end?: number } = { start: 0 },
  ): AsyncGenerator<Uint8Array> {
    const place = this.pathOf(hash);
    const cannotRead = (error: unknown): never => {
      throw fileFailure(`Cannot read the archived file ${place}`, error);
    };
    const file = await open(place).catch(cannotRead);
    const read = async (offset: number, length: number): Promise<Buffer> =>
      (await file.read(Buffer.alloc(length), 0, length, offset).catch(cannotRead)).buffer;
    try {
      const { size: length } = await file.stat();
      yield* unpack({ place, length, read }, hash, range.start, range.end ?? Number.POSITIVE_INFINITY);
    } finally {
      await file.close();
    }
  }

  private cannotRead(error: unknown): never {
    throw fileFailure(`Cannot read the archive ${this.folder}`, error);
  }

  private pathOf(hash: string): string {
    if (!/^[0-9a-f]{64}$/.test(hash)) throw new Failure('usage', `${JSON.stringify(hash)} is not a SHA-256 hash`);
    return join(this.folder, hash.slice(0, 2), `${hash}.wba`);
  }

  private async removeLeftovers(): Promise<void> {
    for (const name of await readdir(this.incoming)) {
      const path = join(this.incoming, name);
      const [host, pid] = name.split('@');
      const stats = await stat(path).catch(() => null);
      if (!stats?.isFile()) continue;
      const orphaned = host === this.host && !isRunning(Number(pid));
      if (orphaned || Date.now() - stats.mtimeMs > ABANDONED_MILLISECONDS) await rm(path, { force: true });
    }
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** A new folder survives a power cut only once the one that holds it is synced. */
async function makeFolder(folder: string): Promise<void> {
  const first = await mkdir(folder, { recursive: true });
  for (let made = folder; first !== undefined && made.length >= first.length; made = dirname(made))
    await syncFolder(dirname(made));
}

async function syncFolder(folder: string): Promise<void> {
  // Windows cannot sync a folder.
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}
