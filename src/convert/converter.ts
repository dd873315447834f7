import type { Batch } from '../codec/batch.ts';
import type { Table } from './table.ts';

/** Takes the bytes of one output, in order. Their memory is used again once it resolves. */
export type Sink = (bytes: Uint8Array) => Promise<void>;

/** Turns a file's batches into rows of some format. */
export interface Converter {
  append(batch: Batch): Promise<void>;
  finish(): Promise<void>;
}

export type OpenConverter = (table: Table, sink: Sink) => Converter | Promise<Converter>;

/** One buffer that grows to the largest batch's output and is then used for every batch. */
export class OutputBuffer {
  bytes = new Uint8Array(1 << 16);
  view = new DataView(this.bytes.buffer);

  /** Makes room for `more` bytes after the first `used`, which it keeps. */
  reserve(used: number, more: number): void {
    if (used + more <= this.bytes.length) return;
    const larger = new Uint8Array(2 * (used + more));
    larger.set(this.bytes.subarray(0, used));
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }
}
