// biome-ignore-all lint/correctness/useHookAtTopLevel: basic-ftp's `use…` methods are not React's hooks
// One FTP connection: logging in, commands and transfers, with every error turned into a fault.
import { once } from 'node:events';
import { PassThrough, Readable } from 'node:stream';
import { type ConnectionOptions, TLSSocket } from 'node:tls';
import { Client, enterPassiveModeIPv6, FTPError, type FTPResponse } from 'basic-ftp';
import { ProgressTracker } from 'basic-ftp/dist/ProgressTracker.js';
import { connectForPassiveTransfer, downloadTo, parsePasvResponse } from 'basic-ftp/dist/transfer.js';
import { Failure } from '../../finding/failure.ts';
import type { ServerAddress } from '../address.ts';
import { certificateFault } from '../certificates.ts';
import { awaitedLater, inPieces } from '../chunks.ts';
import { codeOf, Fault, faultOf, lostConnection, RefusedLogin, silence } from '../fault.ts';
import { Refusal } from '../server-session.ts';
import type { Chunks } from '../session.ts';
import { loginOf, type Site } from '../site.ts';

const PIECE_BYTES = 1 << 17;
/** The control connection is quiet during a transfer. A firewall would forget it long before the system's two hours. */
const KEEP_ALIVE_MILLISECONDS = 30_000;
const answered = (error: Error): string => `the server answered "${error.message}"`;

export class Control {
  readonly #site: Site<ServerAddress>;
  readonly #client: Client;

  constructor(site: Site<ServerAddress>) {
    this.#site = site;
    this.#client = new Client(site.timeout);
    this.#client.prepareTransfer = () => this.#firstPassive();
  }

  get closed(): boolean {
    return this.#client.closed;
  }

