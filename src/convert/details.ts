import type { Layout, RecordType } from '../contract/model.ts';

/** The file, and each group that a trailer counts or totals. */
function envelopes({ aggregates, structure }: Layout): Set<number> {
  const closes = (record: number, group: number): boolean =>
    structure.positions.some((position) => position.record === record && position.group === group && !position.head);
  return new Set([0, ...aggregates.flatMap(({ owner, groups }) => groups.filter((group) => closes(owner, group)))]);
}

/** The record types that carry a file's data, as against the headers and trailers around them. */
export function detailTypes(layout: Layout): readonly RecordType[] {
  const wrapping = envelopes(layout);
  const positions = layout.structure.positions.filter(({ repeats, group }) => repeats || !wrapping.has(group));
  const details = layout.records.filter(
    ({ index, repeatOf, fields }) =>
      fields.length > 0 && (repeatOf !== undefined || positions.some(({ record }) => record === index)),
  );
  return details.length > 0 ? details : layout.records;
}
