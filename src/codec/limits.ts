import type { Layout } from '../contract/model.ts';

/** The bytes at which a batch is cut. */
export const BATCH_BYTES = 1 << 20;
/** A batch passes that only for a group that must be held whole, and never passes this. */
export const MAX_HELD_BYTES = 64 << 20;
/** The start of a file that shows its dialect. */
export const SAMPLE_BYTES = 256 << 10;
export const MAX_XML_DEPTH = 256;
export const MAX_XML_NAMES = 50_000;

export function tooLong(what: string, { maxRecordBytes }: Layout): string {
  return `${what} is longer than ${maxRecordBytes.toLocaleString('en')} bytes; if that is right, raise \`max_record_size\``;
}
