import { enclosing } from '../contract/groups.ts';
import type { Layout } from '../contract/model.ts';
import { steeringExpressions, targetsOf } from '../contract/uses.ts';
import type { Batch } from './batch.ts';
import type { Report } from './report.ts';

/** A framing, compiled for one layout and dialect. It finds records and fills their cells; the judge does the rest. */
export interface Decoder {
  /** Forgets the last file, and takes the fields of the next one's name. */
  reset(file: Report['file']): void;
  /**
   * Goes on from `batch.used` through the data, which ends at `end`, and which is the file's last if `final`.
   * Gives true once the batch is whole: at the first place from `stop` on where it may be cut, or at the file's end.
   * Gives false if it needs more data first.
   */
  decode(batch: Batch, end: number, stop: number, final: boolean): boolean;
}

/** A batch also ends at this many records, since a repeat can make many from few bytes. */
export const MAX_BATCH_RECORDS = 1 << 19;

/** Whether a batch may end just before a record at this position. */
export function mayCutAt({ structure }: Layout, position: number): boolean {
  const { group, head } = structure.positions[position]!;
  return !enclosing(structure, group).some(
    (around) => structure.groups[around]!.held && !(head && around === group && group > 0),
  );
}

/** The same by record type, for framings that do not know positions. Entries of no type count as the last. */
export function cutsByType(layout: Layout): boolean[] {
  const { positions, groups } = layout.structure;
  const types = layout.records.map(
    ({ index, repeatOf }) =>
      repeatOf === undefined && positions.every(({ record }, p) => record !== index || mayCutAt(layout, p)),
  );
  return [...types, !groups.some((group) => group.held)];
}

const lookingBack = new WeakMap<Layout['records'], boolean>();

/** Whether reading a record depends on the records before it, or on the file's name. */
export function looksBack({ records }: Layout): boolean {
  const top = (type: number): number => (records[type]!.repeatOf === undefined ? type : top(records[type]!.repeatOf));
  const looks =
    lookingBack.get(records) ??
    records.some((record) =>
      targetsOf(steeringExpressions(record)).some(
        (target) => target.of !== 'field' || top(target.record) !== top(record.index),
      ),
    );
  lookingBack.set(records, looks);
  return looks;
}
