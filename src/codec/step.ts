// Work on judged batches that any thread can do, such as encoding them for a file or a store.
import type { Layout } from '../contract/model.ts';
import type { Batch } from './batch.ts';
import { sharedBytes } from './memory.ts';

/** Memory for output, shared unless other is given. It grows to the largest, and is then used again. */
export class Room {
  bytes: Buffer;
  view: DataView;

  constructor(memory: ArrayBufferLike = new SharedArrayBuffer(1 << 12)) {
    this.bytes = Buffer.from(memory);
    this.view = new DataView(memory);
  }

  /** Makes room for `more` bytes after the first `used`, which it keeps. */
  reserve(used: number, more: number): void {
    if (used + more <= this.bytes.length) return;
    const larger = (this.bytes.buffer instanceof ArrayBuffer ? Buffer.alloc : sharedBytes)(2 * (used + more));
    this.bytes.copy(larger, 0, 0, used);
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }
}

/** It may read anything of the batch but its findings. Bulk goes in `room`, since the result is copied between threads. */
export type Work<Result> = (batch: Batch, room: Room) => Result;

export interface Step<Plan, Result> {
  /** Its key in `reading/steps.ts`, by which a worker finds it. */
  readonly name: string;
  /** `plan` travels as JSON. The work is kept for later files, and sees only some batches of each. */
  prepare(layout: Layout, plan: Plan): Work<Result>;
}

export interface Relay {
  /** Call it with the batch in hand. It waits only while too many results are not yet taken. */
  put(batch: Batch): Promise<void>;
  /** Resolves once every result has been taken. */
  drain(): Promise<void>;
}

/** `take` gets the results one at a time, in the order of `put`. Their room is used again once it resolves. */
export type OpenRelay = <Plan, Result>(
  step: Step<Plan, Result>,
  plan: Plan,
  take: (result: Result, room: Room) => void | Promise<void>,
) => Relay;

const holds = new WeakMap<Batch, Promise<unknown>>();

/** Keeps a batch's memory from being filled again until `work` has settled. */
export function hold(batch: Batch, work: Promise<unknown>): void {
  const all = Promise.allSettled([holds.get(batch), work]).then(() => {
    if (holds.get(batch) === all) holds.delete(batch);
  });
  holds.set(batch, all);
}

/** Undefined if nothing holds the batch. */
export const holdOn = (batch: Batch): Promise<unknown> | undefined => holds.get(batch);
