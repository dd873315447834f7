import { QUEUE_SCHEMA, quoteTable, quoteText } from '../names.ts';
import type { Transaction } from '../store.ts';
import type { Catalogue, ColumnSource, Definition, SequenceState } from './catalogue.ts';

const OF_NO_EXTENSION = (oid: string): string =>
  `not exists (select from pg_depend where objid = ${oid} and deptype = 'e')`;

const OURS = `
  with space as (select oid, nspname::text as name from pg_namespace
    where nspname !~ '^pg_' and nspname not in ('information_schema', '${QUEUE_SCHEMA}') and ${OF_NO_EXTENSION('oid')}),
  rel as (select c.*, n.name as space, format('%I.%I', n.name, relname) as path
    from pg_class c join space n on n.oid = relnamespace where ${OF_NO_EXTENSION('c.oid')}),
  seq as (select r.*, deptype, refobjid, refobjsubid, seqtypid, format('increment by %s minvalue %s maxvalue %s start with %s%s',
      seqincrement, seqmin, seqmax, seqstart, case when seqcycle then ' cycle' end) as options
    from rel r join pg_sequence on seqrelid = r.oid left join pg_depend d on objid = r.oid
      and classid = 'pg_class'::regclass and refclassid = classid and deptype in ('a', 'i')),
  col as (select a.*, pg_get_expr(adbin, adrelid) as expression, concat(quote_ident(attname), ' ',
      format_type(atttypid, atttypmod), case when attcollation <> typcollation then ' collate ' || attcollation::regcollation end) as typed
    from pg_attribute a join rel r on r.oid = attrelid join pg_type t on t.oid = atttypid
    left join pg_attrdef on adrelid = attrelid and adnum = attnum where attnum > 0 and not attisdropped)`;

const COLUMN = `concat(typed, case
    when attgenerated <> '' then format(' generated always as (%s) stored', expression)
    when attidentity <> '' then (select format(' generated %s as identity (sequence name %s %s)',
      case attidentity when 'a' then 'always' else 'by default' end, path, options)
      from seq where deptype = 'i' and refobjid = attrelid and refobjsubid = attnum)
    else ' default ' || expression end,
  case when attnotnull then ' not null' end)`;

const constraints = (of: string): string => `
  select format('constraint %I %s', conname, pg_get_constraintdef(k.oid)) from pg_constraint k
  where ${of} and contype in ('p', 'u', 'c', 'x') order by k.oid`;

const TABLES = `
  select 'table', space, relname, concat('create table ', path, ' (', array_to_string(
      array(select ${COLUMN} from col where attrelid = r.oid order by attnum) ||
      array(${constraints('conrelid = r.oid and convalidated')}), ', '), ')',
    ' partition by ' || pg_get_partkeydef(oid),
    (select string_agg(format('; alter sequence %s owned by %s.%I', s.path, r.path, attname), '')
      from seq s join col on attrelid = refobjid and attnum = refobjsubid where deptype = 'a' and refobjid = r.oid)),
    null, oid from rel r where relkind in ('r', 'p') and not relispartition
  union all select 'partition', space, relname, concat('create table ', path, ' partition of ', inhparent::regclass, ' ',
    pg_get_expr(relpartbound, oid), ' partition by ' || pg_get_partkeydef(oid)), null, oid
    from rel join pg_inherits on inhrelid = oid where relkind in ('r', 'p') and relispartition`;

const TYPES = `
  select 'type', n.name, typname, case typtype
    when 'e' then format('create type %I.%I as enum (%s)', n.name, typname,
      (select string_agg(quote_literal(enumlabel), ', ' order by enumsortorder) from pg_enum where enumtypid = t.oid))
    when 'c' then format('create type %I.%I as (%s)', n.name, typname,
      (select string_agg(typed, ', ' order by attnum) from col where attrelid = typrelid))
    else concat(format('create domain %I.%I as ', n.name, typname), format_type(typbasetype, typtypmod),
      ' default ' || typdefault, case when typnotnull then ' not null' end, ' ',
      array_to_string(array(${constraints('contypid = t.oid')}), ' ')) end, null, t.oid
  from pg_type t join space n on n.oid = typnamespace
  where (typtype in ('e', 'd') or typrelid in (select oid from rel where relkind = 'c')) and ${OF_NO_EXTENSION('t.oid')}`;

const COMMENTS = `
  select 'comment', o."schema", substr(o.identity, length(quote_ident(o."schema")) + 2),
    format('comment on %s %s is %L', case when o.type like '%column' then 'column' else o.type end, o.identity, description),
    null, objoid from pg_description, pg_identify_object(classoid, objoid, objsubid) o
  where objoid >= 16384 and o."schema" in (select name from space) and o.type !~ 'constraint|trigger' and ${OF_NO_EXTENSION('objoid')}
  union all select 'comment', space, relname || '.' || conname,
    format('comment on constraint %I on %s is %L', conname, path, description), null, objoid
  from pg_constraint k join rel r on r.oid = conrelid join pg_description on objoid = k.oid and classoid = 'pg_constraint'::regclass`;

