// Hashes and compresses large files on other threads, beside the load that is reading them.
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { Failure, type FailureKind } from '../finding/failure.ts';
import type { Source } from '../reading/source.ts';
import type { Content, Digest, DigestOptions } from './archive.ts';
import { stampOf, watched } from './digest.ts';
import { packToFile } from './pack.ts';

export interface Parcel {
  readonly source: Source;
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
const idle: Worker[] = [];

async function packOnWorker(parcel: Parcel, signal?: AbortSignal): Promise<Content> {
  signal?.throwIfAborted();
  const worker = idle.pop() ?? new Worker(createRequire(import.meta.url).resolve('#packer'), { execArgv: [] });
  worker.ref();
  worker.postMessage(parcel);
  const stop = (): void => worker.postMessage(null);
  signal?.addEventListener('abort', stop);
  const [packed] = (await once(worker, 'message').finally(() => signal?.removeEventListener('abort', stop))) as [
    Packed,
  ];
  worker.unref();
  idle.push(worker);
  if ('content' in packed) return packed.content;
  signal?.throwIfAborted();
  const { kind, message, ...system } = packed.error;
  throw kind ? new Failure(kind, message) : Object.assign(new Error(message), system);
}

export async function packAside(source: Source, path: string, options?: DigestOptions): Promise<Digest> {
  const stats = 'path' in source ? await stat(source.path).catch(() => null) : null;
  if (!('path' in source) || !stats?.isFile() || stats.size < LARGE_BYTES) return packToFile(source, path, options);
  const before = await stampOf(source.path);
  return watched(
    source,
    before,
    await packOnWorker({ source: { name: source.name, path: source.path }, path }, options?.signal),
  );
}
