import type { Batch } from '../codec/batch.ts';
import { type Stretch, splitStep } from '../codec/decode.ts';
import { BATCH_BYTES } from '../codec/limits.ts';
import { decodeHere } from '../codec/read.ts';
import type { Layout } from '../contract/model.ts';
import { fileInput } from './jobs.ts';
import type { Job, Workers } from './workers.ts';

/** Ranges in hand for each worker, so that none waits while the main thread uses a batch. */
const DEPTH = 3;

function* rangesOf(whole: Stretch, size: number, step: number): Generator<Stretch> {
  const length = step === 0 ? Number.POSITIVE_INFINITY : Math.ceil((whole.batchBytes ?? BATCH_BYTES) / step) * step;
  for (let start = whole.start, last = false; !last; start += length) {
    last = start + length >= size;
    const guessed = step === 1 && start > whole.start;
    yield { ...whole, start: start - Number(guessed), stop: last ? whole.stop : start + length, guessed };
  }
}

async function* batchesOf(job: Job): AsyncGenerator<Batch> {
  for (let batch = await job.next(); batch; batch = await job.next()) {
    yield batch;
    job.release();
  }
}

/**
 * Has workers decode a file, in ranges where its framing allows, and gives the batches in order.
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
  const queue: { range: Stretch; job: Job }[] = [];
  const topUp = (): void => {
    while (queue.length < DEPTH * workers.size) {
      const { value: range } = ranges.next();
      if (!range) return;
      queue.push({ range, job: workers.start(layout, fd, range) });
    }
  };
  let position = whole.start;
  try {
    for (topUp(); queue[0]; topUp()) {
      const { range, job } = queue[0];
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
