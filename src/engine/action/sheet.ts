// An editable table, as the workspace declares it and the store has it, and the reading of its rows.
import type { Editable } from '../../contract/editable.ts';
import { tableKey } from '../../contract/interface/sensitive.ts';
import { Failure } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { isLineage } from '../../load/columns.ts';
import { allOf, anyOf, rowText } from '../../load/conditions.ts';
import { MASK } from '../../load/formula.ts';
import type { ColumnDescription, TableDescription } from '../../store/description.ts';
import { parseTableName, quoteName, quoteTable } from '../../store/names.ts';
import type { Parameters, Row, Transaction } from '../../store/store.ts';
import type { SensitiveColumns } from '../report/exposure.ts';

export interface Sheet {
  readonly name: string;
  readonly declared: Editable;
  readonly table: TableDescription;
  readonly columns: readonly ColumnDescription[];
  readonly key: readonly string[];
  /** Those that an edit may change. */
  readonly editable: readonly string[];
  readonly sensitive: readonly string[];
}

export interface VersionedRow {
  readonly values: Row;
  /** Changes whenever the row does. An edit that gives it is refused if someone else got there first. */
  readonly version: string;
}

export async function openSheet(
  transaction: Transaction,
  name: string,
  declared: Editable,
  sensitive: SensitiveColumns,
): Promise<Sheet> {
  const wrong = (message: string): Failure => new Failure('usage', `waybill.yaml: editable: ${name}: ${message}`);
  const table = await transaction.describe(parseTableName(name));
  if (!table) throw wrong('the store has no such table; create it in schema/');
  const columns = table.columns.filter((column) => !isLineage(column));
  const names = columns.map((column) => column.name);
  const key = declared.key ?? (table.primaryKey ?? table.uniqueKeys[0])?.columns;
  if (!key) throw wrong('the table has no key of its own, so it needs `key`');
  const unknown = [...key, ...(declared.columns ?? []), ...declared.sensitive].find((each) => !names.includes(each));
  if (unknown !== undefined) throw wrong(`the table has no column \`${unknown}\`${suggestion(unknown, names)}`);
  const writable = columns.filter((column) => !column.generated && !column.identity).map((column) => column.name);
  const secret = [...(sensitive.get(tableKey(name)) ?? [])].map((each) => each.toLowerCase());
  return {
    name,
    declared,
    table,
    columns,
    key,
    editable: writable.filter((each) => !key.includes(each) && (declared.columns?.includes(each) ?? true)),
    sensitive: names.filter((each) => secret.includes(each.toLowerCase())),
  };
}

/** `rest` follows the table's name. A hidden column is not read at all, so the version tells nothing of it. */
async function selectRows(
  transaction: Transaction,
  { table, columns }: Sheet,
  hidden: readonly string[],
  rest: string,
  parameters: Parameters,
): Promise<VersionedRow[]> {
  const values = columns.map(({ name }) => (hidden.includes(name) ? `cast('${MASK}' as text)` : quoteName(name)));
  const rows = await transaction.query(
    `select ${values.map((value, at) => `${value} as _c${at}`).join(', ')}, md5(${rowText(values)}) as _version
     from ${quoteTable(table.table)} ${rest}`,
    parameters,
  );
  return rows.map((row) => ({
    values: Object.fromEntries(columns.map(({ name }, at) => [name, row[`_c${at}`]!])),
    version: String(row._version),
  }));
}

const isText = ({ columns }: Sheet, name: string): boolean =>
  columns.some((column) => column.name === name && column.type?.kind === 'text');

/** The row with this key, which nobody else can then change until the transaction ends. */
export async function holdRow(
  transaction: Transaction,
  sheet: Sheet,
  key: readonly string[],
): Promise<VersionedRow | undefined> {
  const same = sheet.key.map((name, at) => {
    const { type } = sheet.columns.find((column) => column.name === name)!;
    const value = `cast($${at + 1} as ${type ? transaction.dialect.typeName(type) : 'text'})`;
    return `${type ? quoteName(name) : `cast(${quoteName(name)} as text)`} = ${value}`;
  });
  const lock = transaction.dialect.rowLocks ? 'for no key update' : '';
  return (await selectRows(transaction, sheet, [], `where ${allOf(...same)} limit 1 ${lock}`, key))[0];
}

export interface Search {
  /** Text that some column of a row must hold, in any letter case. */
  readonly filter?: string;
  readonly offset: number;
  readonly limit: number;
  /** The columns that the caller may not see, and so may not search. */
  readonly hidden: readonly string[];
}

export async function searchRows(
  transaction: Transaction,
  sheet: Sheet,
  { filter, offset, limit, hidden }: Search,
): Promise<{ rows: VersionedRow[]; total: number }> {
  const holds = sheet.columns
    .filter(({ name }) => !hidden.includes(name))
    .map(({ name }) => `strpos(lower(cast(${quoteName(name)} as text)), lower(cast($1 as text))) > 0`);
  const parameters = filter && holds.length > 0 ? [filter] : [];
  const where = filter ? `where ${anyOf(...holds)}` : '';
  const order = sheet.key.map((name) => `${quoteName(name)}${isText(sheet, name) ? ' collate "C"' : ''}`);
  const rest = `${where} order by ${order.join(', ')} limit ${limit} offset ${offset}`;
  const [counted] = await transaction.query<{ total: number }>(
    `select count(*) as total from ${quoteTable(sheet.table.table)} ${where}`,
    parameters,
  );
  return { rows: await selectRows(transaction, sheet, hidden, rest, parameters), total: counted!.total };
}
