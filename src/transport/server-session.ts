// What FTP and SFTP share: a draft is a temporary file, and a server's rename may either overwrite or refuse.
import { Fault } from './fault.ts';
import { plain, privateName } from './names.ts';
import type { Chunks } from './session.ts';
import type { Draft } from './transport.ts';

/** The server answered, and said no. */
export class Refusal extends Fault {}

export function unlessRefused(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
}

const NO_RENAMING = 'If this server forbids renaming, set `publish: direct` or `publish: marker` on the endpoint.';

/** Paths are relative to the endpoint's folder. */
export abstract class ServerSession {
  abstract ping(): Promise<void>;
  abstract write(name: string, chunks: Chunks): Promise<void>;
  abstract remove(name: string): Promise<void>;
  protected abstract exists(path: string): Promise<boolean>;
  protected abstract rename(from: string, to: string): Promise<void>;
  /** Overwrites, if the server has any way to. */
  protected abstract renameOver(from: string, to: string): Promise<void>;
  protected abstract makeFolder(path: string): Promise<void>;
  readonly #folders = new Set(['.']);

  async upload(name: string, temporary: string, chunks: Chunks): Promise<Draft> {
    // An earlier upload that was cut may still be writing to the old file, and some servers overwrite nothing.
    if (await this.exists(temporary)) await this.remove(temporary).catch(unlessRefused);
    await this.write(temporary, chunks);
    return { name, handle: temporary };
  }

  async survives({ handle }: Draft): Promise<boolean> {
    // A folder that has gone must not pass for a file that has.
    await this.ping();
    return this.exists(plain(handle));
  }

  async publish({ name, handle }: Draft, replace: boolean): Promise<boolean> {
    try {
      return replace ? await this.#replace(plain(handle), name) : await this.#renameUnlessTaken(plain(handle), name);
    } catch (error) {
      unlessRefused(error);
      if (!(await this.exists(handle))) throw new Fault(`its upload, ${handle}, is no longer there`);
      throw new Fault((error as Refusal).message, { advice: NO_RENAMING });
    }
  }

  discard({ handle }: Draft): Promise<void> {
    return this.remove(plain(handle));
  }

  async move(name: string, folder: string, newName: string): Promise<boolean> {
    const path = folder === '.' ? newName : `${folder}/${newName}`;
    if (this.#folders.has(folder)) {
      try {
        return await this.#renameUnlessTaken(name, path);
      } catch (error) {
        // The folder may have been removed since it was made.
        unlessRefused(error);
        if (folder === '.') throw error;
      }
    }
    const steps = folder.split('/');
    for (let depth = 1; depth <= steps.length; depth++)
      await this.makeFolder(steps.slice(0, depth).join('/')).catch(unlessRefused);
    this.#folders.add(folder);
    return this.#renameUnlessTaken(name, path);
  }

  async sync(): Promise<void> {}

  async #renameUnlessTaken(from: string, to: string): Promise<boolean> {
    if (await this.exists(to)) return false;
    try {
      await this.rename(from, to);
      return true;
    } catch (error) {
      unlessRefused(error);
      if (await this.exists(to)) return false;
      throw error;
    }
  }

  /** The old file is set aside and not removed, so that it can be put back if the new one cannot take its name. */
  async #replace(from: string, to: string): Promise<true> {
    try {
      await this.renameOver(from, to);
      return true;
    } catch (error) {
      unlessRefused(error);
      if (!(await this.exists(from)) || !(await this.exists(to))) throw error;
    }
    const aside = privateName(to);
    await this.remove(aside);
    await this.rename(to, aside);
    try {
      await this.rename(from, to);
    } catch (error) {
      unlessRefused(error);
      await this.rename(aside, to);
      throw error;
    }
    await this.remove(aside).catch(unlessRefused);
    return true;
  }
}
