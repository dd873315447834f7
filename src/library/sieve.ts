import { type Batch, ENTRY, INVALID, ROW, TYPE } from '../codec/batch.ts';
import type { Layout } from '../contract/model.ts';

/** Finds the records of a file that a program must not be given: those at fault, and whatever belongs to them. */
export class Sieve {
  /** How many it has marked. */
  count = 0;
  private readonly heads: ReadonlySet<number>;
  /** The ordinals of the parents that were marked. */
  private readonly fallen = new Set<number>();

  constructor({ structure }: Layout) {
    this.heads = new Set(structure.positions.filter(({ head }) => head).map(({ record }) => record));
  }

  /** 1 for each record of the batch that is left out. The batch must have all its findings. */
  marks(batch: Batch): Uint8Array {
    const marks = new Uint8Array(batch.count);
    for (const { severity, ordinal } of batch.findings) {
      if (severity !== 'error' || ordinal === undefined) continue;
      if (ordinal >= batch.firstOrdinal) marks[ordinal - batch.firstOrdinal] = 1;
      else this.fallen.add(ordinal);
    }
    for (let at = 0; at < batch.count; at++) {
      const type = batch.index[at * ENTRY + TYPE]!;
      if (type < 0 || !(marks[at] || this.fallen.has(batch.parents[at]!) || hasInvalidCell(batch, at))) continue;
      marks[at] = 1;
      this.count++;
      if (this.heads.has(type)) this.fallen.add(batch.firstOrdinal + at);
    }
    return marks;
  }
}

/** A value that is derived from another record's bad one has no finding of its own. */
function hasInvalidCell({ index, rows }: Batch, at: number): boolean {
  const { states, width } = rows[index[at * ENTRY + TYPE]!]!;
  const first = index[at * ENTRY + ROW]! * width;
  for (let cell = first; cell < first + width; cell++) if (states[cell] === INVALID) return true;
  return false;
}