  /** Gives the server's features. */
  async open(tls?: ConnectionOptions): Promise<Map<string, string>> {
    const { host, port = this.#site.tls === 'implicit' ? 990 : 21 } = this.#site.address;
    const implicit = (this.#site.tls ?? (port === 990 ? 'implicit' : 'explicit')) === 'implicit';
    try {
      if (tls && implicit) await this.#client.connectImplicitTLS(host, port, { ...tls, host });
      else await this.#client.connect(host, port);
      this.#client.ftp.socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MILLISECONDS);
      if (tls && !implicit) await this.#client.useTLS({ ...tls, host }).catch(refusedTls);
      await this.#logIn();
      await this.#client.useDefaultSettings();
      // basic-ftp ignores a refusal of this, after which the server would send files unencrypted.
      if (tls && !implicit) await this.#client.send('PROT P').catch(refusedTls);
      return await this.#client.features();
    } catch (error) {
      const server = `${implicit ? '' : '-starttls ftp '}-connect ${host}:${port}`;
      if (implicit && codeOf(error) === 'ERR_SSL_WRONG_VERSION_NUMBER') {
        throw new Fault('it does not start with TLS', { advice: 'Set `tls: explicit` on the endpoint.' });
      }
      throw certificateFault(error, server) ?? this.#fault(error);
    }
  }

  send(command: string): Promise<FTPResponse> {
    return this.#guard(this.#client.send(command));
  }

  /** `command` is RETR or a kind of listing. */
  async *receive(command: string): Chunks {
    const { ftp } = this.#client;
    await this.#guard(this.#client.prepareTransfer(ftp));
    const data = new PassThrough({ highWaterMark: PIECE_BYTES }).on('error', () => {});
    const config = { ftp, command, tracker: new ProgressTracker(), remotePath: '', type: 'download' } as const;
    const done = awaitedLater(this.#guard(downloadTo(data, config)));
    let ended = false;
    done.catch(() => data.destroy());
    try {
      yield* data;
      ended = true;
    } catch {
      // The transfer's own error, below, says more.
      ended = true;
    } finally {
      // FTP has no sure way to abandon a transfer and go on.
      if (!ended) this.close();
    }
    const { message } = await done;
    // vsftpd reports an unreadable folder as a success.
    if (/failed to open directory/i.test(message)) throw new Refusal(answered(new Error(message)));
  }

  /** Gives the number of bytes that were sent. */
  async store(path: string, chunks: Chunks): Promise<number> {
    const { ftp } = this.#client;
    let sent = 0;
    async function* counted(): Chunks {
      for await (const piece of inPieces(chunks, PIECE_BYTES)) {
        sent += piece.length;
        yield piece;
      }
      // An empty file would end the data connection in the middle of its handshake.
      if (ftp.dataSocket instanceof TLSSocket && !ftp.dataSocket.authorized)
        await once(ftp.dataSocket, 'secureConnect');
    }
    const source = Readable.from(counted(), { highWaterMark: 2 }).on('error', () => {});
    await this.#guard(this.#client.uploadFrom(source, path)).finally(() => source.destroy());
    return sent;
  }

  hold(busy: boolean): void {
    this.#client.ftp.socket[busy ? 'ref' : 'unref']();
  }

  close(): void {
    this.#client.close();
  }

  async #logIn(): Promise<void> {
    const { user, password } = loginOf(this.#site);
    try {
      await this.#client.login(user, password ?? (user ? '' : undefined));
    } catch (error) {
      if (!(error instanceof FTPError) || error.code === 421) throw error;
      const needsTls = this.#site.address.scheme === 'ftp' && /tls|ssl|encrypt/i.test(error.message);
      const advice = needsTls ? 'It asks for encryption: write ftps:// in `url`.' : 'Check the user and the password.';
      throw new RefusedLogin(`the login was refused: ${answered(error)}`, { advice });
    }
  }

  async #firstPassive(): Promise<FTPResponse> {
    const { ftp } = this.#client;
    try {
      const reply = await enterPassiveModeIPv6(ftp);
      this.#client.prepareTransfer = enterPassiveModeIPv6;
      return reply;
    } catch (error) {
      if (this.closed) throw error;
      this.#client.prepareTransfer = () => this.#oldPassive();
      return this.#oldPassive();
    }
  }

  /** The address in the reply is ignored: behind NAT it is wrong, and it could send us to any host. */
  async #oldPassive(): Promise<FTPResponse> {
    const { ftp } = this.#client;
    const reply = await ftp.request('PASV');
    await connectForPassiveTransfer(ftp.socket.remoteAddress!, parsePasvResponse(reply.message).port, ftp);
    return reply;
  }

  /** After anything but a plain refusal, nobody knows which reply comes next. */
  async #guard<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      const fault = this.#fault(error);
      if (!(fault instanceof Refusal)) this.close();
      throw fault;
    }
  }

  #fault(error: unknown): Error {
    if (error instanceof Failure || error instanceof Fault) return error;
    const { message } = error as Error;
    if (error instanceof FTPError) {
      const broken = [421, 425, 426].includes(error.code);
      return new (broken ? Fault : Refusal)(answered(error), { passing: error.code < 500 });
    }
    if (/open data connection/.test(message)) {
      const advice = "Check that no firewall blocks the server's ports for passive transfers.";
      return new Fault('its data connection could not be opened', { passing: true, advice });
    }
    if (/Timeout/.test(message)) return silence(this.#site.timeout);
    if (/FIN packet|closed/i.test(message)) return lostConnection();
    if (codeOf(error)?.startsWith('ERR_SSL'))
      return new Fault(`TLS failed: ${(error as { reason?: string }).reason}`, { passing: true });
    return faultOf(error);
  }
}

function refusedTls(error: unknown): never {
  if (!(error instanceof FTPError) || error.code === 421) throw error;
  const advice = "Ask the server's owner to turn on FTPS. With ftp:// the password and files travel unencrypted.";
  throw new Fault(`it offers no encryption: ${answered(error)}`, { advice });
}
