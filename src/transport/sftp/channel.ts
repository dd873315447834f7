// SFTP's requests as promises, and transfers that keep many of them under way.
import type { SFTPWrapper, Stats } from 'ssh2';
import { awaitedLater, inPieces } from '../chunks.ts';
import { Fault, lostConnection, shortRead, within } from '../fault.ts';
import { Refusal, unlessRefused } from '../server-session.ts';
import type { Chunks } from '../session.ts';
import type { Link } from './login.ts';

type Request<T> = (sftp: SFTPWrapper, reply: (error?: Error | null, value?: T) => void) => unknown;

/** Every server takes a block of this size, and ssh2 would split a larger one into requests made in turn. */
const BLOCK_BYTES = 31_000;
const BLOCKS_UNDER_WAY = 64;
const STATUS = { end: 1, missing: 2, denied: 3 };

class Missing extends Refusal {}
class Ended extends Refusal {}

export function unlessMissing(error: unknown): null {
  if (error instanceof Missing) return null;
  throw error;
}

/** Only for a listing. To any other request "end of file" is a failure, as when a gateway has lost its own store. */
export function unlessEnded(error: unknown): undefined {
  if (!(error instanceof Ended)) throw error;
}

function refusalOf(code: number, message: string): Refusal {
  if (code === STATUS.missing) return new Missing('there is no such file or folder');
  if (code !== STATUS.denied) return new (code === STATUS.end ? Ended : Refusal)(`the server answered "${message}"`);
  return new Refusal('permission denied', { advice: "Ask the server's owner what this user may do in this folder." });
}

export class Channel {
  readonly #link: Link;
  readonly #timeout: number;

  constructor(link: Link, timeout: number) {
    this.#link = link;
    this.#timeout = timeout;
    link.sftp.on('error', () => this.close()).on('close', () => this.close());
    link.socket.on('end', () => this.close());
  }

  get closed(): boolean {
    return this.#link.socket.destroyed;
  }

  ask<T = void>(request: Request<T>): Promise<T> {
    return this.#wait(this.#send(request));
  }

  /** `request` is one of OpenSSH's extensions. False if the server does not have it. */
  async askIfOffered(request: Request<void>): Promise<boolean> {
    let offered = true;
    await this.ask((sftp, reply) => {
      try {
        request(sftp, reply);
      } catch {
        offered = false;
        reply();
      }
    });
    return offered;
  }

  /** It reads on to "end of file", since some servers state too small a size, or 0. */
  async *download(path: string): Chunks {
    const handle = await this.ask<Buffer>((sftp, reply) => sftp.open(path, 'r', reply));
    try {
      const { size } = await this.ask<Stats>((sftp, reply) => sftp.fstat(handle, reply)).catch(
        (error) => unlessRefused(error) ?? this.ask<Stats>((sftp, reply) => sftp.stat(path, reply)),
      );
      if (size === undefined) throw new Fault('the server gives no size for it');
      const blocks: Promise<Buffer>[] = [];
      let got = 0;
      for (let asked = 0, isFull = true; isFull; ) {
        for (; (asked <= size || got > size) && blocks.length < BLOCKS_UNDER_WAY; asked += BLOCK_BYTES)
          blocks.push(awaitedLater(this.#block(handle, asked)));
        const block = await this.#wait(blocks.shift()!);
        got += block.length;
        isFull = block.length === BLOCK_BYTES;
        if (block.length > 0) yield block;
      }
      if (got < size) throw shortRead(got, size);
    } finally {
      await this.release(handle);
    }
  }

  async upload(path: string, chunks: Chunks): Promise<void> {
    const handle = await this.ask<Buffer>((sftp, reply) => sftp.open(path, 'w', reply));
    try {
      const writes: Promise<void>[] = [];
      let position = 0;
      for await (const block of inPieces(chunks, BLOCK_BYTES)) {
        writes.push(
          awaitedLater(this.#send((sftp, reply) => sftp.write(handle, block, 0, block.length, position, reply))),
        );
        position += block.length;
        if (writes.length === BLOCKS_UNDER_WAY) await this.#wait(writes.shift()!);
      }
      for (const write of writes) await this.#wait(write);
      await this.askIfOffered((sftp, reply) => sftp.ext_openssh_fsync(handle, reply));
    } catch (error) {
      await this.release(handle);
      throw error;
    }
    // Some servers store a file only now.
    await this.ask((sftp, reply) => sftp.close(handle, reply));
  }

  /** OpenSSH opens a folder as it does a file. A server that cannot sync is not asked, as it may take that for a download. */
  async syncFolder(path: string): Promise<void> {
    const { _extensions: offered } = this.#link.sftp as unknown as { _extensions: Record<string, string> };
    if (offered['fsync@openssh.com'] !== '1') return;
    const handle = await this.ask<Buffer>((sftp, reply) => sftp.open(path, 'r', reply)).catch(unlessRefused);
    if (!handle) return;
    await this.ask((sftp, reply) => sftp.ext_openssh_fsync(handle, reply)).catch(unlessRefused);
    await this.release(handle);
  }

  async release(handle: Buffer): Promise<void> {
    await this.ask((sftp, reply) => sftp.close(handle, reply)).catch(() => {});
  }

  hold(busy: boolean): void {
    this.#link.socket[busy ? 'ref' : 'unref']();
  }

  close(): void {
    this.#link.socket.destroy();
  }

  /** It is short only at the file's end, though a server may give fewer bytes than were asked for anywhere. */
  async #block(handle: Buffer, position: number): Promise<Buffer> {
    const block = Buffer.allocUnsafe(BLOCK_BYTES);
    for (let filled = 0; filled < block.length; ) {
      const got = await this.#send<number>((sftp, reply) =>
        sftp.read(handle, block, filled, block.length - filled, position + filled, reply),
      );
      if (!got) return block.subarray(0, filled);
      filled += got;
    }
    return block;
  }

  #send<T = void>(request: Request<T>): Promise<T> {
    if (this.closed) return Promise.reject(lostConnection());
    return new Promise((resolve, reject) => {
      request(this.#link.sftp, (error, value) => {
        const code = (error as { code?: unknown } | null)?.code;
        if (!error) return resolve(value as T);
        if (typeof code === 'number') return reject(refusalOf(code, error.message));
        this.close();
        reject(lostConnection());
      });
    });
  }

  /** Timed from now and not from when it was sent, so that a slow link with many requests under way is no fault. */
  async #wait<T>(reply: Promise<T>): Promise<T> {
    try {
      return await within(this.#timeout, reply);
    } catch (error) {
      if (error instanceof Fault && error.passing) this.close();
      throw error;
    }
  }
}
