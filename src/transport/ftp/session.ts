import { posix } from 'node:path';
import { placeOf, type ServerAddress } from '../address.ts';
import { tlsOptions } from '../certificates.ts';
import { Fault, noSuchFile, shortRead } from '../fault.ts';
import { Refusal, ServerSession, unlessRefused } from '../server-session.ts';
import type { Backend, Chunks, Session } from '../session.ts';
import { loginOf, type Site, spellings } from '../site.ts';
import type { Entry } from '../transport.ts';
import { Control } from './control.ts';
import { entryOf, linesOf } from './listing.ts';

export function ftpBackend(site: Site<ServerAddress>): Backend {
  const { address } = site;
  const tls = address.scheme === 'ftps' ? tlsOptions(site, address.host) : undefined;
  return {
    place: placeOf(address),
    serial: true,
    secrets: () => spellings(loginOf(site).password),
    async connect(closed) {
      const control = new Control(site);
      const giveUp = (): void => control.close();
      closed.addEventListener('abort', giveUp);
      try {
        return new FtpSession(control, await control.open(tls), await enter(control, address.path));
      } catch (error) {
        control.close();
        throw error;
      } finally {
        closed.removeEventListener('abort', giveUp);
      }
    },
  };
}

/** Gives the folder's full path, if the server tells it. */
async function enter(control: Control, folder: string): Promise<string | undefined> {
  try {
    if (folder) await control.send(`CWD ${folder}`);
  } catch (error) {
    unlessRefused(error);
    const advice = "Check the folder in `url`. It starts from the user's own folder, or with // from the root.";
    throw new Fault(`the folder cannot be entered: ${(error as Refusal).message}`, { advice });
  }
  const reply = await control.send('PWD').catch(unlessRefused);
  return /"(\/(?:[^"]|"")*)"/.exec(reply?.message ?? '')?.[1]?.replaceAll('""', '"');
}

/** 550 is also the answer to what is forbidden, and only its words tell that from what is missing. */
const meansMissing = (error: unknown): boolean =>
  error instanceof Refusal &&
  /"550/.test(error.message) &&
  !/permission|denied|privilege|not allowed|forbidden/i.test(error.message.replace(/\S*[._/]\w\S*/g, ''));

/** So that no server takes a name for an option or a home folder, or trims it. */
const literal = (path: string): string => (/^[-~\s]/.test(path) ? `./${path}` : path);

class FtpSession extends ServerSession implements Session {
  readonly #control: Control;
  readonly #features: Set<string>;
  readonly #home?: string;
  #listings: string[];

  constructor(control: Control, features: Map<string, string>, home?: string) {
    super();
    this.#control = control;
    this.#features = new Set([...features.keys()].map((feature) => feature.toUpperCase()));
    this.#home = home;
    this.#listings = [...(this.#features.has('MLST') ? ['MLSD'] : []), 'LIST -a', 'LIST'];
  }

  get closed(): boolean {
    return this.#control.closed;
  }

  /** A folder that was removed and made again is a new one, and the old one would list as empty. */
  async ping(): Promise<void> {
    await this.#control.send(this.#home ? `CWD ${this.#home}` : 'NOOP');
  }

