import { setImmediate } from 'node:timers/promises';
import type { Batch } from '../codec/batch.ts';
import { decodeStretch, recycle, type Stretch, splitStep } from '../codec/decode.ts';
import { BATCH_BYTES } from '../codec/limits.ts';
import { decodeHere } from '../codec/read.ts';
import type { Layout } from '../contract/model.ts';
import { fileInput } from './jobs.ts';
import type { Job, Workers } from './workers.ts';

/** Unfinished ranges for each worker, so that none waits while this thread is busy. */
const DEPTH = 3;
/** Ranges of a file that may be decoded and not yet used, for each thread. */
const AHEAD = 5;

type Decoding = Pick<Job, 'ready' | 'next' | 'release' | 'cancel'>;

/** Decodes a range on this thread, and resolves once it has the first batch. */
async function decodeRange(layout: Layout, range: Stretch, fd: number): Promise<Decoding> {
  const batches = decodeStretch(layout, range, fileInput(fd, range.start));
  let batch: Batch | undefined = (await batches.next()).value;
  const release = (): void => {
    if (batch) recycle(layout, range.values, batch);
    batch = undefined;
  };
  return {
    ready: true,
    next: async () => (batch ??= (await batches.next()).value),
    release,
    async cancel() {
      release();
      await batches.return(undefined);
    },
  };
}

function* rangesOf(whole: Stretch, size: number, step: number): Generator<Stretch> {
  const length = step === 0 ? Number.POSITIVE_INFINITY : Math.ceil((whole.batchBytes ?? BATCH_BYTES) / step) * step;
  for (let start = whole.start, last = false; !last; start += length) {
    last = start + length >= size;
    const guessed = step === 1 && start > whole.start;
    yield { ...whole, start: start - Number(guessed), stop: last ? whole.stop : start + length, guessed };
  }
}

async function* batchesOf(job: Decoding): AsyncGenerator<Batch> {
  for (let batch = await job.next(); batch; batch = await job.next()) {
    yield batch;
    job.release();
  }
}

/**
 * Shares the decoding of a file with workers, in ranges where its framing allows, and gives the batches in order.
 * A range is read from its first line end. If that proves not to be where the range before it ended,
 * as inside a quoted cell, the range is read again here, so the result is always the sequential one.
 */
export async function* decodeShared(
  layout: Layout,
  whole: Stretch,
  fd: number,
  size: number,
  workers: Workers,
): AsyncGenerator<Batch> {
  const ranges = rangesOf(whole, size, splitStep(layout, whole.dialect));
  const queue: { range: Stretch; job: Decoding }[] = [];
  const nextRange = (): Stretch | undefined =>
    queue.length < AHEAD * (workers.size + 1) ? ranges.next().value : undefined;
  const topUp = (): void => {
    while (queue.length === 0 || workers.unfinished < DEPTH * workers.size) {
      const range = nextRange();
      if (!range) return;
      queue.push({ range, job: workers.start(layout, fd, range) });
    }
  };
  /** Rather than wait for a worker, this thread decodes later ranges. */
  const helpUntil = async (job: Decoding): Promise<void> => {
    for (await setImmediate(); !job.ready; await setImmediate()) {
      topUp();
      const range = nextRange();
      if (!range) return;
      queue.push({ range, job: await decodeRange(layout, range, fd) });
    }
  };
  let position = whole.start;
  try {
    for (topUp(); queue[0]; topUp()) {
      const { range, job } = queue[0];
      await helpUntil(job);
      const first = (await job.next())!;
      let batches: AsyncIterable<Batch> | Batch[] = batchesOf(job);
      if (position >= range.stop) batches = [];
      else if (first.offset + first.start !== position)
        batches = decodeHere(layout, { ...range, start: position, guessed: false }, fileInput(fd, position));
      for await (const batch of batches) {
        const { final } = batch;
        position = batch.offset + batch.used;
        yield batch;
        if (final) return;
      }
      await queue.shift()!.job.cancel();
    }
  } finally {
    await Promise.all(queue.map(({ job }) => job.cancel()));
  }
}
