// The fast path that writes a text cell, with no string.
import { type Rows, VALUE } from '../batch.ts';
import { codePoints } from '../types/foreign-text.ts';
import type { Output } from './output.ts';

/** Until this many bytes have been copied, a table of pairs is not worth making. */
const PAIRS_AFTER = 1 << 16;

/** Copies text into the output in the file's encoding, unless it has a character that needs the exact path. */
export class TextCopier {
  private readonly output: Output;
  /** What each byte of UTF-8 becomes, or 0 where it cannot be copied alone. */
  private readonly bytes: Uint8Array;
  private pairs?: Uint16Array;
  private copied = 0;
  /** For a single-byte encoding: the byte of each code point, or 0. */
  private readonly narrow?: Uint8Array;

  /** `stops` has the characters that need the exact path, besides controls. */
  constructor(output: Output, stops: string) {
    const { charset, fileCharset } = output;
    const stopped = [...stops].map((character) => Buffer.from(character)[0]);
    this.output = output;
    this.bytes = Uint8Array.from({ length: 256 }, (_, byte) => {
      if (byte < 32 || stopped.includes(byte)) return 0;
      if (byte < 127) return charset.encode(String.fromCharCode(byte))?.[0] ?? 0;
      return fileCharset.family === 'utf-8' ? byte : 0;
    });
    if (charset.family !== 'extended' && charset.family !== 'ebcdic') return;
    this.narrow = new Uint8Array(1 << 16);
    for (const [byte, point] of codePoints(charset).entries())
      if (point > 0 && !stops.includes(String.fromCharCode(point))) this.narrow[point] = byte;
  }

  /** Gives how many bytes it wrote at `at`, or -1 if they would be over `most`. After -1 some may have been written. */
  copy(rows: Rows, cell: number, at: number, most: number): number {
    const { output, pairs } = this;
    const source = rows.states[cell] === VALUE ? output.cellBytes : output.cellHeap;
    const from = rows.spans[2 * cell]!;
    const length = rows.spans[2 * cell + 1]! - from;
    output.reserve(at + length);
    if (length > most) return this.copyNarrow(source, from, from + length, at, most);
    if (pairs === undefined || length < 4) return this.copyBytes(source, from, length, at, most);
    const { view } = output;
    // The last four bytes may overlap those before them.
    for (let done = 0; done < length; done += 4) {
      const next = Math.min(done, length - 4);
      const word = source.getInt32(from + next, true);
      const low = pairs[word & 65535]!;
      const high = pairs[word >>> 16]!;
      if (low === 0 || high === 0) return this.copyNarrow(source, from, from + length, at, most);
      view.setInt32(at + next, low | (high << 16), true);
    }
    return length;
  }

  private copyBytes(source: DataView, from: number, length: number, at: number, most: number): number {
    const { bytes } = this;
    const out = this.output.bytes;
    if (!this.pairs) this.count(length);
    for (let done = 0; done < length; done++) {
      const byte = bytes[source.getUint8(from + done)]!;
      if (byte === 0) return this.copyNarrow(source, from, from + length, at, most);
      out[at + done] = byte;
    }
    return length;
  }

  private count(length: number): void {
    const { bytes } = this;
    this.copied += length;
    if (this.copied < PAIRS_AFTER) return;
    this.pairs = new Uint16Array(1 << 16);
    for (let pair = 0; pair < this.pairs.length; pair++)
      if (bytes[pair & 255] && bytes[pair >> 8]) this.pairs[pair] = bytes[pair & 255]! | (bytes[pair >> 8]! << 8);
  }

  /** A cell is valid UTF-8, and no single-byte encoding has a character of four bytes. */
  private copyNarrow(source: DataView, from: number, to: number, at: number, most: number): number {
    const { narrow } = this;
    const out = this.output.bytes;
    if (!narrow) return -1;
    let count = 0;
    for (let next = from; next < to; count++) {
      let point = source.getUint8(next++);
      if (point >= 0xf0) return -1;
      if (point >= 0xc0) point = ((point & 0x3f) << 6) | (source.getUint8(next++) & 0x3f);
      if (point >= 0x800) point = ((point & 0x3ff) << 6) | (source.getUint8(next++) & 0x3f);
      if (narrow[point] === 0 || count === most) return -1;
      out[at + count] = narrow[point]!;
    }
    return count;
  }
}
