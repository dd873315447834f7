// Hashes and compresses large files on other threads, beside the load that is reading them or the send that is writing them.
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import type { Worker } from 'node:worker_threads';
import { Failure, type FailureKind } from '../finding/failure.ts';
import { type Belt, convey, measured } from '../reading/belt.ts';
import type { Source } from '../reading/source.ts';
import { startThread } from '../reading/thread.ts';
import type { Content, Digest, DigestOptions } from './archive.ts';
import { stampOf, watched } from './digest.ts';
import { packToFile } from './pack.ts';

export interface Parcel {
  readonly name: string;
  /** A file's path, or a stream's belt. */
  readonly from: string | Belt;
  readonly path: string;
}

export type Packed =
  | { readonly content: Content }
  | {
      readonly error: {
        readonly message: string;
        readonly errno?: number;
        readonly code?: string;
        readonly kind?: FailureKind;
      };
    };

/** A smaller file is packed in less time than a thread takes to start. */
const LARGE_BYTES = 8 << 20;
/** Packing a smaller file fits in the pauses of the loads around it. A larger one would be left to finish alone. */
const URGENT_BYTES = 64 << 20;
/** A thread cannot take back its priority, so each kind has its own. */
const idle = { urgent: [] as Worker[], patient: [] as Worker[] };

export type Pace = keyof typeof idle;

async function packOnWorker(parcel: Parcel, pace: Pace, signal?: AbortSignal): Promise<Content> {
  signal?.throwIfAborted();
  const worker = idle[pace].pop() ?? startThread('packer', { workerData: pace });
  worker.ref();
  worker.postMessage(parcel, typeof parcel.from === 'string' ? [] : [parcel.from.port]);
  const stop = (): void => worker.postMessage(null);
  signal?.addEventListener('abort', stop);
  const [packed] = (await once(worker, 'message').finally(() => signal?.removeEventListener('abort', stop))) as [
    Packed,
  ];
  worker.unref();
  idle[pace].push(worker);
  if ('content' in packed) return packed.content;
  signal?.throwIfAborted();
  const { kind, message, ...system } = packed.error;
  throw kind ? new Failure(kind, message) : Object.assign(new Error(message), system);
}

export async function packAside(source: Source, path: string, options?: DigestOptions): Promise<Digest> {
  const { name } = source;
  if (!('path' in source)) {
    const { large, whole } = await measured(source.open(), LARGE_BYTES);
    const content = large
      ? await convey(whole, (from) => packOnWorker({ name, from, path }, 'urgent', options?.signal))
      : await packToFile({ name, open: () => whole }, path, options);
    return watched(source, null, content);
  }
  const stats = await stat(source.path).catch(() => null);
  if (!stats?.isFile() || stats.size < LARGE_BYTES) return packToFile(source, path, options);
  const before = await stampOf(source.path);
  const pace = stats.size < URGENT_BYTES ? 'patient' : 'urgent';
  return watched(source, before, await packOnWorker({ name, from: source.path, path }, pace, options?.signal));
}
