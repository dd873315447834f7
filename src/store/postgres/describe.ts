import { type Kind, typeOf } from '../../expression/value.ts';
import type { ColumnDescription, Key, TableDescription } from '../description.ts';
import { quoteTable, type TableName } from '../names.ts';
import type { Transaction } from '../store.ts';

const KINDS: Readonly<Record<string, Kind>> = {
  text: 'text',
  varchar: 'text',
  bpchar: 'text',
  bool: 'flag',
  date: 'date',
  time: 'time',
  timestamp: 'timestamp',
};

const INTEGERS: Readonly<Record<string, { readonly bits: number; readonly precision: number }>> = {
  int2: { bits: 16, precision: 4 },
  int4: { bits: 32, precision: 9 },
  int8: { bits: 64, precision: 18 },
};

export interface ColumnRow {
  schema: string;
  table: string;
  relationKind: string;
  rowSecurity: boolean;
  comment: string | null;
  name: string;
  native: string;
  /** The type without its limits, since a cast to `varchar(n)` cuts in silence. */
  unlimited: string;
  /** For a domain, these two are of the type beneath it. */
  base: string;
  modifier: number;
  nullable: boolean;
  default: string | null;
  generated: boolean;
  identity: boolean;
}

interface ConstraintRow {
  type: string;
  name: string;
  columns: string;
  expression: string | null;
  referencedSchema: string | null;
  referenced: string | null;
  referencedColumns: string;
}

const COLUMNS = `
  select case when c.relpersistence = 't' then 'pg_temp' else n.nspname::text end as "schema", c.relname as "table",
    c.relkind as "relationKind", row_security_active(c.oid) as "rowSecurity",
    obj_description(c.oid, 'pg_class') as comment, a.attname as name,
    format_type(a.atttypid, a.atttypmod) as native, format_type(a.atttypid, -1) as unlimited,
    coalesce(b.typname, t.typname) as base, case when b.oid is null then a.atttypmod else t.typtypmod end as modifier,
    not (a.attnotnull or t.typnotnull) as nullable, coalesce(pg_get_expr(d.adbin, d.adrelid), t.typdefault) as "default",
    a.attgenerated <> '' as "generated", a.attidentity <> '' as "identity"
  from pg_class c
  join pg_namespace n on n.oid = c.relnamespace
  join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
  join pg_type t on t.oid = a.atttypid
  left join pg_type b on b.oid = t.typbasetype
  left join pg_attrdef d on d.adrelid = c.oid and d.adnum = a.attnum
  where c.oid = to_regclass($1) and c.relkind in ('r', 'p', 'v', 'm', 'f')
  order by a.attnum`;

const namesOf = (table: string, numbers: string): string => `
  to_json(array(select attname from unnest(${numbers}) with ordinality k (number, place)
    join pg_attribute on attrelid = ${table} and attnum = k.number order by place))::text`;

// A foreign key to a partitioned table has a copy for each partition, which is left out.
const CONSTRAINTS = `
  select c.contype::text as type, c.conname as name, ${namesOf('c.conrelid', 'c.conkey')} as "columns",
    pg_get_expr(c.conbin, c.conrelid) as expression, n.nspname as "referencedSchema", r.relname as referenced,
    ${namesOf('c.confrelid', 'c.confkey')} as "referencedColumns"
  from pg_constraint c left join pg_class r on r.oid = c.confrelid left join pg_namespace n on n.oid = r.relnamespace
  where c.conrelid = to_regclass($1)
    and not exists (select from pg_constraint p where p.oid = c.conparentid and p.conrelid = c.conrelid)
  union all
  select 'u', x.relname, ${namesOf('i.indrelid', '(i.indkey::int2[])[0:i.indnkeyatts - 1]')}, null, null, null, '[]'
  from pg_index i join pg_class x on x.oid = i.indexrelid
  where i.indrelid = to_regclass($1) and i.indisunique and i.indpred is null and i.indexprs is null
    and not exists (select from pg_constraint where conindid = i.indexrelid and contype in ('p', 'u'))
  union all
  select 'trigger', tgname, '[]', null, null, null, '[]'
  from pg_trigger where tgrelid = to_regclass($1) and not tgisinternal and tgenabled in ('O', 'A')
  order by name`;

export function columnRows(transaction: Transaction, table: TableName): Promise<ColumnRow[]> {
  return transaction.query<ColumnRow>(COLUMNS, [quoteTable(table)]);
}

export async function describeTable(transaction: Transaction, table: TableName): Promise<TableDescription | null> {
  const columns = await columnRows(transaction, table);
  const [first] = columns;
  if (!first) return null;
  const constraints = await transaction.query<ConstraintRow>(CONSTRAINTS, [quoteTable(table)]);
  const ofType = (type: string): ConstraintRow[] => constraints.filter((row) => row.type === type);
  return {
    table: { schema: first.schema, name: first.table },
    view: first.relationKind === 'v' || first.relationKind === 'm',
    comment: first.comment,
    columns: columns.map(describeColumn),
    primaryKey: ofType('p').map(keyOf)[0] ?? null,
    uniqueKeys: ofType('u').map(keyOf),
    foreignKeys: ofType('f').map((row) => ({
      ...keyOf(row),
      references: { schema: row.referencedSchema!, name: row.referenced! },
      referencedColumns: JSON.parse(row.referencedColumns),
    })),
    checks: ofType('c').map((row) => ({ ...keyOf(row), expression: row.expression! })),
    triggers: ofType('trigger').map((row) => row.name),
  };
}

function keyOf(row: ConstraintRow): Key {
  return { name: row.name, columns: JSON.parse(row.columns) };
}

export function describeColumn(row: ColumnRow): ColumnDescription {
  const kind = KINDS[row.base];
  return {
    name: row.name,
    ...describeType(row),
    nativeType: row.native,
    size: kind === 'text' && row.modifier >= 0 ? row.modifier - 4 : null,
    nullable: row.nullable,
    default: row.generated ? null : row.default,
    generated: row.generated,
    identity: row.identity || (row.default?.startsWith('nextval(') ?? false),
  };
}

/** A type's modifier is 4 more than its limits. A numeric's has the precision above 11 signed bits of scale. */
function describeType({ base, modifier }: ColumnRow): Pick<ColumnDescription, 'type' | 'precision' | 'bits'> {
  const integer = INTEGERS[base];
  if (integer) return { type: typeOf('integer'), ...integer };
  if (base === 'numeric' && modifier < 0) return { type: typeOf('decimal'), precision: null, bits: null };
  if (base === 'numeric') {
    const scale = ((modifier - 4) << 21) >> 21;
    return { type: typeOf(scale === 0 ? 'integer' : 'decimal', scale), precision: (modifier - 4) >> 16, bits: null };
  }
  const kind = KINDS[base];
  return { type: kind ? typeOf(kind) : null, precision: null, bits: null };
}
