import type { FileEntryWithStats, Stats } from 'ssh2';
import { placeOf, type ServerAddress } from '../address.ts';
import { Fault } from '../fault.ts';
import { ServerSession, unlessRefused } from '../server-session.ts';
import type { Backend, Chunks, Session } from '../session.ts';
import { loginOf, type Site, spellings } from '../site.ts';
import type { Entry } from '../transport.ts';
import { Channel, unlessEnded, unlessMissing } from './channel.ts';
import { checkSettings, logIn } from './login.ts';

/** As curl reads it: from the root, or with /~/ or no path at all from the user's own folder. */
const folderOf = (path: string): string => (/^(~($|\/)|$)/.test(path) ? `.${path.slice(1)}` : `/${path}`);

export function sftpBackend(site: Site<ServerAddress>): Backend {
  checkSettings(site);
  return {
    place: placeOf(site.address),
    serial: false,
    secrets: () => spellings(loginOf(site).password, site.text('passphrase')),
    connect: async (closed) =>
      new SftpSession(new Channel(await logIn(site, closed), site.timeout), folderOf(site.address.path)),
  };
}

/** A server may leave out any attribute, even the bits that say what kind of entry it is. */
function entryOf(name: string, stats: Stats, isFolder = false): Entry | null {
  const hasKind = (stats.mode & 0o170000) > 0;
  if (hasKind ? !stats.isFile() : isFolder) return null;
  if (stats.size === undefined) throw new Fault(`the server gives no size for ${name}`);
  return { name, size: stats.size, modified: stats.mtime ? String(stats.mtime) : null, precise: Boolean(stats.mtime) };
}

function noSuchFolder(error: unknown): never {
  unlessMissing(error);
  const advice = "Check the folder in `url`. It starts from the server's root, or with /~/ from the user's own folder.";
  throw new Fault('there is no such folder', { advice });
}

class SftpSession extends ServerSession implements Session {
  readonly #channel: Channel;
  readonly #folder: string;

  constructor(channel: Channel, folder: string) {
    super();
    this.#channel = channel;
    this.#folder = folder;
  }

  get closed(): boolean {
    return this.#channel.closed;
  }

  async ping(): Promise<void> {
    // A drop box may refuse to describe itself, and that is an answer too.
    await this.#channel
      .ask<Stats>((sftp, reply) => sftp.stat(this.#folder, reply))
      .catch(noSuchFolder)
      .catch(unlessRefused);
  }

  async *list(): AsyncGenerator<(Entry | null)[]> {
    const channel = this.#channel;
    const handle = await channel.ask<Buffer>((sftp, reply) => sftp.opendir(this.#folder, reply)).catch(noSuchFolder);
    const nextPage = () =>
      channel.ask<FileEntryWithStats[]>((sftp, reply) => sftp.readdir(handle, reply)).catch(unlessEnded);
    try {
      for (let page = await nextPage(); page; page = await nextPage()) {
        const entries = page.map(({ filename, attrs, longname }) => entryOf(filename, attrs, /^[dl]/.test(longname)));
        // An empty page counts as an entry, or a server could give them for ever.
        yield entries.length > 0 ? entries : [null];
      }
    } finally {
      await channel.release(handle);
    }
  }

  async stat(name: string): Promise<Entry | null> {
    const stats = await this.#look(name);
    if (!stats) await this.ping();
    return stats && entryOf(name, stats);
  }

  read(name: string): Chunks {
    return this.#channel.download(this.#path(name));
  }

  write(name: string, chunks: Chunks): Promise<void> {
    return this.#channel.upload(this.#path(name), chunks).catch(noSuchFolder);
  }

  async remove(name: string): Promise<void> {
    await this.#channel.ask((sftp, reply) => sftp.unlink(this.#path(name), reply)).catch(unlessMissing);
  }

  override sync(): Promise<void> {
    return this.#channel.syncFolder(this.#folder);
  }

  hold(busy: boolean): void {
    this.#channel.hold(busy);
  }

  async close(): Promise<void> {
    this.#channel.close();
  }

  protected async exists(path: string): Promise<boolean> {
    return (await this.#look(path)) !== null;
  }

  protected rename(from: string, to: string): Promise<void> {
    return this.#channel.ask((sftp, reply) => sftp.rename(this.#path(from), this.#path(to), reply));
  }

  protected async renameOver(from: string, to: string): Promise<void> {
    const done = await this.#channel.askIfOffered((sftp, reply) =>
      sftp.ext_openssh_rename(this.#path(from), this.#path(to), reply),
    );
    if (!done) await this.rename(from, to);
  }

  protected makeFolder(path: string): Promise<void> {
    return this.#channel.ask((sftp, reply) => sftp.mkdir(this.#path(path), reply));
  }

  #look(path: string): Promise<Stats | null> {
    return this.#channel.ask<Stats>((sftp, reply) => sftp.lstat(this.#path(path), reply)).catch(unlessMissing);
  }

  #path(name: string): string {
    return `${this.#folder.replace(/\/$/, '')}/${name}`;
  }
}
