// The lines that no layout could read: all of a file that cannot be opened, or what follows a fault that stops reading.
import { byteOf } from '../../codec/dialect.ts';
import { MASK, printable } from '../../codec/judge/wording.ts';
import { charsetNamed } from '../../contract/charset.ts';
import { MAX_SHOWN_BYTES, markOf } from './draw.ts';
import type { Passage } from './passages.ts';

export interface Unread {
  readonly offset: number;
  readonly line: number;
  readonly encoding: string;
  /** Nothing says where a sensitive value lies in such lines, so all of each is hidden. */
  readonly masked: boolean;
}

/** `bytes` may be only the first of them. */
export function rawPassage({ offset, line, encoding, masked }: Unread, bytes: Buffer, length = bytes.length): Passage {
  const draw: Passage['draw'] = (kept) => {
    const decode = charsetNamed(encoding)!.decoder();
    const text = masked ? MASK : printable((decode(bytes) + decode()).replace(/\r$/, ''));
    const marks = kept.filter((finding) => finding.line === line).map((finding) => markOf(finding, [], text));
    return { text, cut: bytes.length < length, fields: [], marks };
  };
  return {
    from: offset,
    to: offset + length,
    line,
    lastLine: line,
    ordinal: Number.POSITIVE_INFINITY,
    record: null,
    draw,
  };
}

/** Lines before `wanted` are only counted. */
export async function* rawPassages(
  pieces: AsyncIterable<Uint8Array>,
  first: Unread,
  wanted: number,
): AsyncGenerator<Passage> {
  const newline = byteOf(charsetNamed(first.encoding)!, '\n');
  const none = Buffer.alloc(0);
  let { offset, line } = first;
  let [held, length] = [none, 0];
  for await (const piece of pieces) {
    const bytes = Buffer.from(piece.buffer, piece.byteOffset, piece.length);
    for (let from = 0; from < bytes.length; ) {
      const end = bytes.indexOf(newline, from);
      const to = end < 0 ? bytes.length : end;
      if (line >= wanted)
        held = Buffer.concat([held, bytes.subarray(from, to)], Math.min(length + to - from, MAX_SHOWN_BYTES));
      length += to - from;
      if (end < 0) break;
      if (line >= wanted) yield rawPassage({ ...first, offset, line }, held, length);
      offset += length + 1;
      line++;
      from = end + 1;
      held = none;
      length = 0;
    }
  }
  if (length > 0) yield rawPassage({ ...first, offset, line }, held, length);
}
