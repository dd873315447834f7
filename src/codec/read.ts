import type { Layout } from '../contract/model.ts';
import type { Finding } from '../finding/finding.ts';
import type { Batch } from './batch.ts';
import { decodeStretch, recycle, type Stretch } from './decode.ts';
import { readFileName } from './file-name.ts';
import { type Input, inputOf } from './input.ts';
import { Collector } from './judge/collector.ts';
import { Judge } from './judge/judge.ts';
import { type OpenFile, openFile } from './open.ts';
import { Pool } from './pool.ts';
import type { Report } from './report.ts';

export interface ReadOptions {
  /** Keeps every cell. Without it a file is only checked, and its batches are of no use. */
  readonly values?: boolean;
  /** Gives each batch all its findings, unfolded. */
  readonly each?: boolean;
  /** The bytes at which a batch is cut. */
  readonly batchBytes?: number;
  /** Hears how far into the file the reading is. */
  readonly onProgress?: (offset: number) => void;
}

/** A file being read. Iterate once; stopping early is fine. */
export interface Reading extends AsyncIterable<Batch> {
  readonly report: Report;
}

/** How one file's bytes become batches. */
export interface Feed {
  open(): Promise<OpenFile>;
  /** In order, each valid until the next is asked for. */
  batches(whole: Stretch, input: Input): AsyncIterable<Batch>;
  /** Checks of the whole file that the codec does not make, asked for once it has been read to its end. */
  lastFindings?(): Promise<Finding[]>;
  close(): Promise<void>;
}

const judges = new Pool<Judge>(8);

export function newReport(name: string, file: Report['file']): Report {
  return {
    name,
    file,
    records: {},
    unknownRecords: 0,
    totals: [],
    findings: [],
    errors: 0,
    warnings: 0,
    broken: false,
    cutShort: false,
  };
}

/** The sequential path, which defines the result. */
export async function* decodeHere(layout: Layout, stretch: Stretch, input: Input): AsyncGenerator<Batch> {
  for await (const batch of decodeStretch(layout, stretch, input)) {
    yield batch;
    recycle(layout, stretch.values, batch);
  }
}

export function readFeed(
  layout: Layout,
  name: string,
  feed: Feed,
  { values = false, each = false, batchBytes, onProgress }: ReadOptions,
): Reading {
  const { file, finding } = readFileName(layout, name);
  const report = newReport(name, file);

  async function* judged(): AsyncGenerator<Batch> {
    const collector = new Collector(report, each, layout.limits.findings);
    const judge = judges.take(
      layout,
      String(values),
      () => new Judge(layout, { values, writing: false, placed: layout.framing.format === 'xml' }),
    );
    try {
      const { dialect, start, line, findings, input } = await feed.open();
      const unreadable = findings.some(({ severity }) => severity === 'error');
      for (const early of [...(finding ? [finding] : []), ...findings]) collector.put(early);
      if (unreadable) return;
      judge.start(report, collector, dialect, !finding);
      let firstLine = line;
      for await (const batch of feed.batches(
        { dialect, values, file, start, line, stop: Number.POSITIVE_INFINITY, guessed: false, batchBytes },
        input,
      )) {
        batch.firstLine = firstLine;
        firstLine += batch.lines;
        if (batch.final && !batch.halted) for (const last of (await feed.lastFindings?.()) ?? []) collector.put(last);
        judge.step(batch, values);
        onProgress?.(batch.offset + batch.used);
        yield batch;
      }
    } finally {
      collector.finish();
      judges.give(layout, String(values), judge);
      await feed.close();
    }
  }
  return { report, [Symbol.asyncIterator]: judged };
}

/** Reads any stream of bytes, on this thread. */
export function readStream(
  layout: Layout,
  name: string,
  bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  options: ReadOptions = {},
): Reading {
  const pieces = Symbol.asyncIterator in bytes ? bytes[Symbol.asyncIterator]() : bytes[Symbol.iterator]();
  const feed: Feed = {
    open: () => openFile(layout, inputOf(pieces)),
    batches: (whole, input) => decodeHere(layout, whole, input),
    close: async () => void (await pieces.return?.()),
  };
  return readFeed(layout, name, feed, options);
}
