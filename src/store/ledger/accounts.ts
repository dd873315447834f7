import type { LedgerPart } from './part.ts';

/** An account is a person or a script's token. `secret` and `session.id` are hashes. */
export const accountTables: LedgerPart = {
  tables: `
create table waybill.account (
  name text not null,
  kind text not null,
  role text not null,
  secret text,
  made_at timestamp not null,
  expires_at timestamp
);
create table waybill.session (id text not null, account text not null, expires_at timestamp not null);`,
  indexes: `
create unique index on waybill.account (name);
create index on waybill.account (secret);
create unique index on waybill.session (id);
create index on waybill.audit (subject);
create index on waybill.file (business_date);`,
};
