import { setImmediate } from 'node:timers/promises';
import type { Batch } from '../codec/batch.ts';
import { hold, type OpenRelay, Room } from '../codec/step.ts';
import type { Layout } from '../contract/model.ts';
import { runStep } from './jobs.ts';
import type { Workers } from './workers.ts';

/** Results that may wait to be taken, for each thread. It keeps memory flat. */
const WAITING = 4;
/** Rooms serve one file after another, since shared memory that is dropped does not hasten a collection. */
const spare: Room[] = [];
const MOST_SPARE = 40;
const LARGEST_SPARE = 32 << 20;

/** Runs a step on each batch: on a worker if `workersFor` gives them and one has time, and otherwise here. */
export function relaysFor(layout: Layout, workersFor: (batch: Batch) => Workers | undefined): OpenRelay {
  return (step, givenPlan, take) => {
    type Result = Parameters<typeof take>[0];
    const plan = JSON.stringify(givenPlan);
    const waiting: Promise<void>[] = [];

    function start(batch: Batch, workers?: Workers): Promise<[Result, Room]> {
      const room = spare.pop() ?? new Room();
      const sent = workers?.step(layout, step.name, plan, batch, room.bytes.buffer);
      if (!sent) return Promise.resolve([runStep(step, layout, plan, batch, room), room]);
      hold(batch, sent);
      return sent.then(({ result, memory }) => [result as Result, new Room(memory)]);
    }

    return {
      async put(batch) {
        // Replies and finished writes are heard only between turns of the event loop.
        if (waiting.length > 0) await setImmediate();
        const workers = workersFor(batch);
        const taken = Promise.all([start(batch, workers), waiting.at(-1)]).then(async ([[result, room]]) => {
          await take(result, room);
          if (spare.length < MOST_SPARE && room.bytes.length <= LARGEST_SPARE) spare.push(room);
        });
        // A failure is thrown by a later `put`, or by `drain`.
        taken.catch(() => {});
        waiting.push(taken);
        while (waiting.length > WAITING * (1 + (workers?.size ?? 0))) await waiting.shift();
      },
      async drain() {
        await Promise.allSettled(waiting);
        await waiting.at(-1);
      },
    };
  };
}
