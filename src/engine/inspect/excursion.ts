// Reads an archived file from a landmark on.
import type { Batch } from '../../codec/batch.ts';
import type { Dialect } from '../../codec/dialect.ts';
import { type Input, inputOf } from '../../codec/input.ts';
import type { Landmark, Range } from '../../codec/inspect/outline.ts';
import type { OpenFile } from '../../codec/open.ts';
import { readFeed } from '../../codec/read.ts';
import type { Layout } from '../../contract/model.ts';
import { SourceFeed } from '../../reading/feed.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import type { Engine } from '../engine.ts';
import { plainBytes, plainSource } from '../receive/plain.ts';

const PIECE_BYTES = 1 << 16;

/** Whether the reader sees the archive's own bytes, and not a transcoding of them or a sheet's rows. */
export const isInPlace = ({ transcoded, rowsAreLines }: Dialect): boolean => !transcoded && !rowsAreLines;

async function* skipping(input: Input, start: number, ranges: readonly Range[]): AsyncGenerator<Uint8Array> {
  let at = start;
  for (const [from, to] of ranges) {
    while (at < to) {
      const piece = Buffer.allocUnsafe(Math.min(PIECE_BYTES, (at < from ? from : to) - at));
      const count = await input(piece, 0, piece.length);
      if (count === 0) return;
      if (at >= from) yield piece.subarray(0, count);
      at += count;
    }
  }
}

/** One pass through a file. Close it. */
export class Excursion {
  readonly opening: OpenFile;
  readonly readable: boolean;
  readonly #engine: Engine;
  readonly #file: FileEntry;
  readonly #layout: Layout;
  readonly #feed: SourceFeed;

  private constructor(engine: Engine, file: FileEntry, layout: Layout, feed: SourceFeed, opening: OpenFile) {
    this.#engine = engine;
    this.#file = file;
    this.#layout = layout;
    this.#feed = feed;
    this.opening = opening;
    this.readable = opening.findings.every(({ severity }) => severity !== 'error');
  }

  static async start(engine: Engine, file: FileEntry, layout: Layout): Promise<Excursion> {
    const feed = new SourceFeed(layout, plainSource(engine, file), () => undefined);
    try {
      return new Excursion(engine, file, layout, feed, await feed.open());
    } catch (error) {
      await feed.close();
      throw error;
    }
  }

  /** Some of the bytes that the reader would see, in order. */
  async *bytes(ranges: readonly Range[]): AsyncGenerator<Uint8Array> {
    if (!isInPlace(this.opening.dialect)) return yield* skipping(this.opening.input, this.opening.start, ranges);
    for (const [start, end] of ranges) yield* plainBytes(this.#engine, this.#file, { start, end });
  }

  /** Offsets, lines and ordinals run on as if the landmark's context were all that came before it. */
  async *batches(landmark: Landmark | undefined, each: boolean): AsyncGenerator<Batch> {
    const rest: Range = [landmark?.offset ?? this.opening.start, Number.POSITIVE_INFINITY];
    const pieces = this.bytes([...(landmark?.context ?? []), rest]);
    const feed = {
      open: async () => ({ ...this.opening, input: inputOf(pieces) }),
      batches: this.#feed.batches.bind(this.#feed),
      close: async () => void (await pieces.return(undefined)),
    };
    yield* readFeed(this.#layout, plainSource(this.#engine, this.#file).name, feed, {
      values: true,
      each,
      batchBytes: PIECE_BYTES,
    });
  }

  close(): Promise<void> {
    return this.#feed.close();
  }
}
