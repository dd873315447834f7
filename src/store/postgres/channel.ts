import type { Writable } from 'node:stream';
import type pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import type { Batch } from '../../codec/batch.ts';
import type { Channel } from '../bulk.ts';
import type { CopyPlan } from './copy-plan.ts';
import { classify } from './errors.ts';
import { TupleWriter } from './tuples.ts';

/** The signature, then no flags and no extension. */
const HEADER = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const TRAILER = Buffer.from([0xff, 0xff]);
/** More than a socket's high-water mark, so that a write of a full parcel calls back only once its bytes have left. */
const PARCEL_BYTES = 512 << 10;
/** A local socket holds about 200 kB, and the server must not run through that while this thread encodes. */
const TURN_BYTES = 128 << 10;
const BUFFER_BYTES = PARCEL_BYTES + (32 << 10);

interface Parcel {
  readonly buffer: Buffer;
  readonly length: number;
}

/** Carries rows into PostgreSQL by binary COPY. */
export class CopyChannel implements Channel {
  waiting = 0;
  readonly record: number;
  private readonly client: pg.PoolClient;
  private readonly plan: CopyPlan;
  private readonly writer: TupleWriter;
  private readonly ready: Parcel[] = [];
  private readonly spare: Buffer[] = [];
  private rowsSent = 0;

  constructor(client: pg.PoolClient, record: number, plan: CopyPlan) {
    this.client = client;
    this.record = record;
    this.plan = plan;
    this.writer = new TupleWriter(plan.columns);
  }

  encode(batch: Batch, from: number): number {
    const { writer } = this;
    const rows = batch.rows[this.record]!;
    if (from === 0) writer.pointAt(batch, rows);
    if (writer.length === 0) writer.writeTo(this.spare.pop() ?? Buffer.allocUnsafeSlow(BUFFER_BYTES));
    const next = writer.write(batch, from, rows.count, Math.min(writer.length + TURN_BYTES, PARCEL_BYTES));
    if (writer.length >= PARCEL_BYTES) this.seal();
    return next;
  }

  seal(): void {
    const { buffer, length } = this.writer;
    if (length === 0) return;
    this.ready.push({ buffer, length });
    this.waiting += length;
    this.writer.length = 0;
  }

  discard(): void {
    for (const parcel of this.ready.splice(0)) this.waiting -= parcel.length;
  }

  async send(onSent: () => void): Promise<void> {
    try {
      const copy = this.client.query(copyFrom(this.plan.copy));
      const write = writerFor(copy);
      await write(HEADER);
      for (let parcel = this.ready.shift(); parcel; parcel = this.ready.shift()) {
        await write(parcel.buffer.subarray(0, parcel.length));
        this.waiting -= parcel.length;
        if (parcel.buffer.length === BUFFER_BYTES) this.spare.push(parcel.buffer);
        onSent();
      }
      await write(TRAILER, true);
      this.rowsSent += copy.rowCount;
      if (this.plan.forward) await this.client.query(this.plan.forward);
    } catch (error) {
      throw classify(error, this.rowsSent);
    }
  }
}

/** After an error from the server, the stream calls no write back and must not be written to again. */
function writerFor(copy: Writable): (bytes: Buffer, last?: boolean) => Promise<unknown> {
  let failure: Error | undefined;
  let interrupt: (error: Error) => void = () => {};
  copy.on('error', (error) => {
    failure ??= error;
    interrupt(failure);
  });
  return (bytes, last = false) =>
    new Promise((resolve, reject) => {
      interrupt = reject;
      if (failure) reject(failure);
      else if (last) copy.end(bytes).once('finish', resolve);
      else copy.write(bytes, resolve);
    });
}
