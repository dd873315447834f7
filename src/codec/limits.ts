import type { Layout } from '../contract/model.ts';
import { exactSize } from '../contract/scalars.ts';
import { raise } from '../finding/limit.ts';

/** The bytes at which a batch is cut. It passes that only for a record, or for a group that must be held whole. */
export const BATCH_BYTES = 1 << 20;
/** The start of a file that shows its dialect. */
export const SAMPLE_BYTES = 256 << 10;

export function tooLong(what: string, { limits }: Pick<Layout, 'limits'>): string {
  return `${what} is longer than ${exactSize(limits.recordBytes)}; ${raise('max_record_size')}`;
}
