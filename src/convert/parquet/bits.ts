// Parquet's encodings of small numbers. Each function gives the place after what it wrote.

/** Each value in `bits` bits, the first in the lowest. The last eight are filled up with zeros. */
export function putPacked(out: DataView, start: number, values: Int32Array, count: number, bits: number): number {
  const end = start + ((count + 7) >> 3) * bits;
  let at = start;
  let word = 0;
  let used = 0;
  for (let index = 0; index < count; index++) {
    const value = values[index]!;
    word |= value << used;
    used += bits;
    if (used < 32) continue;
    out.setInt32(at, word, true);
    at += 4;
    used -= 32;
    word = value >> (bits - used);
  }
  return putRest(out, at, end, word);
}

function putRest(out: DataView, start: number, end: number, word: number): number {
  for (let at = start, rest = word; at < end; at++, rest >>= 8) out.setUint8(at, rest);
  return end;
}

function putVarint(out: DataView, start: number, value: number): number {
  let at = start;
  let rest = value;
  for (; rest >= 0x80; rest >>>= 7) out.setUint8(at++, rest | 0x80);
  out.setUint8(at, rest);
  return at + 1;
}

/** One run of a value that takes a byte at most. */
export function putRepeated(out: DataView, start: number, value: number, count: number): number {
  const at = putVarint(out, start, 2 * count);
  out.setUint8(at, value);
  return at + 1;
}

/** One packed run. Compression finds the repeats in it for less than a search for them would cost. */
export function putRun(out: DataView, start: number, values: Int32Array, count: number, bits: number): number {
  return putPacked(out, putVarint(out, start, 2 * Math.ceil(count / 8) + 1), values, count, bits);
}
