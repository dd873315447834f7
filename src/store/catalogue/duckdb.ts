import type { Transaction } from '../store.ts';
import type { Catalogue, ColumnSource, Definition, SequenceState } from './catalogue.ts';

const OURS = 'database_name = current_database()';

const quoted = (name: string): string => `'"' || replace(${name}, '"', '""') || '"'`;
const literal = (text: string): string => `'''' || replace(${text}, '''', '''''') || ''''`;
const inSchema = (name: string): string => `${quoted('schema_name')} || '.' || ${quoted(name)}`;

const comments = (what: string, from: string, name: string, path = inSchema(name)): string => `
  select 'comment', schema_name, ${name}, 'comment on ${what} ' || ${path} || ' is ' || ${literal('comment')}, null, 0
  from ${from} where ${OURS} and comment is not null`;

const DEFINITIONS = `
  select kind, "schema", name, sql, "drop" from (
    select 'schema' as kind, schema_name as "schema", '' as name, 'create schema ' || ${quoted('schema_name')} as sql,
      null as "drop", oid from duckdb_schemas() where ${OURS} and not internal
    union all select 'type', schema_name, type_name, 'create type ' || ${inSchema('type_name')} || ' as ' ||
      if(logical_type = 'ENUM', 'enum (' || array_to_string([${literal('label')} for label in labels], ', ') || ')', logical_type),
      null, type_oid from duckdb_types() where ${OURS} and not internal
    union all select 'sequence', schema_name, sequence_name, concat('create sequence ', ${inSchema('sequence_name')},
      ' increment by ', increment_by, ' minvalue ', min_value, ' maxvalue ', max_value, ' start with ', start_value,
      if(cycle, ' cycle', '')), null, sequence_oid from duckdb_sequences() where ${OURS}
    union all select 'function', schema_name, function_name, 'create macro ' || ${inSchema('function_name')} || string_agg(
      '(' || array_to_string([${quoted('given')} for given in parameters], ', ') || ') as ' ||
      if(function_type = 'table_macro', 'table (', '(') || macro_definition || ')', ', '), null, min(function_oid)
      from duckdb_functions() where ${OURS} and not internal group by schema_name, function_name
    union all select 'table', schema_name, table_name, sql, null, table_oid from duckdb_tables() where ${OURS}
    union all select 'view', schema_name, view_name, sql, null, view_oid from duckdb_views() where ${OURS} and not internal
    union all select 'index', schema_name, index_name, sql, null, index_oid from duckdb_indexes() where ${OURS}
    union all select 'trigger', schema_name, table_name || '.' || trigger_name, sql,
      'drop trigger ' || ${quoted('trigger_name')} || ' on ' || ${inSchema('table_name')}, trigger_oid
      from duckdb_triggers() where ${OURS}
    union all ${comments('table', 'duckdb_tables()', 'table_name')}
    union all ${comments('view', 'duckdb_views()', 'view_name')}
    union all ${comments('index', 'duckdb_indexes()', 'index_name')}
    union all ${comments('sequence', 'duckdb_sequences()', 'sequence_name')}
    union all ${comments('type', 'duckdb_types()', 'type_name')}
    union all ${comments('column', 'duckdb_columns()', `table_name || '.' || column_name`, `${inSchema('table_name')} || '.' || ${quoted('column_name')}`)}
  ) order by oid`;

// Only its SQL says where a sequence stands that has been set and not used.
const SEQUENCES = `
  select schema_name as "schema", sequence_name as name, last_value is not null as used,
    coalesce(cast(last_value as text), regexp_extract(sql, 'START (-?\\d+) (NO )?CYCLE;$', 1)) as "value"
  from duckdb_sequences() where ${OURS}`;

const SOURCES = `
  select schema_name as "schema", table_name as "table", column_name as "column",
    if(is_generated, column_default, null) as expression,
    nullif(regexp_extract(column_default, '^nextval\\(''(.+)''\\)$', 1), '') as "sequence"
  from duckdb_columns() where ${OURS} and (is_generated or column_default like 'nextval(%')`;

export async function catalogueOf(transaction: Transaction): Promise<Omit<Catalogue, 'home'>> {
  return {
    definitions: await transaction.query<Definition>(DEFINITIONS),
    sequences: await transaction.query<SequenceState>(SEQUENCES),
    sources: await transaction.query<ColumnSource>(SOURCES),
  };
}