// Without these a restored table would give other rows than it did, or show them to roles that it hid them from.
const BEHAVIOUR = `
  select 'inheritance', space, relname || '.' || inhseqno, format('alter table %s inherit %s', path, inhparent::regclass), null, oid
    from rel join pg_inherits on inhrelid = oid where relkind = 'r' and not relispartition
  union all select 'rule', space, relname || '.' || rulename, pg_get_ruledef(w.oid), format('drop rule %I on %s', rulename, path), w.oid
    from pg_rewrite w join rel r on r.oid = ev_class where rulename <> '_RETURN'
  union all select 'policy', space, relname || '.' || policyname, concat(
      format('create policy %I on %s as %s for %s to ', policyname, path, permissive, cmd),
      (select string_agg(quote_ident(one), ', ') from unnest(roles) one),
      ' using (' || qual || ')', ' with check (' || with_check || ')'), null, oid
    from pg_policies join rel on space = schemaname and relname = tablename
  union all select 'row security', space, relname,
    concat('alter table ', path, ' enable row level security', case when relforcerowsecurity then ', force row level security' end),
    format('alter table %s disable row level security', path), oid from rel where relrowsecurity`;

// A check that was never validated goes with the foreign keys, since it too must come after the rows.
const DEFINITIONS = `${OURS}
  select kind, "schema", name, sql, "drop" from (
    select 'schema' as kind, name as "schema", '' as name, format('create schema %I', name) as sql, null as "drop", oid from space
    union all select 'extension', '', extname::text, format('create extension %I schema %s', extname, extnamespace::regnamespace),
      null, oid from pg_extension
    union all ${TYPES}
    union all select 'sequence', space, relname, concat('create sequence ', path,
      ' as ' || nullif(seqtypid::regtype::text, 'bigint'), ' ', options), null, oid from seq where deptype is distinct from 'i'
    union all select 'function', n.name, format('%s(%s)', proname, oidvectortypes(proargtypes)), pg_get_functiondef(p.oid), null, p.oid
      from pg_proc p join space n on n.oid = pronamespace where prokind in ('f', 'p') and ${OF_NO_EXTENSION('p.oid')}
    union all ${TABLES}
    union all select 'view', space, relname, concat('create view ', path, ' with (' || array_to_string(reloptions, ', ') || ')',
      ' as ', pg_get_viewdef(oid)), null, oid from rel where relkind = 'v'
    union all select 'materialized view', space, relname, format('create materialized view %s as %s', path, pg_get_viewdef(oid)),
      null, oid from rel where relkind = 'm'
    union all select 'foreign key', space, relname || '.' || conname,
      format('alter table %s add constraint %I %s', path, conname, pg_get_constraintdef(k.oid)),
      format('alter table %s drop constraint %I', path, conname), k.oid from pg_constraint k join rel r on r.oid = conrelid
      where (contype = 'f' or not convalidated) and conparentid = 0 and conislocal
    union all select 'index', space, relname, replace(pg_get_indexdef(oid), ' ON ONLY ', ' ON '), null, oid from rel r
      where relkind in ('i', 'I') and not relispartition
        and not exists (select from pg_constraint where conindid = r.oid and contype in ('p', 'u', 'x'))
    union all select 'trigger', space, relname || '.' || tgname, concat(pg_get_triggerdef(t.oid),
      case when tgenabled = 'D' then format('; alter table %s disable trigger %I', path, tgname) end),
      format('drop trigger %I on %s', tgname, path), t.oid from pg_trigger t join rel r on r.oid = tgrelid
      where not tgisinternal and tgparentid = 0
    union all ${BEHAVIOUR}
    union all ${COMMENTS}
  ) d order by oid`;

const SOURCES = `${OURS}
  select * from (select space as "schema", relname as "table", attname as "column",
      case when attgenerated <> '' then expression end as expression,
      coalesce(pg_get_serial_sequence(path, attname), substring(expression from '^nextval\\(''(.+)''::regclass\\)$')) as "sequence"
    from col join rel r on r.oid = attrelid where relkind in ('r', 'p') and not relispartition) c
  where expression is not null or "sequence" is not null`;

async function sequencesOf(transaction: Transaction): Promise<SequenceState[]> {
  const names = await transaction.query<{ schema: string; name: string }>(
    `${OURS} select space as "schema", relname as name from seq`,
  );
  const queries = names.map(
    (one) => `select ${quoteText(one.schema)} as "schema", ${quoteText(one.name)} as name,
      cast(last_value as text) as "value", is_called as used from ${quoteTable(one)}`,
  );
  return queries.length === 0 ? [] : transaction.query<SequenceState>(queries.join(' union all '));
}

export async function catalogueOf(transaction: Transaction): Promise<Omit<Catalogue, 'home'>> {
  return {
    definitions: await transaction.query<Definition>(DEFINITIONS),
    sequences: await sequencesOf(transaction),
    sources: await transaction.query<ColumnSource>(SOURCES),
  };
}
