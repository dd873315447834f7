// When a service next does each job. Times here are real ones, in milliseconds, whatever the clock was set to.
import { backoff } from '../finding/backoff.ts';

export interface Rhythm {
  readonly local: number;
  readonly remote: number;
}

/** How a job went. */
export interface Effort {
  readonly failed: boolean;
  readonly acted: boolean;
  /** Whether it called a server. */
  readonly remote: boolean;
  /** Whether it is one that finds new work. The others follow from what those do, and from the time. */
  readonly seeks: boolean;
  readonly took: number;
}

export interface Beat {
  readonly due: number;
  readonly failures: number;
}

/** By job. It is plain data, so that it can pass from one node to another. */
export type Pace = Readonly<Record<string, Beat>>;

const LONGEST_REST = 60_000;
const FOLLOWER_POLLS = 4;
/** An idle job rests this many times as long as it took, so that a large folder cannot keep a core busy. */
const IDLE_SHARE = 5;

export function nextBeat(last: Beat | undefined, effort: Effort, { local, remote }: Rhythm, now: number): Beat {
  if (effort.failed) {
    const failures = (last?.failures ?? 0) + 1;
    return { failures, due: now + backoff(failures, 2 * local, Math.max(local, LONGEST_REST)) };
  }
  if (effort.acted) return { failures: 0, due: now + local };
  const usual = effort.remote ? remote : effort.seeks ? local : FOLLOWER_POLLS * local;
  return { failures: 0, due: now + Math.max(usual, Math.min(IDLE_SHARE * effort.took, remote)) };
}

/** Once an earlier job of the same pass has acted, the later ones go at once, unless they are backing off. */
export const isDue = (beat: Beat | undefined, prompted: boolean, now: number): boolean =>
  beat === undefined || beat.due <= now || (prompted && beat.failures === 0);
