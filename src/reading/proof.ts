// Reads a large file back on another thread, while this one goes on writing it.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { type ReadBack, readBackHere } from '../codec/write/read-back.ts';
import type { Layout } from '../contract/model.ts';
import { callsFunctions } from '../contract/uses.ts';
import type { Finding } from '../finding/finding.ts';
import { type Belt, convey, measured } from './belt.ts';
import { startThread } from './thread.ts';

export interface ProofJob {
  readonly layout: Layout;
  readonly name: string;
  readonly belt: Belt;
}

/** A smaller file is read here in about the time that a thread takes to start. */
const LARGE_BYTES = 4 << 20;

async function readOnWorker(job: ProofJob): Promise<readonly Finding[]> {
  const worker = startThread('proofreader', { workerData: job, transferList: [job.belt.port] });
  const [findings] = await once(worker, 'message').finally(() => worker.terminate());
  return findings;
}

export const readBackAside: ReadBack = async (layout, name, pieces) => {
  const { large, whole } = await measured(pieces, LARGE_BYTES);
  if (!large || availableParallelism() === 1 || callsFunctions(layout)) return readBackHere(layout, name, whole);
  return convey(whole, (belt) => readOnWorker({ layout, name, belt }));
};
