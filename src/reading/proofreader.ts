import { parentPort, workerData } from 'node:worker_threads';
import { readBackHere } from '../codec/write/read-back.ts';
import { conveyed } from './belt.ts';
import type { ProofJob } from './proof.ts';

const { layout, name, belt } = workerData as ProofJob;

readBackHere(layout, name, conveyed(belt)).then((findings) => parentPort!.postMessage(findings));
