// What a process remembers of a folder between listings. Losing it costs only time. It is kept by the real clock.
import type { Entry, Transport } from '../../transport/transport.ts';
import { type Inbox, isSame } from './inbox.ts';

const SHORTEST_GAP = 5000;
const LONGEST_GAP = 600_000;

interface Turn {
  readonly next: number;
  readonly gap: number;
  readonly result: unknown;
}

export class Memory {
  static readonly #all = new WeakMap<Transport, Memory>();
  #sightings = new Map<string, { readonly entry: Entry; readonly since: number }>();
  readonly #turns = new Map<string, Turn>();

  /** Interfaces that share an endpoint share this, so one's wait for the files to settle serves the others. */
  static of({ transport }: Inbox): Memory {
    if (!Memory.#all.has(transport)) Memory.#all.set(transport, new Memory());
    return Memory.#all.get(transport)!;
  }

  sight(listing: ReadonlyMap<string, Entry>): void {
    const [earlier, since] = [this.#sightings, performance.now()];
    this.#sightings = new Map();
    for (const [name, entry] of listing) {
      const last = earlier.get(name);
      this.#sightings.set(name, isSame(last?.entry, entry) ? last! : { entry, since });
    }
  }

  /** Since when a file of the last listing has been as it is. */
  stillSince({ name }: Entry): number {
    return this.#sightings.get(name)!.since;
  }

  /** Does the work at ever longer intervals, and between them gives its last result. */
  async spaced<T>(key: string, work: () => Promise<T>): Promise<T> {
    const now = performance.now();
    const last = this.#turns.get(key);
    if (last && now < last.next) return last.result as T;
    const result = await work();
    const gap = last ? Math.min(2 * last.gap, LONGEST_GAP) : SHORTEST_GAP;
    // The longest unused come first, and are forgotten.
    this.#turns.delete(key);
    this.#turns.set(key, { next: now + gap, gap, result });
    for (const [old, { next }] of this.#turns) {
      if (next > now - LONGEST_GAP) break;
      this.#turns.delete(old);
    }
    return result;
  }
}

/** A service comes back in a moment, so it need not wait for a file, and must not fetch one on every pass. */
export const isService = ({ engine }: Inbox): boolean => engine.intent.kind === 'serve';

export const sparingly = <T>(inbox: Inbox, key: string, work: () => Promise<T>): Promise<T> =>
  isService(inbox) ? Memory.of(inbox).spaced(key, work) : work();
