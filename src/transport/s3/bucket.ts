// A client of one prefix of one bucket, with every error turned into a fault.
import { Agent as HttpAgent, type IncomingMessage } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { Readable } from 'node:stream';
import { type HeadObjectOutput, S3, type S3ClientConfig, S3ServiceException } from '@aws-sdk/client-s3';
import { Failure } from '../../finding/failure.ts';
import { placeOf, type ServerAddress } from '../address.ts';
import { certificateFault, tlsOptions } from '../certificates.ts';
import { Fault, faultOf, lostConnection, noSuchFile, RefusedLogin, shortRead, silence, within } from '../fault.ts';
import type { Backend, Chunks } from '../session.ts';
import { type Site, spellings } from '../site.ts';

const CREDENTIALS = 'Check `access_key` and `secret_key`, or the credentials that the AWS SDK finds without them.';
const BUCKET = 'Check the bucket in `url`, and `region` or `server`.';
/** Below any server's own, so that we close an idle connection before it does. */
const KEEP_ALIVE_MILLISECONDS = 4000;

export class Answer extends Fault {
  readonly status: number;

  constructor(error: S3ServiceException) {
    const status = error.$metadata.httpStatusCode ?? 0;
    const words = /^Unknown(Error)?$/.test(error.message) ? '' : ` "${error.message}"`;
    const advice = { 301: BUCKET, 403: `${CREDENTIALS} They must be allowed to use this prefix.` }[status];
    const passing = status >= 500 || [409, 429].includes(status) || error.name === 'RequestTimeout';
    super(`the server answered ${status}${words}`, { passing, advice });
    this.status = status;
  }
}

/** Gives null in place of an answer with this status. */
export const unless =
  (status: number) =>
  (error: unknown): null => {
    if (error instanceof Answer && error.status === status) return null;
    throw error;
  };

const noSuchBucket = (): Fault => new Fault('there is no such bucket', { advice: BUCKET });
const secretOf = (site: Site<ServerAddress>): string | undefined => site.text('secret_key') ?? site.address.password;

function serverOf(site: Site<ServerAddress>): URL | undefined {
  const server = site.text('server');
  if (site.address.port) throw new Failure('usage', '`url` names a bucket, as in s3://bucket/folder: set `server` too');
  if (server === undefined) return undefined;
  if (/^https?:\/\/[^@]+$/i.test(server) && URL.canParse(server)) return new URL(server);
  throw new Failure('usage', '`server` is a URL with no password, such as https://minio.example.com:9000');
}

function configOf(site: Site<ServerAddress>): S3ClientConfig {
  const [accessKeyId, secretAccessKey] = [site.text('access_key') ?? site.address.user, secretOf(site)];
  if (!accessKeyId !== !secretAccessKey) throw new Failure('usage', '`access_key` and `secret_key` go together');
  const server = serverOf(site);
  return {
    ...(server && { endpoint: server.href, forcePathStyle: true }),
    ...(accessKeyId && secretAccessKey && { credentials: { accessKeyId, secretAccessKey } }),
    region: site.text('region') ?? (process.env.AWS_REGION || 'us-east-1'),
    followRegionRedirects: true,
    // Which calls may be repeated is not the SDK's to decide.
    maxAttempts: 1,
    // Each body's SHA-256 is in its signature already, and many servers know no other checksum.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    expectContinueHeader: false,
  };
}

export function bucketBackend<S>(site: Site<ServerAddress>, use: (bucket: Bucket) => S): Backend<S> {
  // The SDK would warn every command that its later versions need a later Node.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  configOf(site);
  const server = serverOf(site);
  const pool = { keepAlive: true, timeout: KEEP_ALIVE_MILLISECONDS, maxSockets: 64 };
  const tls = server?.protocol === 'http:' ? {} : tlsOptions(site, server?.hostname);
  const connect = async (): Promise<S> => {
    const agents = { httpAgent: new HttpAgent(pool), httpsAgent: new HttpsAgent({ ...pool, ...tls }) };
    const requestHandler = { ...agents, connectionTimeout: site.timeout, socketTimeout: site.timeout };
    return use(new Bucket(site, new S3({ ...configOf(site), requestHandler })));
  };
  const place = placeOf(site.address) + (server ? ` at ${server.host}` : '');
  return { place, serial: false, secrets: () => spellings(secretOf(site)), connect };
}

export class Bucket {
  closed = false;
  readonly name: string;
  readonly prefix: string;
  readonly #site: Site<ServerAddress>;
  readonly #client: S3;

  constructor(site: Site<ServerAddress>, client: S3) {
    this.name = site.address.host;
    this.prefix = site.address.path && `${site.address.path}/`;
    this.#site = site;
    this.#client = client;
  }

  at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.name, Key: key };
  }

  async ask<T>(request: (client: S3) => Promise<T>): Promise<T> {
    try {
      return await request(this.#client);
    } catch (error) {
      throw this.#fault(error);
    }
  }

  /** A user who is confined to a prefix may not ask about the bucket, and that is an answer too. */
  async ping(): Promise<void> {
    const asked = this.ask((client) => client.headBucket({ Bucket: this.name })).catch(unless(403));
    await asked.catch((error) => unless(404)(error) ?? Promise.reject(noSuchBucket()));
  }

  head(key: string): Promise<HeadObjectOutput | null> {
    return this.ask((client) => client.headObject(this.at(key))).catch(unless(404));
  }

  /** `range` is as HTTP writes it. `size` is the whole object's. */
  async get(key: string, range?: string): Promise<{ size: number; chunks: Chunks }> {
    const reply = await this.ask((client) => client.getObject({ ...this.at(key), Range: range })).catch(unless(404));
    if (!reply) throw noSuchFile();
    const length = reply.ContentLength ?? 0;
    const size = Number(reply.ContentRange?.split('/')[1] ?? length);
    return { size, chunks: this.#body(reply.Body as Readable, length) };
  }

  /** Node's agent lets go of an idle connection by itself. */
  hold(): void {}

  async close(): Promise<void> {
    this.#client.destroy();
  }

  async *#body(body: Readable, length: number): Chunks {
    // From here each wait is timed, since the socket is also silent while a slow reader holds it back.
    (body as IncomingMessage).socket?.setTimeout(0);
    const chunks = body[Symbol.asyncIterator]();
    let got = 0;
    try {
      for (;;) {
        const { done, value } = await this.ask(() => within(this.#site.timeout, chunks.next()));
        if (done) break;
        got += value.length;
        yield value;
      }
    } finally {
      body.destroy();
    }
    if (got < length) throw shortRead(got, length);
  }

  #fault(error: unknown): unknown {
    if (error instanceof Fault || error instanceof Failure) return error;
    const { name, code } = error as NodeJS.ErrnoException;
    if (name === 'NoSuchBucket') return noSuchBucket();
    if (['InvalidAccessKeyId', 'SignatureDoesNotMatch', 'CredentialsProviderError'].includes(name)) {
      return new RefusedLogin(`the login was refused: ${(error as Error).message}`, { advice: CREDENTIALS });
    }
    if (error instanceof S3ServiceException) return new Answer(error);
    // The pool's other connections are likely to be as dead as this one.
    this.closed = true;
    if (name === 'TimeoutError') return code && code !== 'ETIMEDOUT' ? lostConnection() : silence(this.#site.timeout);
    const server = serverOf(this.#site);
    const address = `${server?.hostname ?? 's3.amazonaws.com'}:${server?.port || 443}`;
    return certificateFault(error, `-connect ${address}`) ?? faultOf(error);
  }
}
