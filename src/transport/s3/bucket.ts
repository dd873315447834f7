// A client of one prefix of one bucket, with every error turned into a fault.
import type { IncomingMessage } from 'node:http';
import type { _Object, HeadObjectOutput, S3 } from '@aws-sdk/client-s3';
import { Failure } from '../../finding/failure.ts';
import type { ServerAddress } from '../address.ts';
import { certificateFault } from '../certificates.ts';
import { Fault, faultOf, lostConnection, noSuchFile, shortRead, silence, within } from '../fault.ts';
import type { Chunks } from '../session.ts';
import type { Site } from '../site.ts';
import { noSuchBucket, refusalOf, unless } from './answers.ts';

type Listed = _Object & { readonly name: string };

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

  /** A bucket that has gone must not pass for an object that has. */
  async find(key: string): Promise<HeadObjectOutput | null> {
    return (await this.head(key)) ?? this.ping().then(() => null);
  }

  /** The objects under `folder`, named from the prefix on. With a delimiter, deeper ones are only counted. */
  async *pages(folder: string, Delimiter?: '/'): AsyncGenerator<{ objects: Listed[]; folders: number }> {
    // XML cannot carry every character that a key may hold.
    const request = { Bucket: this.name, Prefix: this.prefix + folder, Delimiter, EncodingType: 'url' } as const;
    for (let ContinuationToken: string | undefined; ; ) {
      const page = await this.ask((client) => client.listObjectsV2({ ...request, ContinuationToken }));
      const decoded = (key: string): string => (page.EncodingType ? decodeURIComponent(key.replaceAll('+', ' ')) : key);
      const objects = (page.Contents ?? []).map((one) => ({
        ...one,
        name: decoded(one.Key!).slice(this.prefix.length),
      }));
      yield { objects, folders: page.CommonPrefixes?.length ?? 0 };
      if (!page.IsTruncated) return;
      if ((page.NextContinuationToken ?? ContinuationToken) === ContinuationToken) {
        throw new Fault('its listing stops short, and does not say where to go on');
      }
      ContinuationToken = page.NextContinuationToken;
    }
  }

  async remove(key: string): Promise<void> {
    await this.ask((client) => client.deleteObject(this.at(key)));
  }

  /** `range` is as HTTP writes it. `size` is the whole object's. */
  async get(key: string, range?: string): Promise<{ size: number; chunks: Chunks }> {
    const reply = await this.ask((client) => client.getObject({ ...this.at(key), Range: range })).catch(unless(404));
    if (!reply) throw noSuchFile();
    const length = reply.ContentLength ?? 0;
    const size = Number(reply.ContentRange?.split('/')[1] ?? length);
    return { size, chunks: this.#body(reply.Body as IncomingMessage, length) };
  }

  /** Node's agent lets go of an idle connection by itself. */
  hold(): void {}

  async close(): Promise<void> {
    this.#client.destroy();
  }

  async *#body(body: IncomingMessage, length: number): Chunks {
    // From here each wait is timed, since the socket is also silent while a slow reader holds it back.
    body.socket?.setTimeout(0);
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
    const refusal = refusalOf(error as Error);
    if (refusal) return refusal;
    // The pool's other connections are likely to be as dead as this one.
    this.closed = true;
    if (name === 'TimeoutError') return code && code !== 'ETIMEDOUT' ? lostConnection() : silence(this.#site.timeout);
    const { hostname, port } = new URL(this.#site.text('server') ?? 'https://s3.amazonaws.com');
    return certificateFault(error, `-connect ${hostname}:${port || 443}`) ?? faultOf(error);
  }
}
