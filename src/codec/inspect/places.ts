// Where each field of a batch lies.
import type { Field, Layout, RecordType, Rule } from '../../contract/model.ts';
import { targetsOf } from '../../contract/uses.ts';
import { ABSENT, type Batch, ENTRY, ROW } from '../batch.ts';
import type { Site, Sites } from '../judge/site.ts';

export interface Place {
  readonly record: RecordType;
  readonly field: Field;
  /** In the batch's bytes. */
  readonly from: number;
  readonly to: number;
  /** Its cell among its type's rows. */
  readonly cell: number;
  readonly absent: boolean;
}

const copies = new WeakMap<Layout, Layout>();

/** A layout that notes every field's place, and keeps only the rules that hold however much of a file is skipped. */
export function forInspection(layout: Layout): Layout {
  const isOwn = ({ index }: RecordType, { expression, late }: Rule): boolean =>
    !late &&
    targetsOf([expression]).every(
      (target) => target.of === 'field' && target.record === index && !isDerived(index, target.field),
    );
  const isDerived = (record: number, name: string): boolean =>
    layout.records[record]!.fields.some((field) => field.name === name && field.value !== undefined);
  if (!copies.has(layout)) {
    const records = layout.records.map((record) => ({
      ...record,
      rules: record.rules.filter((rule) => isOwn(record, rule)),
    }));
    copies.set(layout, { ...layout, records, rules: [], placesEveryField: true });
  }
  return copies.get(layout)!;
}

/** The named fields of the record `at`, whose site this is. */
export function placesOf(sites: Sites, batch: Batch, at: number, site: Site): Place[] {
  const { record, base, bytes } = site;
  if (!record) return [];
  const rows = batch.rows[record.index]!;
  const within = (offset: number): number => base + Math.min(Math.max(offset, 0), bytes.length);
  return site.fields
    .filter((field) => field.cell >= 0)
    .map((field) => {
      const [from, to] = sites.spanOf(site, field.name);
      const cell = batch.index[at * ENTRY + ROW]! * rows.stride + field.cell;
      return { record, field, from: within(from), to: within(to), cell, absent: rows.states[cell] === ABSENT };
    });
}
