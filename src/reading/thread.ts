import { createRequire } from 'node:module';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** The package's `imports` say where each program lies. A thread takes none of this process's options. */
export function startThread(program: 'decoder' | 'packer' | 'proofreader', options?: WorkerOptions): Worker {
  return new Worker(createRequire(import.meta.url).resolve(`#${program}`), { execArgv: [], ...options });
}
