/** A table with 1 for each of these bytes. */
export function marksOf(bytes: Iterable<number>): Uint8Array {
  const marks = new Uint8Array(256);
  for (const byte of bytes) marks[byte] = 1;
  return marks;
}

/** Copies text, four bytes at a time, and says whether it had no marked byte. Most text needs no more than this. */
export function copyUnmarked(
  out: DataView,
  at: number,
  source: DataView,
  start: number,
  end: number,
  marks: Uint8Array,
): boolean {
  const shift = at - start;
  let marked = 0;
  let from = start;
  for (; from + 4 <= end; from += 4) {
    const word = source.getInt32(from, true);
    marked |= marks[word & 255]! | marks[(word >> 8) & 255]! | marks[(word >> 16) & 255]! | marks[word >>> 24]!;
    out.setInt32(from + shift, word, true);
  }
  for (; from < end; from++) {
    const byte = source.getUint8(from);
    marked |= marks[byte]!;
    out.setUint8(from + shift, byte);
  }
  return marked === 0;
}
