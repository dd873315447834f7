import type { LedgerPart } from './part.ts';

/** Files that went out after the backup from which this store was restored, and that it has yet to make again. */
export const dispatchedTables: LedgerPart = {
  tables: `
create table waybill.sent_since_backup (interface text not null, name text not null, content text not null, sent_at timestamp not null);`,
};
