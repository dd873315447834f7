import type { TracedRow } from '../../operations/results/search.ts';

/** A stored value, as it is. Null differs from empty text, so it is shown. */
export function Value({ of }: { of: TracedRow['row'][string] | undefined }) {
  if (of === null || of === undefined) return <span className="soft">–</span>;
  return typeof of === 'boolean' ? (of ? 'Yes' : 'No') : String(of);
}
