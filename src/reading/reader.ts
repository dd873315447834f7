import { availableParallelism } from 'node:os';
import { type Reading as BareReading, type ReadOptions, readFeed } from '../codec/read.ts';
import type { Report } from '../codec/report.ts';
import type { OpenRelay } from '../codec/step.ts';
import type { Layout } from '../contract/model.ts';
import { SourceFeed } from './feed.ts';
import { relaysFor } from './relay.ts';
import type { Source } from './source.ts';
import { Workers } from './workers.ts';

export type { ReadOptions };

export interface Reading extends BareReading {
  /** Shares some work on this reading's batches with the workers. */
  readonly relay: OpenRelay;
}

export interface ReaderSettings {
  /** Worker threads beside this one, which reads too. */
  readonly workers?: number;
  /** Workers start once this many bytes have been met, since starting one takes as long as reading that much. */
  readonly shareFrom?: number;
}

/** One judge keeps up with about this many decoders. */
const MAX_WORKERS = 8;
/** A smaller file is read here in less time than it takes to ask a worker. */
const SMALL_FILE = 256 << 10;

/** Runs the codec over real files. Close it to stop its workers. */
export class Reader {
  private readonly workers: Workers;
  private readonly shareFrom: number;
  private expected = 0;
  private met = 0;

  constructor({
    workers = Math.min(availableParallelism() - 1, MAX_WORKERS),
    shareFrom = 24 << 20,
  }: ReaderSettings = {}) {
    this.workers = new Workers(workers);
    this.shareFrom = shareFrom;
  }

  /** Says how much is about to be read, so that workers can start while the caller is still getting ready. */
  expect(bytes: number): this {
    this.expected = bytes;
    if (bytes >= this.shareFrom) this.workers.warm();
    return this;
  }

  read(layout: Layout, source: Source, options: ReadOptions = {}): Reading {
    const feed = new SourceFeed(layout, source, (size) => {
      this.met += size;
      return this.workersFor(size, this.met);
    });
    // A stream's size is known only as it is read.
    const relay = relaysFor(layout, ({ offset, used }) => this.workersFor(used, Math.max(this.met, offset)));
    return { ...readFeed(layout, source.name, feed, options), relay };
  }

  private workersFor(size: number, met: number): Workers | undefined {
    const worthwhile = Math.max(met, this.expected) >= this.shareFrom && size >= Math.min(SMALL_FILE, this.shareFrom);
    return worthwhile && this.workers.size > 0 ? this.workers : undefined;
  }

  /** Checks files, several at a time. `onProgress` hears how many bytes of them all have been read. */
  async check(
    layout: Layout | ((source: Source) => Layout),
    sources: readonly Source[],
    onProgress?: (bytes: number) => void,
  ): Promise<Report[]> {
    const reports: Report[] = [];
    const waiting = sources.entries();
    let total = 0;
    const lane = async (): Promise<void> => {
      for (const [i, source] of waiting) {
        let reached = 0;
        const advance = (offset: number): void => {
          total += offset - reached;
          reached = offset;
          onProgress?.(total);
        };
        const reading = this.read(typeof layout === 'function' ? layout(source) : layout, source, {
          onProgress: advance,
        });
        for await (const _ of reading);
        reports[i] = reading.report;
      }
    };
    const lanes = await Promise.allSettled(Array.from({ length: this.workers.size + 1 }, lane));
    for (const outcome of lanes) if (outcome.status === 'rejected') throw outcome.reason;
    return reports;
  }

  close(): Promise<void> {
    return this.workers.close();
  }
}
