import { backoff } from '../finding/backoff.ts';
import { Refusal } from './errors.ts';

const MAX_WAIT_SECONDS = 900;
const FORGOTTEN_MILLISECONDS = 3_600_000;
const MAX_KEYS = 50_000;

/** Past a few wrong guesses under one key, each further one must wait twice as long as the last. */
export class Throttle {
  readonly #free: number;
  /** In the order of their latest tries. */
  readonly #tries = new Map<string, { count: number; at: number }>();

  constructor(free: number) {
    this.#free = free;
  }

  /** A try counts as wrong until it is forgiven, so that many at once get no further than many in turn. */
  admit(key: string, now: number): void {
    for (const [old, { at }] of this.#tries) {
      if (now - at < FORGOTTEN_MILLISECONDS && this.#tries.size < MAX_KEYS) break;
      this.#tries.delete(old);
    }
    const { count, at } = this.#tries.get(key) ?? { count: 0, at: now };
    const wait = count < this.#free ? 0 : backoff(count - this.#free + 1, 5, MAX_WAIT_SECONDS);
    const left = Math.ceil(wait - (now - at) / 1000);
    if (wait > 0 && left > 0)
      throw new Refusal(429, `too many wrong tries; wait ${left} seconds`, { 'Retry-After': String(left) });
    this.#tries.delete(key);
    this.#tries.set(key, { count: count + 1, at: now });
  }

  /** Takes back the latest try. */
  forgive(key: string): void {
    const tries = this.#tries.get(key);
    if (tries && --tries.count === 0) this.#tries.delete(key);
  }

  forget(key: string): void {
    this.#tries.delete(key);
  }
}
