import { constants, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { Failure } from '../finding/failure.ts';
import { conveyed } from '../reading/belt.ts';
import { packToFile } from './pack.ts';
import type { Pace, Packed, Parcel } from './packers.ts';

// Loading is one chain of steps, and packing can use whatever time that leaves. Only Linux gives a thread its own priority.
if (process.platform === 'linux' && (workerData as Pace) === 'patient') setPriority(constants.priority.PRIORITY_LOW);

const reply = (packed: Packed): void => parentPort!.postMessage(packed);

let stop = new AbortController();

// Null gives up the parcel in hand.
parentPort!.on('message', (parcel: Parcel | null) => {
  if (!parcel) return stop.abort();
  stop = new AbortController();
  const { name, from, path } = parcel;
  const source = typeof from === 'string' ? { name, path: from } : { name, open: () => conveyed(from) };
  packToFile(source, path, stop).then(
    ({ hash, size }) => reply({ content: { hash, size } }),
    (error) =>
      reply({
        error: {
          message: error.message,
          errno: error.errno,
          code: error.code,
          kind: error instanceof Failure ? error.kind : undefined,
        },
      }),
  );
});
