import { setTimeout as sleep } from 'node:timers/promises';
import type { Reading } from '../../reading/reader.ts';

/** A load goes on for at least one batch in each such time, however many requests there are. */
const LONGEST_WAIT = 100;
/** A request that has taken this long is a report or the like, and no longer has anyone waiting on each step. */
const PROMPT = 1000;

/**
 * Lets people's requests go ahead of loads. A page is dozens of calls to the store, one after another, and each would
 * otherwise wait for a batch of the load that shares its thread.
 */
export class Precedence {
  readonly #prompt = new Set<Promise<unknown>>();

  first<T>(request: Promise<T>): Promise<T> {
    const done = Promise.race([request.catch(() => {}), sleep(PROMPT, undefined, { ref: false })]);
    this.#prompt.add(done);
    done.then(() => this.#prompt.delete(done));
    return request;
  }

  /** The same reading, which waits between its batches while there are such requests. */
  behind(reading: Reading): Reading {
    const prompt = this.#prompt;
    return {
      ...reading,
      async *[Symbol.asyncIterator]() {
        for await (const batch of reading) {
          if (prompt.size > 0) await Promise.race([Promise.all(prompt), sleep(LONGEST_WAIT)]);
          yield batch;
        }
      },
    };
  }
}
