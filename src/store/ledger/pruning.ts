import type { LedgerPart } from './part.ts';

/** Bytes are marked as pruned in one transaction and `removed` in another, so that a crash loses none that are counted on. */
export const pruningColumns: LedgerPart = {
  tables: `
alter table waybill.content add column pruned_at timestamp;
alter table waybill.content add column removed boolean;
alter table waybill.effect add column undo_pruned_at timestamp;
alter table waybill.effect add column rows_pruned_at timestamp;
alter table waybill.file add column findings_pruned_at timestamp;`,
};
