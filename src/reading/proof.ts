// Reads a large file back on another thread, while this one goes on writing it.
import { on } from 'node:events';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { type ReadBack, readBackHere } from '../codec/write/read-back.ts';
import type { Layout } from '../contract/model.ts';
import { callsFunctions } from '../contract/uses.ts';
import type { Finding } from '../finding/finding.ts';

export interface ProofJob {
  readonly layout: Layout;
  readonly name: string;
  readonly memory: SharedArrayBuffer;
}

/** A span of the job's memory that holds the next bytes, or null at the end. */
export type ProofRequest = { readonly start: number; readonly length: number } | null;
/** Null once the oldest span may be filled again. The findings come last. */
export type ProofReply = readonly Finding[] | null;

/** A smaller file is read here in about the time that a thread takes to start. */
const LARGE_BYTES = 4 << 20;
const SPAN_BYTES = 512 << 10;
/** Enough for the writer to go on while the thread starts. */
const SPANS = 48;

async function* joined(first: Buffer[], rest?: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  yield* first.splice(0);
  if (rest) yield* rest;
}

async function readOnWorker(layout: Layout, name: string, pieces: AsyncIterable<Buffer>): Promise<readonly Finding[]> {
  const workerData: ProofJob = { layout, name, memory: new SharedArrayBuffer(SPANS * SPAN_BYTES) };
  const memory = Buffer.from(workerData.memory);
  const worker = new Worker(createRequire(import.meta.url).resolve('#proofreader'), { workerData, execArgv: [] });
  const replies = on(worker, 'message');
  const reply = async (): Promise<ProofReply> => (await replies.next()).value[0];
  const post = (request: ProofRequest): void => worker.postMessage(request);
  try {
    let sent = 0;
    for await (const piece of pieces) {
      for (let from = 0; from < piece.length; from += SPAN_BYTES, sent++) {
        const early = sent >= SPANS && (await reply());
        if (early) return early;
        const [start, length] = [(sent % SPANS) * SPAN_BYTES, Math.min(piece.length - from, SPAN_BYTES)];
        memory.fill(piece.subarray(from, from + length), start, start + length);
        post({ start, length });
      }
    }
    post(null);
    for (;;) {
      const findings = await reply();
      if (findings) return findings;
    }
  } finally {
    await worker.terminate();
  }
}

export const readBackAside: ReadBack = async (layout, name, pieces) => {
  const first: Buffer[] = [];
  const iterator = pieces[Symbol.asyncIterator]();
  for (let size = 0; size < LARGE_BYTES; ) {
    const { done, value } = await iterator.next();
    if (done) return readBackHere(layout, name, joined(first));
    first.push(Buffer.from(value));
    size += value.length;
  }
  const read = availableParallelism() === 1 || callsFunctions(layout) ? readBackHere : readOnWorker;
  return read(layout, name, joined(first, { [Symbol.asyncIterator]: () => iterator }));
};
