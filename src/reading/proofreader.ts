import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { readBackHere } from '../codec/write/read-back.ts';
import type { ProofJob, ProofReply, ProofRequest } from './proof.ts';

const { layout, name, memory } = workerData as ProofJob;
const reply = (message: ProofReply): void => parentPort!.postMessage(message);

async function* pieces(): AsyncGenerator<Buffer> {
  for await (const [request] of on(parentPort!, 'message') as AsyncIterable<[ProofRequest]>) {
    if (!request) return;
    yield Buffer.from(memory, request.start, request.length);
    reply(null);
  }
}

readBackHere(layout, name, pieces()).then(reply);
