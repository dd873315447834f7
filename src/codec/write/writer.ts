import type { Layout } from '../../contract/model.ts';
import { judgingExpressions, steeringExpressions, targetsOf } from '../../contract/uses.ts';
import type { Finding } from '../../finding/finding.ts';
import type { Batch } from '../batch.ts';
import { recycle } from '../decode.ts';
import { plainDialect } from '../dialect.ts';
import { readFileName } from '../file-name.ts';
import { Collector } from '../judge/collector.ts';
import { Judge } from '../judge/judge.ts';
import { Pool } from '../pool.ts';
import { newReport } from '../read.ts';
import type { Report } from '../report.ts';
import { delimitedEncoder } from './delimited.ts';
import type { Encoder } from './encoder.ts';
import { fixedEncoder } from './fixed.ts';
import { looksAhead, storeLateValues } from './late-values.ts';
import { Output } from './output.ts';
import { plainLayout } from './plain-layout.ts';
import { type ReadBack, readBackHere, unreadable } from './read-back.ts';
import { XmlEncoder } from './xml.ts';

/** Records of the layout's `plainLayout`. They are asked for twice where a total in a header must be known first. */
export type Batches = () => AsyncIterable<Batch>;

export interface WriteOptions {
  /** Hears how many bytes of the rows have been written. */
  readonly onProgress?: (offset: number) => void;
  /** Hears every finding, unfolded. */
  readonly onFindings?: (findings: readonly Finding[]) => void;
  /** By default, the file is read back on this thread. */
  readonly readBack?: ReadBack;
}

interface Compiled {
  readonly judge: Judge;
  readonly output: Output;
  readonly encoder: Encoder;
}

/** Bytes are handed on once there are this many. */
const PIECE_BYTES = 256 << 10;
const writers = new Pool<Compiled>(2);

/** Whether the file's bytes depend on its name. */
export function usesName(layout: Layout): boolean {
  return targetsOf([...judgingExpressions(layout), ...layout.records.flatMap(steeringExpressions)]).some(
    (target) => target.of === 'file',
  );
}

function encoderFor(layout: Layout, output: Output): Encoder {
  if (layout.framing.format === 'xml') return new XmlEncoder(layout, output);
  return (layout.framing.format === 'fixed' ? fixedEncoder : delimitedEncoder)(layout, output);
}

function compile(layout: Layout): Compiled {
  const output = new Output(layout);
  const judge = new Judge(plainLayout(layout), {
    values: true,
    writing: true,
    placed: layout.framing.format === 'xml',
  });
  return { judge, output, encoder: encoderFor(layout, output) };
}

/**
 * Writes batches as a file of this name, handing its bytes to `keep` piece by piece, and reads them back as it goes.
 * If the report has errors, what `keep` was given is no file and must be thrown away. Its findings are of the rows' lines.
 */
export async function writeBatches(
  layout: Layout,
  name: string,
  batches: Batches,
  keep: (bytes: Buffer) => unknown,
  options: WriteOptions = {},
): Promise<Report> {
  const plain = plainLayout(layout);
  const { file, finding: misnamed } = readFileName(layout, name);
  const report = newReport(name, file);
  const collector = new Collector(report, options.onFindings !== undefined, layout.limits.findings);
  const writer = writers.take(layout, '', () => compile(layout));
  const { judge, output, encoder } = writer;
  if (misnamed && usesName(layout)) collector.put(misnamed);

  async function* judged(into: Report, findings: Collector): AsyncGenerator<Batch> {
    judge.start(into, findings, plainDialect(plain), !misnamed);
    for await (const batch of batches()) {
      judge.step(batch, true);
      yield batch;
    }
  }

  const trial = newReport(name, file);
  if (looksAhead(layout))
    for await (const batch of judged(trial, new Collector(trial, false, 1))) recycle(plain, true, batch);
  const late = new Map(judge.derived.late);

  async function* pieces(): AsyncGenerator<Buffer> {
    output.start(file, collector);
    encoder.start();
    // Batches that fail are not encoded, so that one fault does not show twice. A value that does not fit still lets the rest be tried.
    let unfit = 0;
    for await (const batch of judged(report, collector)) {
      options.onFindings?.(batch.findings);
      if (report.errors > unfit) continue;
      storeLateValues(batch, late);
      encoder.encode(batch);
      const { final } = batch;
      if (final) encoder.finish();
      options.onProgress?.(batch.offset + batch.used);
      if (!encoder.holds?.(batch)) recycle(plain, true, batch);
      unfit = report.errors;
      if (output.length < PIECE_BYTES && !final) continue;
      const bytes = output.take();
      if (unfit > 0) continue;
      await keep(bytes);
      yield bytes;
    }
  }

  const written = pieces();
  try {
    // A reader that stops early must not close them, since every row is still judged.
    const unclosable = { [Symbol.asyncIterator]: () => ({ next: () => written.next() }) };
    const found = await (options.readBack ?? readBackHere)(layout, name, unclosable);
    for await (const _ of written);
    if (report.errors === 0) for (const finding of unreadable(found)) collector.put(finding);
  } finally {
    await written.return(undefined);
  }
  options.onFindings?.(collector.each!);
  collector.finish();
  writers.give(layout, '', writer);
  return report;
}
