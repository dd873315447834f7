// What passes between the main thread and a worker.
import { readSync } from 'node:fs';
import type { Batch } from '../codec/batch.ts';
import type { Stretch } from '../codec/decode.ts';
import type { Input } from '../codec/input.ts';
import { Pool } from '../codec/pool.ts';
import type { Room, Step, Work } from '../codec/step.ts';
import type { Layout } from '../contract/model.ts';

/** A service compiles its layouts again whenever a contract changes. */
const MAX_LAYOUTS = 32;

/** A worker and the main thread's record of it forget the oldest layout alike, since both see them in one order. */
export function keepLayout<T>(layouts: Map<number, T>, id: number, layout: T): void {
  if (layouts.set(id, layout).size > MAX_LAYOUTS) layouts.delete(layouts.keys().next().value!);
}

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
  /** Runs a step on a judged batch, with `memory` as its room. */
  | {
      readonly ask: 'step';
      readonly job: number;
      readonly layoutId: number;
      readonly layout?: Layout;
      readonly name: string;
      readonly plan: string;
      readonly batch: Batch;
      readonly memory: ArrayBufferLike;
    }
  /** The job's oldest batch may be filled again. */
  | { readonly ask: 'release'; readonly job: number }
  | { readonly ask: 'cancel'; readonly job: number };

export interface Stepped {
  readonly result: unknown;
  /** The room's, which may have grown. */
  readonly memory: ArrayBufferLike;
}

export interface Reply {
  readonly job: number;
  readonly batch?: Batch;
  readonly stepped?: Stepped;
  /** Whether the job is over, and has stopped reading the file. */
  readonly over: boolean;
  readonly error?: {
    readonly message: string;
    readonly stack?: string;
    readonly code?: string;
    readonly syscall?: string;
  };
}

const works = new Pool<Work<unknown>>(8);

export function runStep<Result>(
  step: Step<never, Result>,
  layout: Layout,
  plan: string,
  batch: Batch,
  room: Room,
): Result {
  const key = step.name + plan;
  const work = works.take(layout, key, () => step.prepare(layout, JSON.parse(plan) as never));
  const result = work(batch, room) as Result;
  works.give(layout, key, work);
  return result;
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
