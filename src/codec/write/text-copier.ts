// The fast path that writes a text cell, with no string.
import { type Rows, VALUE } from '../batch.ts';
import { codePoints } from '../types/foreign-text.ts';
import type { Output } from './output.ts';

/** Shorter text goes a byte at a time, and is not worth the making of a table of pairs. */
const LONG_TEXT = 16;

/** Copies text into the output in the file's encoding, unless it has a character that needs the exact path. */
export class TextCopier {
  private readonly output: Output;
  /** What each byte of UTF-8 becomes, or 0 where it cannot be copied alone. */
  private readonly bytes: Uint8Array;
  private pairs?: Uint16Array;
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
    const { output, bytes } = this;
    const source = rows.states[cell] === VALUE ? output.cellBytes : output.cellHeap;
    const to = rows.spans[2 * cell + 1]!;
    let from = rows.spans[2 * cell]!;
    const length = to - from;
    const out = output.reserve(at + length);
    if (length > most) return this.copyNarrow(source, from, to, at, most);
    let o = at;
    if (length >= LONG_TEXT) {
      o += this.copyWords(source, from, to, at);
      from += o - at;
    }
    for (; from < to; from++) {
      const byte = bytes[source.getUint8(from)]!;
      if (byte === 0) return this.copyNarrow(source, to - length, to, at, most);
      out[o++] = byte;
    }
    return length;
  }

  /** Copies four bytes at a time while it can, and gives how many. */
  private copyWords(source: DataView, from: number, to: number, at: number): number {
    const { view } = this.output;
    const pairs = this.pairs ?? this.makePairs();
    let done = 0;
    for (; from + done + 4 <= to; done += 4) {
      const word = source.getInt32(from + done, true);
      const low = pairs[word & 65535]!;
      const high = pairs[word >>> 16]!;
      if (low === 0 || high === 0) break;
      view.setInt32(at + done, low | (high << 16), true);
    }
    return done;
  }

  private makePairs(): Uint16Array {
    const { bytes } = this;
    this.pairs = new Uint16Array(1 << 16);
    for (let pair = 0; pair < this.pairs.length; pair++)
      if (bytes[pair & 255] && bytes[pair >> 8]) this.pairs[pair] = bytes[pair & 255]! | (bytes[pair >> 8]! << 8);
    return this.pairs;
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
