// Counting characters, for columns and sizes.
import { isAscii } from 'node:buffer';
import type { Batch } from './batch.ts';
import { continuationsIn } from './types/foreign-text.ts';

/** In bytes that are taken to be valid UTF-8. */
export function charactersIn(b: Buffer, from: number, to: number): number {
  let continuations = 0;
  let at = from;
  for (; at + 4 <= to; at += 4)
    continuations += continuationsIn(b[at]! | (b[at + 1]! << 8) | (b[at + 2]! << 16) | (b[at + 3]! << 24));
  for (; at < to; at++) continuations += continuationsIn(b[at]!);
  return to - from - continuations;
}

/** Characters between the start of a line and a place in it, for UTF-8. */
export function columnAt({ bytes, start, firstColumn }: Batch, at: number, newline = 10): number {
  const lineStart = start + bytes.subarray(start, at).lastIndexOf(newline) + 1;
  // A document may be one long line.
  const width = isAscii(bytes.subarray(lineStart, at)) ? at - lineStart : charactersIn(bytes, lineStart, at);
  return (lineStart > start ? 0 : firstColumn) + width;
}
