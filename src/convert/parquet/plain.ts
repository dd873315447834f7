// Parquet's PLAIN encoding. Each function gives the place after what it wrote.
import type { FieldType } from '../../contract/model.ts';

/** The width of a flag, which takes a bit, and of text, which takes its length in four bytes and then itself. */
export const FLAG = -1;
export const TEXT = 0;
const TWO_TO_32 = 2 ** 32;

/** The bytes of one value. */
export function widthOf({ kind, precision }: FieldType): number {
  if (kind === 'flag') return FLAG;
  if (kind === 'text') return TEXT;
  if (kind === 'date') return 4;
  if (kind === 'time' || kind === 'timestamp') return 8;
  return precision <= 9 ? 4 : precision <= 18 ? 8 : 16;
}

/** The place after the value that starts at `at`. */
export const endOf = (view: DataView, at: number, width: number): number =>
  at + (width === TEXT ? 4 + view.getInt32(at, true) : width);

export function putNumber(out: DataView, at: number, value: number, width: number): number {
  if (width === 4) {
    out.setInt32(at, value, true);
  } else if (width === 8) {
    out.setInt32(at, value, true);
    out.setInt32(at + 4, Math.floor(value / TWO_TO_32), true);
  } else {
    // Sixteen bytes are a byte array, which alone is big-endian.
    out.setInt32(at, value < 0 ? -1 : 0);
    out.setInt32(at + 4, value < 0 ? -1 : 0);
    out.setInt32(at + 8, Math.floor(value / TWO_TO_32));
    out.setInt32(at + 12, value);
  }
  return at + width;
}

/** A number past 2^53. */
export function putWide(out: DataView, at: number, value: bigint, width: number): number {
  if (width === 16) out.setBigInt64(at, value >> 64n);
  out.setBigInt64(at + width - 8, value, width === 8);
  return at + width;
}

export function copy(out: DataView, at: number, source: DataView, start: number, end: number): number {
  const shift = at - start;
  let from = start;
  for (; from + 4 <= end; from += 4) out.setInt32(from + shift, source.getInt32(from, true), true);
  for (; from < end; from++) out.setUint8(from + shift, source.getUint8(from));
  return end + shift;
}

export function putText(out: DataView, at: number, source: DataView, start: number, end: number): number {
  out.setInt32(at, end - start, true);
  return copy(out, at + 4, source, start, end);
}