  async *list(): AsyncGenerator<(Entry | null)[]> {
    await this.ping();
    for (const command of this.#listings) {
      let lines = 0;
      try {
        for await (const all of linesOf(this.#control.receive(command))) {
          const page = all.filter((line) => !/^(\S+: )?-a:? (no such file|not found)/i.test(line));
          lines += page.length;
          yield page.filter((line) => !/ \.\.?$|type=[cp]dir;/i.test(line)).map(entryOf);
        }
      } catch (error) {
        unlessRefused(error);
        const isEmpty = /"[45]50.*no files/i.test((error as Refusal).message);
        if (lines > 0 || (command === this.#listings.at(-1) && !isEmpty)) throw error;
        continue;
      }
      if (lines > 0) this.#listings = [command];
      // Some servers take `-a` for a name, and find nothing or say so.
      if (lines > 0 || command !== 'LIST -a') return;
    }
  }

  async stat(name: string): Promise<Entry | null> {
    const told = await this.#facts(name);
    if (told !== undefined) return told && { ...told, name };
    const size = await this.#size(name);
    if (size === null) return null;
    // Only a listing gives the time as `list` does.
    const listed = await this.#listed(name, size !== undefined);
    return listed ?? (size === undefined ? null : { name, size, modified: null, precise: false });
  }

  async *read(name: string): Chunks {
    const size = (await this.#size(name)) ?? (await this.stat(name))?.size;
    if (size === undefined) throw noSuchFile();
    let got = 0;
    for await (const chunk of this.#control.receive(`RETR ${literal(name)}`)) {
      got += chunk.length;
      yield chunk;
    }
    if (got < size) throw shortRead(got, size);
  }

  /** A server cannot tell a data connection that was cut from one that was done, so the size is asked for. */
  async write(name: string, chunks: Chunks): Promise<void> {
    const sent = await this.#control.store(literal(name), chunks);
    const size = (await this.#size(name)) ?? (await this.stat(name).catch(unlessRefused))?.size ?? sent;
    if (size !== sent) throw new Fault(`the server holds ${size} of the ${sent} bytes sent`, { passing: true });
  }

  async remove(name: string): Promise<void> {
    try {
      await this.#control.send(`DELE ${literal(name)}`);
    } catch (error) {
      unlessRefused(error);
      if (await this.exists(name)) throw error;
    }
  }

  hold(busy: boolean): void {
    this.#control.hold(busy);
  }

  async close(): Promise<void> {
    this.#control.close();
  }

  protected async exists(path: string): Promise<boolean> {
    const facts = await this.#facts(path);
    const known = facts === undefined ? await this.#size(path) : facts;
    return (known === undefined ? await this.#listed(path, false) : known) !== null;
  }

  protected async rename(from: string, to: string): Promise<void> {
    await this.#control.send(`RNFR ${literal(from)}`);
    await this.#control.send(`RNTO ${literal(to)}`);
  }

  protected renameOver(from: string, to: string): Promise<void> {
    return this.rename(from, to);
  }

  protected async makeFolder(path: string): Promise<void> {
    await this.#control.send(`MKD ${literal(path)}`);
  }

  /** The reply, null if there is no such file, or undefined if the server will not say. */
  async #ask(feature: string, path: string): Promise<string | null | undefined> {
    if (!this.#features.has(feature)) return undefined;
    try {
      return (await this.#control.send(`${feature} ${literal(path)}`)).message;
    } catch (error) {
      return meansMissing(error) ? null : unlessRefused(error);
    }
  }

  async #facts(path: string): Promise<Entry | null | undefined> {
    const reply = await this.#ask('MLST', path);
    if (reply === null) return null;
    const line = reply?.split('\n').find((line) => /^\s*[\w.]+=.*; /.test(line));
    return line === undefined ? undefined : entryOf(line.trimStart());
  }

  async #size(path: string): Promise<number | null | undefined> {
    const reply = await this.#ask('SIZE', path);
    if (reply === null) return null;
    const digits = /^213 (\d+)/.exec(reply ?? '')?.[1];
    return digits === undefined ? undefined : Number(digits);
  }

  /** A listing of the one name is quick, but servers differ too much for its silence to prove anything. */
  async #listed(path: string, isThere: boolean): Promise<Entry | null> {
    const { dir, base } = posix.parse(path);
    const find = async (pages: AsyncIterable<(Entry | null)[]>): Promise<Entry | null> => {
      let found: Entry | null = null;
      for await (const page of pages) found ??= page.find((entry) => entry?.name === base) ?? null;
      return found;
    };
    if (dir) return find(this.#listOf(dir));
    const alone = /^\w[\w.-]*$/.test(base) ? await find(this.#listOf(base)).catch(unlessRefused) : null;
    return alone ?? (isThere ? ((await find(this.list()).catch(unlessRefused)) ?? null) : find(this.list()));
  }

  async *#listOf(path: string): AsyncGenerator<(Entry | null)[]> {
    for await (const page of linesOf(this.#control.receive(`LIST ${literal(path)}`))) yield page.map(entryOf);
  }
}
