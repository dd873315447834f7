/** A line that no layout could read. */
export interface RawLine {
  readonly offset: number;
  readonly line: number;
  /** No more than `limit` and one byte. */
  readonly bytes: Buffer;
}

/** The lines of some bytes that start at `first`, from the line `wanted` on. */
export async function* rawLines(
  pieces: AsyncIterable<Uint8Array>,
  first: Omit<RawLine, 'bytes'>,
  { newline, wanted, limit }: Readonly<Record<'newline' | 'wanted' | 'limit', number>>,
): AsyncGenerator<RawLine> {
  let { offset, line } = first;
  let [held, length] = [Buffer.alloc(0), 0];
  for await (const piece of pieces) {
    const bytes = Buffer.from(piece.buffer, piece.byteOffset, piece.length);
    for (let from = 0; from < bytes.length; ) {
      const end = bytes.indexOf(newline, from);
      const to = end < 0 ? bytes.length : end;
      if (line >= wanted && held.length <= limit)
        held = Buffer.concat([held, bytes.subarray(from, Math.min(to, from + limit + 1 - held.length))]);
      length += to - from;
      if (end < 0) break;
      if (line >= wanted) yield { offset, line, bytes: held.at(-1) === 13 ? held.subarray(0, -1) : held };
      offset += length + 1;
      line++;
      [from, held, length] = [end + 1, Buffer.alloc(0), 0];
    }
  }
  if (length > 0 && line >= wanted) yield { offset, line, bytes: held };
}
