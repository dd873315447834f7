// Takes files' bytes to the archive in flat memory: a large one as it is written, and small ones many at a time.
import { PassThrough } from 'node:stream';
import type { Content } from '../../archive/archive.ts';
import { contentOf } from '../../archive/bundles.ts';
import { digest } from '../../archive/digest.ts';
import type { Engine } from '../engine.ts';

const SMALL_BYTES = 1 << 20;
const WAITING_BYTES = 16 << 20;

interface Handover {
  readonly bytes: Buffer;
  taken(): void;
}

/** The archive is done with a piece when it asks for the next. */
async function* handedOver(first: Buffer[], handovers: AsyncIterable<Handover>): AsyncGenerator<Buffer> {
  yield* first.splice(0);
  for await (const { bytes, taken } of handovers) {
    yield bytes;
    taken();
  }
}

/** One file's bytes, until it is known to be sound. */
export class Draft {
  private readonly engine: Engine;
  private readonly pieces: Buffer[] = [];
  private size = 0;
  private large?: { readonly stream: PassThrough; readonly stored: Promise<Content> };

  constructor(engine: Engine) {
    this.engine = engine;
  }

  /** The bytes' memory may be used again once this resolves. */
  async add(bytes: Buffer): Promise<void> {
    this.engine.signal.throwIfAborted();
    this.size += bytes.length;
    if (this.size <= SMALL_BYTES) return void this.pieces.push(Buffer.from(bytes));
    this.large ??= this.open();
    const { stream, stored } = this.large;
    await Promise.race([new Promise((taken) => stream.write({ bytes, taken })), stored]);
  }

  /** A small file's bytes, or a large one's place in the archive. */
  async finish(): Promise<Buffer | Content> {
    if (!this.large) return Buffer.concat(this.pieces);
    this.large.stream.end();
    const { hash, size } = await this.large.stored;
    return { hash, size };
  }

  async discard(): Promise<void> {
    this.large?.stream.destroy(new Error('The file was given up'));
    await this.large?.stored.catch(() => {});
  }

  private open(): NonNullable<Draft['large']> {
    const { dryRun, archive } = this.engine;
    const stream = new PassThrough({ objectMode: true }).on('error', () => {});
    const source = { name: 'an outbound file', open: () => handedOver(this.pieces, stream) };
    const stored = dryRun ? digest(source) : archive.put(source);
    // A failure is met by the next `add` that waits, or by `finish`.
    stored.catch(() => {});
    return { stream, stored };
  }
}

/** The contents of a run of files, in order. */
export class Contents {
  private readonly engine: Engine;
  private readonly all: (Buffer | Content)[] = [];
  private waiting = 0;

  constructor(engine: Engine) {
    this.engine = engine;
  }

  async add(draft: Draft): Promise<void> {
    const content = await draft.finish();
    this.all.push(content);
    this.waiting += Buffer.isBuffer(content) ? content.length : 0;
    if (this.waiting > WAITING_BYTES) await this.stored();
  }

  /** They are all in the archive when this resolves. */
  async stored(): Promise<Content[]> {
    const { dryRun, archive } = this.engine;
    const small = this.all.filter((content) => Buffer.isBuffer(content));
    const stored = dryRun || small.length === 0 ? small.map(contentOf) : await archive.putMany(small);
    for (let at = 0, next = 0; at < this.all.length; at++)
      if (Buffer.isBuffer(this.all[at])) this.all[at] = stored[next++]!;
    this.waiting = 0;
    return this.all as Content[];
  }
}
