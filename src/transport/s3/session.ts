import { posix } from 'node:path';
import type { HeadObjectOutput } from '@aws-sdk/client-s3';
import type { ServerAddress } from '../address.ts';
import { noSuchFile } from '../fault.ts';
import type { Backend, Chunks, Session } from '../session.ts';
import type { Site } from '../site.ts';
import type { Draft, Entry } from '../transport.ts';
import { bucketBackend } from './backend.ts';
import type { Bucket } from './bucket.ts';
import { abandon, complete, copyParts, partsOf, put, type Upload, uploadParts } from './uploads.ts';

export const s3Backend = (site: Site<ServerAddress>): Backend => bucketBackend(site, (bucket) => new S3Session(bucket));

type Described = Pick<HeadObjectOutput, 'LastModified' | 'ETag'>;

/** In whole seconds, since only a listing gives more. The tag tells apart two writings within one. */
const stampOf = ({ LastModified, ETag = '' }: Described): string =>
  `${Math.floor(Number(LastModified) / 1000)} ${ETag.replaceAll('"', '')}`;

const entryOf = (name: string, size: number | undefined, object: Described): Entry => ({
  name,
  size: size ?? 0,
  modified: stampOf(object),
  precise: true,
});

class S3Session implements Session {
  readonly #bucket: Bucket;

  constructor(bucket: Bucket) {
    this.#bucket = bucket;
  }

  get closed(): boolean {
    return this.#bucket.closed;
  }

  ping(): Promise<void> {
    return this.#bucket.ping();
  }

  async *list(): AsyncGenerator<(Entry | null)[]> {
    for await (const { objects, folders } of this.#bucket.pages('', '/'))
      yield [...objects.map((object) => entryOf(object.name, object.Size, object)), ...Array(folders).fill(null)];
  }

  async stat(name: string): Promise<Entry | null> {
    const object = await this.#bucket.find(this.#key(name));
    return object && entryOf(name, object.ContentLength, object);
  }

  async *read(name: string): Chunks {
    yield* (await this.#bucket.get(this.#key(name))).chunks;
  }

  write(name: string, chunks: Chunks): Promise<void> {
    return put(this.#bucket, this.#key(name), chunks);
  }

  async upload(name: string, _temporary: string, chunks: Chunks): Promise<Draft> {
    return { name, handle: (await uploadParts(this.#bucket, this.#key(name), chunks)).id };
  }

  async survives(draft: Draft): Promise<boolean> {
    await this.ping();
    return (await partsOf(this.#bucket, this.#uploadOf(draft))) !== null;
  }

  publish(draft: Draft, replace: boolean): Promise<boolean> {
    return complete(this.#bucket, this.#uploadOf(draft), replace);
  }

  discard(draft: Draft): Promise<void> {
    return abandon(this.#bucket, this.#uploadOf(draft));
  }

  /** A copy and then a removal. The copy says what it was made from, so that calling this again finishes the work. */
  async move(name: string, folder: string, newName: string): Promise<boolean> {
    const bucket = this.#bucket;
    const [from, to] = [this.#key(name), posix.join('/', bucket.prefix, folder, newName).slice(1)];
    const [source, taken] = await Promise.all([bucket.head(from), bucket.head(to)]);
    if (!source) throw noSuchFile();
    const origin = `${encodeURIComponent(from)} ${stampOf(source)}`;
    if (taken && taken.Metadata?.['waybill-origin'] !== origin) return false;
    if (!taken) {
      const original = { key: from, size: source.ContentLength!, tag: source.ETag! };
      const copy = await copyParts(bucket, original, to, { 'waybill-origin': origin });
      if (!(await complete(bucket, copy, false))) return abandon(bucket, copy).then(() => false);
    }
    const now = await bucket.head(from);
    if (now && stampOf(now) === stampOf(source)) await this.remove(name);
    return true;
  }

  remove(name: string): Promise<void> {
    return this.#bucket.remove(this.#key(name));
  }

  async sync(): Promise<void> {}

  hold(): void {}

  close(): Promise<void> {
    return this.#bucket.close();
  }

  #key(name: string): string {
    return this.#bucket.prefix + name;
  }

  #uploadOf({ name, handle }: Draft): Upload {
    return { key: this.#key(name), id: handle };
  }
}
