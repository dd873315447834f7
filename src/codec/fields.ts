import type { Field, Layout, RecordType } from '../contract/model.ts';
import { everyField } from '../contract/uses.ts';

export interface FieldEntry {
  readonly id: number;
  readonly field: Field;
  readonly record: RecordType;
}

/** Every field of a layout under a number, which is the same on every thread. */
export class FieldTable {
  readonly entries: readonly FieldEntry[];
  private readonly ids: ReadonlyMap<Field, number>;

  constructor(layout: Layout) {
    const fields = layout.records.flatMap((record) => everyField(record).map((field) => ({ field, record })));
    this.entries = fields.map((entry, id) => ({ id, ...entry }));
    this.ids = new Map(this.entries.map(({ field, id }) => [field, id]));
  }

  idOf(field: Field): number {
    return this.ids.get(field)!;
  }
}

/** Whether the layout alone says where a field lies in its record. */
export function hasFixedPlace({ framing }: Layout, { location }: Field): boolean {
  return (
    framing.format === 'fixed' &&
    framing.widths === 'bytes' &&
    location.start !== undefined &&
    typeof location.width !== 'object'
  );
}

/** Whether reading must note where it found the field, because a rule may mark it or a finding must mask it. */
export function needsPlace(layout: Layout, record: RecordType, field: Field): boolean {
  if (field.cell < 0 || field.value || hasFixedPlace(layout, field)) return false;
  if (layout.placesEveryField) return true;
  return (
    field.sensitive || typeof field.required === 'object' || record.rules.some((rule) => rule.field === field.name)
  );
}

export function hasPlaces(layout: Layout, record: RecordType): boolean {
  return everyField(record).some((field) => needsPlace(layout, record, field));
}

export const hasSecrets = ({ records }: Layout): boolean =>
  records.flatMap(everyField).some((field) => field.sensitive);

/** The constants with which records start. */
export const recordOpenings = ({ records }: Layout): string[] =>
  records.flatMap(({ identifiers: [first] }) => (first?.location.start === 0 ? first.constants! : []));

const located = new WeakMap<RecordType['items'], readonly Field[]>();

/** Remembered, since every finding asks. */
export function locatedFields(items: RecordType['items']): readonly Field[] {
  if (!located.has(items))
    located.set(
      items,
      items.filter((item): item is Field => item.item === 'field' && !item.value),
    );
  return located.get(items)!;
}
