// A due file on this machine: where it lies, or else in a scratch folder for no longer than it is needed.
import { createWriteStream } from 'node:fs';
import { access, constants, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Content } from '../../archive/archive.ts';
import { digest } from '../../archive/digest.ts';
import { Failure } from '../../finding/failure.ts';
import { localStamp } from './bytes.ts';
import type { Due } from './due.ts';
import { type Inbox, isSame } from './inbox.ts';

export class Copy {
  readonly source: { readonly name: string; readonly path: string };
  /** For a file on this machine, taken before it is first read. */
  stamp: string | null = null;
  readonly #inbox: Inbox;
  readonly #due: Pick<Due, 'entry' | 'archived'>;
  #fetched?: Promise<void>;
  #content?: Promise<Content>;
  /** Set once the archive has the bytes, which are then not downloaded again. */
  #hash?: string;

  /** `spare` gives a path in a scratch folder. A name from a listing has no part in it. */
  constructor(inbox: Inbox, due: Pick<Due, 'entry' | 'archived'>, spare: () => string) {
    const { name } = due.entry;
    this.source = { name, path: inbox.transport.pathOf?.(name) ?? spare() };
    this.#inbox = inbox;
    this.#due = due;
    this.#hash = due.archived?.hash;
    this.stamp = due.archived?.stamp ?? null;
  }

  fetch(): Promise<void> {
    this.#fetched ??= this.#inbox.transport.pathOf ? this.#inspect() : this.#download();
    return this.#fetched;
  }

  content(): Promise<Content> {
    this.#content ??= this.#keep();
    return this.#content;
  }

  /** Frees the disk that it takes, until it is next fetched. */
  async drop(): Promise<void> {
    await Promise.allSettled([this.#fetched, this.#content]);
    if (this.#inbox.transport.pathOf) return;
    this.#fetched = undefined;
    await rm(this.source.path, { force: true });
  }

  async assertUnchanged(): Promise<void> {
    if (this.stamp !== (await localStamp(this.#inbox, this.source.name))) throw this.#changed();
  }

  #changed(): Failure {
    return new Failure('outside', `${this.source.name} changed while it was being read`);
  }

  async #assertAsListed(): Promise<void> {
    if (!isSame(await this.#inbox.transport.stat(this.source.name), this.#due.entry)) throw this.#changed();
  }

  async #inspect(): Promise<void> {
    this.stamp ??= await localStamp(this.#inbox, this.source.name);
    await this.#assertAsListed();
    await access(this.source.path, constants.R_OK);
  }

  async #download(): Promise<void> {
    const { engine, transport } = this.#inbox;
    const { name, path } = this.source;
    const file = createWriteStream(path, { mode: 0o600 });
    if (this.#hash) return pipeline(engine.archive.read(this.#hash), file);
    await pipeline(transport.read(name), file, { signal: engine.signal });
    await this.#assertAsListed();
    const { size } = this.#due.entry;
    if (file.bytesWritten !== size)
      throw new Failure('outside', `${transport.place} lists ${name} at ${size} bytes, and sent ${file.bytesWritten}`);
  }

  async #keep(): Promise<Content> {
    await this.fetch();
    if (this.#hash) return { hash: this.#hash, size: this.#due.entry.size };
    const { engine } = this.#inbox;
    if (engine.dryRun) return digest(this.source);
    const content = await engine.archive.put(this.source);
    this.#hash = content.hash;
    return content;
  }
}
