/**
 * The ledger's first tables. Users' views may read `file`, `outcome` and `finding`, so later versions only add to them.
 * There are no foreign keys, which DuckDB checks too eagerly for a row and its parent to change in one transaction.
 */
export const ledgerTables = `
create table waybill.counter (name text primary key, value bigint not null);
insert into waybill.counter values ('file', 0);
create sequence waybill.serial;

create table waybill.content (hash text primary key, size bigint not null);

create table waybill.file (
  id bigint primary key,
  direction text not null,
  interface text not null,
  kind text,
  name text not null,
  content text not null,
  batch_id bigint not null,
  received_at timestamp not null,
  status text not null,
  reason text,
  held_for text,
  identity text,
  business_date date,
  sequence bigint,
  part_of text,
  part integer,
  parts integer,
  group_id bigint not null,
  superseded_by bigint,
  act_id bigint not null,
  read bigint not null,
  loaded bigint not null,
  rejected bigint not null,
  ignored bigint not null,
  tally text not null,
  totals text not null
);

create table waybill.act (
  id bigint primary key,
  kind text not null,
  actor text not null,
  reason text,
  contract text,
  made_at timestamp not null
);

create table waybill.transition (file_id bigint not null, act_id bigint not null, status text not null, reason text);

create table waybill.finding (
  file_id bigint not null,
  position integer not null,
  severity text not null,
  code text not null,
  line bigint,
  record text,
  field text,
  message text not null,
  detail text not null
);

create table waybill.outcome (
  file_id bigint not null,
  record text not null,
  number bigint not null,
  line bigint not null,
  status text not null,
  reason text not null
);

create table waybill.effect (
  id bigint not null,
  act_id bigint not null,
  file_id bigint,
  step integer not null,
  target text not null,
  mode text not null,
  added bigint not null,
  updated bigint not null,
  removed bigint not null,
  undo text not null,
  undone_by bigint
);

create table waybill.claim (
  target text not null,
  scope text not null,
  version text,
  file_id bigint not null,
  effect_id bigint not null,
  replaced_by bigint
);

create table waybill.origin (key_hash text not null, effect_id bigint not null, file_id bigint not null, line bigint);

create table waybill.audit (
  id bigint primary key,
  made_at timestamp not null,
  actor text not null,
  action text not null,
  subject text not null,
  reason text,
  result text not null,
  act_id bigint
);`;

export const ledgerIndexes = `
create index on waybill.file (interface, identity);
create index on waybill.file (interface, status);
create index on waybill.file (content);
create index on waybill.file (group_id);
create index on waybill.transition (file_id);
create index on waybill.finding (file_id);
create index on waybill.outcome (file_id, number);
create unique index on waybill.effect (id);
create index on waybill.effect (file_id);
create index on waybill.effect (target, id);
create index on waybill.claim (scope, target);
create index on waybill.origin (key_hash);
create index on waybill.origin (effect_id);
create index on waybill.claim (file_id);
create index on waybill.claim (replaced_by);`;
