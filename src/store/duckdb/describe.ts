import { type Kind, typeOf } from '../../expression/value.ts';
import type { ColumnDescription, Key, TableDescription } from '../description.ts';
import type { TableName } from '../names.ts';
import type { Transaction } from '../store.ts';

const KINDS: Readonly<Record<string, Kind>> = {
  VARCHAR: 'text',
  BOOLEAN: 'flag',
  DATE: 'date',
  TIME: 'time',
  TIMESTAMP: 'timestamp',
};

const INTEGERS: Readonly<Record<string, { readonly bits: number | null; readonly precision: number }>> = {
  TINYINT: { bits: 8, precision: 2 },
  SMALLINT: { bits: 16, precision: 4 },
  INTEGER: { bits: 32, precision: 9 },
  BIGINT: { bits: 64, precision: 18 },
  HUGEINT: { bits: 128, precision: 38 },
  UTINYINT: { bits: null, precision: 2 },
  USMALLINT: { bits: null, precision: 4 },
  UINTEGER: { bits: null, precision: 9 },
  UBIGINT: { bits: null, precision: 19 },
};

interface ColumnRow {
  database: string;
  schema: string;
  table: string;
  name: string;
  native: string;
  nullable: boolean;
  default: string | null;
  generated: boolean;
}

interface ConstraintRow {
  type: string;
  name: string;
  columns: string;
  expression: string | null;
  referenced: string | null;
  referencedColumns: string;
}

// DuckDB's names ignore case. A temporary table comes first, as it does in SQL.
const COLUMNS = `
  select database_name as "database", schema_name as "schema", table_name as "table", column_name as name,
    data_type as native, is_nullable as nullable, column_default as "default", is_generated as "generated"
  from duckdb_columns()
  where lower(table_name) = lower($1) and if(database_name = 'temp', coalesce($2::text, 'temp') = 'temp',
    database_name = current_database() and lower(schema_name) = lower(coalesce($2::text, 'main')))
  order by database_name <> 'temp', column_index`;

const OF_TABLE = 'database_name = $1 and schema_name = $2 and table_name = $3';

const CONSTRAINTS = `
  select constraint_type as type, constraint_name as name, to_json(constraint_column_names)::text as "columns",
    expression, referenced_table as referenced, to_json(referenced_column_names)::text as "referencedColumns"
  from duckdb_constraints() where ${OF_TABLE}
  union all select 'INDEX', index_name, to_json(expressions::text[])::text, null, null, '[]'
  from duckdb_indexes() where ${OF_TABLE} and is_unique
  union all select 'TRIGGER', trigger_name, '[]', null, null, '[]' from duckdb_triggers() where ${OF_TABLE}
  union all select 'TABLE', table_name, '[]', comment, null, '[]' from duckdb_tables() where ${OF_TABLE}
  order by name`;

export async function describeTable(transaction: Transaction, table: TableName): Promise<TableDescription | null> {
  const found = await transaction.query<ColumnRow>(COLUMNS, [table.name, table.schema ?? null]);
  const [first] = found;
  if (!first) return null;
  const columns = found.filter((row) => row.database === first.database).map(describeColumn);
  const constraints = await transaction.query<ConstraintRow>(CONSTRAINTS, [first.database, first.schema, first.table]);
  const ofType = (type: string): ConstraintRow[] => constraints.filter((row) => row.type === type);
  const schema = first.database === 'temp' ? 'temp' : first.schema;
  return {
    table: { schema, name: first.table },
    view: ofType('TABLE').length === 0,
    comment: ofType('TABLE')[0]?.expression ?? null,
    columns,
    primaryKey: ofType('PRIMARY KEY').map(keyOf)[0] ?? null,
    uniqueKeys: [...ofType('UNIQUE').map(keyOf), ...ofType('INDEX').flatMap((row) => indexKey(row, columns))],
    foreignKeys: ofType('FOREIGN KEY').map((row) => ({
      ...keyOf(row),
      // A foreign key cannot leave its schema.
      references: { schema, name: row.referenced! },
      referencedColumns: JSON.parse(row.referencedColumns),
    })),
    checks: ofType('CHECK').map((row) => ({ ...keyOf(row), expression: row.expression! })),
    triggers: ofType('TRIGGER').map((row) => row.name),
  };
}

function keyOf(row: ConstraintRow): Key {
  return { name: row.name, columns: [...new Set<string>(JSON.parse(row.columns))] };
}

/** An index lists SQL expressions. It is a key only if each is a bare column. */
function indexKey(row: ConstraintRow, columns: readonly ColumnDescription[]): Key[] {
  const names = keyOf(row).columns.map((sql) => {
    const name = sql.replace(/^"(.*)"$/s, '$1').replaceAll('""', '"');
    return columns.find((column) => column.name.toLowerCase() === name.toLowerCase())?.name;
  });
  return names.every((name) => name !== undefined) ? [{ name: row.name, columns: names }] : [];
}

function describeColumn(row: ColumnRow): ColumnDescription {
  return {
    name: row.name,
    ...describeType(row.native),
    nativeType: row.native,
    size: null,
    nullable: row.nullable,
    default: row.generated ? null : row.default,
    generated: row.generated,
    identity: row.default?.startsWith('nextval(') ?? false,
  };
}

function describeType(native: string): Pick<ColumnDescription, 'type' | 'precision' | 'bits'> {
  const integer = INTEGERS[native];
  if (integer) return { type: typeOf('integer'), ...integer };
  const [, precision, scale] = /^DECIMAL\((\d+), ?(\d+)\)$/.exec(native) ?? [];
  if (precision !== undefined) {
    return {
      type: typeOf(scale === '0' ? 'integer' : 'decimal', Number(scale)),
      precision: Number(precision),
      bits: null,
    };
  }
  const kind = KINDS[native];
  return { type: kind ? typeOf(kind) : null, precision: null, bits: null };
}

/** Null where the type is not an exact number. */
export function scaleOf(native: string): number | null {
  const { type, precision } = describeType(native);
  return type && precision !== null ? type.scale : null;
}
