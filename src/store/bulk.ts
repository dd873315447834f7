import { setImmediate } from 'node:timers/promises';
import type { Batch } from '../codec/batch.ts';
import type { Bulk } from './store.ts';

/** Carries one target's rows: they are encoded into parcels, which wait until the connection is free. */
export interface Channel {
  /** The bytes of the parcels that are full and not yet sent. */
  readonly waiting: number;
  readonly record: number;
  /** Copies some of the target's rows out of a batch, in about a millisecond, and gives the row after them. */
  encode(batch: Batch, from: number): number;
  /** Makes the last parcel ready, full or not. */
  seal(): void;
  discard(): void;
  /** Sends parcels in one statement until none is waiting, and calls `onSent` after each. */
  send(onSent: () => void): Promise<void>;
}

/** A statement starts once this much is waiting for it, so that its own cost is spread over many rows. */
const START_BYTES = 4 << 20;
/** Room to go on encoding while DuckDB compresses its row groups. */
const LIMIT_BYTES = 16 << 20;

/**
 * Encodes on this thread while the store works on what came before. A connection runs one statement at a time, so
 * the other targets' parcels wait. Once too many do, `append` waits as well, the running statement runs out of
 * parcels and ends, and the next begins. That keeps memory flat however the record types are interleaved.
 */
export class BulkAppend implements Bulk {
  finished = false;
  private readonly channels: readonly Channel[];
  private readonly turn: (use: () => Promise<void>) => Promise<void>;
  private readonly counts: number[];
  private readonly sending = new Map<Channel, Promise<void>>();
  private failure: { readonly error: unknown } | null = null;
  private wake: () => void = () => {};

  constructor(channels: readonly Channel[], turn: (use: () => Promise<void>) => Promise<void>) {
    this.channels = channels;
    this.turn = turn;
    this.counts = channels.map(() => 0);
  }

  async append(batch: Batch): Promise<void> {
    this.assertOpen();
    try {
      for (const [place, channel] of this.channels.entries()) this.counts[place]! += await this.encode(channel, batch);
    } catch (error) {
      this.failure ??= { error };
      throw error;
    }
    this.startSending(START_BYTES);
    while (this.waiting() > LIMIT_BYTES) {
      this.startSending(1);
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      this.assertOpen();
    }
  }

  async finish(): Promise<number[]> {
    this.assertOpen();
    for (const channel of this.channels) channel.seal();
    while (this.waiting() > 0 || this.sending.size > 0) {
      this.startSending(1);
      await Promise.all(this.sending.values());
      this.assertOpen();
    }
    this.finished = true;
    return this.counts;
  }

  abandon(): void {
    this.failure ??= { error: new Error('The bulk append was abandoned') };
    for (const channel of this.channels) channel.discard();
    this.wake();
  }

  private async encode(channel: Channel, batch: Batch): Promise<number> {
    const count = batch.rows[channel.record]?.count ?? 0;
    for (let from = 0; from < count; ) {
      // The store is handed its parcels only between turns of the event loop.
      if (this.sending.size > 0) await setImmediate();
      this.assertOpen();
      from = channel.encode(batch, from);
    }
    return count;
  }

  private waiting(): number {
    return this.channels.reduce((bytes, channel) => bytes + channel.waiting, 0);
  }

  private startSending(atLeast: number): void {
    for (const channel of this.channels) {
      if (channel.waiting < atLeast || this.sending.has(channel)) continue;
      const sent = this.turn(() => channel.send(() => this.wake()))
        .catch((error: unknown) => {
          this.failure ??= { error };
        })
        .then(() => {
          this.sending.delete(channel);
          this.wake();
        });
      this.sending.set(channel, sent);
    }
  }

  private assertOpen(): void {
    if (this.failure) throw this.failure.error;
    if (this.finished) throw new Error('The bulk append has finished');
  }
}
