import { isAscii, isUtf8 } from 'node:buffer';
import { HEAP, VALUE } from './batch.ts';
import { charactersIn } from './columns.ts';
import { keepSpan, reserveHeap } from './memory.ts';
import type { Sink } from './sink.ts';
import { mayBeDamage } from './types/damage.ts';

/** How U+FFFD, U+FFFE and U+FFFF start. Each means something to one reader or another. */
const SPECIALS = Buffer.of(0xef, 0xbf);

/** Whether valid UTF-8 has no more than `size` characters. */
export function fits(b: Buffer, from: number, to: number, size: number): boolean {
  return to - from <= size || (to - from <= 4 * size && charactersIn(b, from, to) <= size);
}

/**
 * Keeps free text with no look at its characters, for framings whose text may hold controls.
 * Node checks the encoding of a whole batch some fifty times as fast as a loop checks that of each value.
 */
export class ValidText {
  /** Whether the batch's bytes are all UTF-8 that any text may hold. Nothing is kept here unless they are. */
  holds = false;
  private readonly sink: Sink;
  private readonly loose: boolean;
  /** By field: the characters that fit it, which are none if it is not free text. */
  private readonly room: readonly number[];
  private joinedFrom = 0;

  constructor(sink: Sink, loose: boolean) {
    this.sink = sink;
    this.loose = loose;
    this.room = sink.fields.entries.map(({ id, field }) => (sink.text.free[id] ? (field.type.size ?? 2 ** 30 - 1) : 0));
  }

  /** Looks at the data up to `end`. Unless that is `final`, it may stop inside a character, in a value that is read again. */
  survey(end: number, final: boolean): void {
    const { bytes, start } = this.sink.batch;
    let to = end;
    while (!final && to > start && bytes[to - 1]! > 127) to--;
    const data = bytes.subarray(start, to);
    const isValid = isAscii(data) || (this.sink.charset.family === 'utf-8' && isUtf8(data) && !data.includes(SPECIALS));
    this.holds = isValid && !data.includes(0);
  }

  /** Gives false if the exact path must take it. */
  keep(id: number, row: number, from: number, to: number, state = VALUE): boolean {
    const { sink } = this;
    const { batch } = sink;
    const source = state === VALUE ? batch.bytes : batch.heap;
    if (!this.holds || from === to || !fits(source, from, to, this.room[id]!)) return false;
    if (this.loose && mayBeDamage(source, from, to)) return false;
    const { field, record } = sink.fields.entries[id]!;
    keepSpan(batch.rows[record.index]!, row, field.cell, state, from, to);
    return true;
  }

  /** Starts a value that is joined from pieces, in up to this many bytes. */
  begin(most: number): void {
    reserveHeap(this.sink.batch, most);
    this.joinedFrom = this.sink.batch.heapLength;
  }

  add(from: number, to: number): void {
    const { batch } = this.sink;
    const { bytes, heap } = batch;
    let end = batch.heapLength;
    for (let at = from; at < to; at++) heap[end++] = bytes[at]!;
    batch.heapLength = end;
  }

  addByte(byte: number): void {
    const { batch } = this.sink;
    batch.heap[batch.heapLength++] = byte;
  }

  keepJoined(id: number, row: number): boolean {
    return this.keep(id, row, this.joinedFrom, this.sink.batch.heapLength, HEAP);
  }
}
