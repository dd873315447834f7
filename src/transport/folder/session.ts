import { constants } from 'node:fs';
import { lstat, open, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Fault, noSuchFile, within } from '../fault.ts';
import { plain } from '../names.ts';
import type { Backend, Chunks, Session } from '../session.ts';
import type { Draft, Entry, Parcel } from '../transport.ts';
import { liesInside, makeFolder, syncFolder } from './durable.ts';
import { entriesIn, entryOf } from './entries.ts';
import { erase, publishUnlessTaken, renameUnlessTaken, settle, unlessMissing } from './renaming.ts';
import { publishRun, settleRun, temporaryOf, uploadRun } from './runs.ts';

const CHUNK_BYTES = 1 << 20;

/** A folder outside the workspace is never made: it may be a share that is not mounted. */
async function requireFolder(folder: string, workspace: string): Promise<void> {
  const stats = await stat(folder).catch(unlessMissing);
  if (stats?.isDirectory()) return;
  if (stats) throw new Fault('it is a file, and not a folder');
  if (liesInside(folder, workspace)) return makeFolder(folder, workspace);
  throw new Fault('there is no such folder', { advice: 'Make it, or mount the share that holds it.' });
}

export function folderBackend(folder: string, workspace: string, timeout: number): Backend {
  const session = new FolderSession(folder, workspace, timeout);
  return {
    place: folder,
    serial: false,
    inBulk: true,
    secrets: () => [],
    connect: async () => session,
    pathOf: (name) => join(folder, name),
  };
}

class FolderSession implements Session {
  readonly closed = false;
  readonly #folder: string;
  readonly #workspace: string;
  readonly #timeout: number;
  readonly #unsynced = new Set<string>();

  constructor(folder: string, workspace: string, timeout: number) {
    this.#folder = folder;
    this.#workspace = workspace;
    this.#timeout = timeout;
  }

  ping(): Promise<void> {
    return this.#timed(requireFolder(this.#folder, this.#workspace));
  }

  async *list(): AsyncGenerator<(Entry | null)[]> {
    await this.ping();
    yield* entriesIn(this.#folder, this.#timeout);
  }

  async stat(name: string): Promise<Entry | null> {
    const stats = await this.#timed(lstat(this.#path(name)).catch(unlessMissing));
    // A share that has gone must not pass for a file that has.
    if (!stats) await this.ping();
    return entryOf(name, stats);
  }

  async *read(name: string): Chunks {
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    const file = await this.#timed(open(this.#path(name), flags).catch(unlessMissing));
    if (!file) throw noSuchFile();
    try {
      const stats = await this.#timed(file.stat());
      if (!stats.isFile()) throw new Fault('it is not a plain file');
      const length = Math.min(CHUNK_BYTES, Math.max(stats.size, 4096));
      for (;;) {
        const { buffer, bytesRead } = await this.#timed(file.read(Buffer.allocUnsafe(length), 0, length));
        if (bytesRead === 0) return;
        yield buffer.subarray(0, bytesRead);
      }
    } finally {
      await this.#timed(file.close());
    }
  }

  async write(name: string, chunks: Chunks): Promise<void> {
    // What is there may be a link to another file, so it is never written through.
    await this.#timed(erase(this.#path(name)));
    const file = await this.#timed(open(this.#path(name), 'wx'));
    try {
      for await (const chunk of chunks) await this.#timed(file.appendFile(chunk));
      await file.sync();
    } finally {
      await this.#timed(file.close());
    }
    await this.#timed(syncFolder(this.#folder));
  }

  async upload(name: string, temporary: string, chunks: Chunks): Promise<Draft> {
    const draft = { name, handle: temporary };
    await this.ping();
    await this.#settle(draft);
    await this.write(temporary, chunks);
    return draft;
  }

  async uploadMany(parcels: readonly Parcel[]): Promise<Draft[]> {
    await this.ping();
    return uploadRun(this.#folder, parcels, this.#timeout);
  }

  publishMany(drafts: readonly Draft[]): Promise<number> {
    return publishRun(this.#folder, drafts, this.#timeout);
  }

  async survives(draft: Draft): Promise<boolean> {
    await this.#settle(draft);
    return (await this.stat(temporaryOf(draft))) !== null;
  }

  async publish(draft: Draft, replace: boolean): Promise<boolean> {
    const [from, to] = [this.#path(temporaryOf(draft)), this.#path(draft.name)];
    await this.#timed(settleRun(this.#folder, draft));
    if (!replace) return this.#timed(publishUnlessTaken(from, to));
    await this.#settle(draft);
    await this.#timed(rename(from, to));
    return true;
  }

  async discard(draft: Draft): Promise<void> {
    await this.ping();
    await this.#settle(draft);
    await this.remove(temporaryOf(draft));
  }

  async move(name: string, folder: string, newName: string): Promise<boolean> {
    const target = join(this.#folder, folder);
    await this.#timed(makeFolder(target, this.#folder));
    this.#unsynced.add(target);
    return this.#timed(renameUnlessTaken(this.#path(name), join(target, newName)));
  }

  async remove(name: string): Promise<void> {
    await this.#timed(erase(this.#path(name)));
  }

  async sync(): Promise<void> {
    await this.ping();
    if (liesInside(this.#folder, this.#workspace)) await this.#timed(makeFolder(this.#folder, this.#workspace));
    for (const folder of [...this.#unsynced].filter((folder) => folder !== this.#folder)) {
      this.#unsynced.delete(folder);
      await this.#timed(syncFolder(folder).catch(unlessMissing));
    }
    await this.#timed(syncFolder(this.#folder));
  }

  hold(): void {}

  async close(): Promise<void> {}

  async #settle(draft: Draft): Promise<void> {
    await this.#timed(settleRun(this.#folder, draft));
    await this.#timed(settle(this.#path(temporaryOf(draft)), this.#path(draft.name)));
  }

  #path(name: string): string {
    return join(this.#folder, plain(name));
  }

  #timed<T>(work: Promise<T>): Promise<T> {
    return within(this.#timeout, work);
  }
}
