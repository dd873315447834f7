// What passes between the main thread and a worker.
import { readSync } from 'node:fs';
import type { Batch } from '../codec/batch.ts';
import type { Stretch } from '../codec/decode.ts';
import type { Input } from '../codec/input.ts';
import type { Layout } from '../contract/model.ts';

export type Request =
  /** `layout` comes with the first job that uses it. The file is open on the main thread, which threads share. */
  | {
      readonly ask: 'decode';
      readonly job: number;
      readonly layoutId: number;
      readonly layout?: Layout;
      readonly fd: number;
      readonly stretch: Stretch;
    }
  /** The job's oldest batch may be filled again. */
  | { readonly ask: 'release'; readonly job: number }
  | { readonly ask: 'cancel'; readonly job: number };

export interface Reply {
  readonly job: number;
  readonly batch?: Batch;
  /** Whether the job is over, and has stopped reading the file. */
  readonly over: boolean;
  readonly error?: {
    readonly message: string;
    readonly stack?: string;
    readonly code?: string;
    readonly syscall?: string;
  };
}

/** Reads an open file from a position on. The read is a copy from the page cache, and best done by the thread that will use it. */
export function fileInput(fd: number, start: number): Input {
  let position = start;
  return (into, from, to) => {
    const count = readSync(fd, into, from, to - from, position);
    position += count;
    return count;
  };
}
