import { isNumeric } from '../../expression/value.ts';
import { Failure } from '../../finding/failure.ts';
import type { ColumnDescription, TableDescription } from '../description.ts';
import { columnsSql, digitsOf, MAX_DIGITS } from '../dialect.ts';
import { SqlFailure } from '../failures.ts';
import { quoteName, quoteTable, quoteText, type TableName, tableText } from '../names.ts';
import type { ColumnDefinition, ColumnType, Dialect, Transaction } from '../store.ts';

/** A comment goes when its table goes, so a table that the user later makes under the same name is not taken for ours. */
const OUR_COMMENT = 'Made by Waybill from a layout';

export interface EnsuredTable extends TableDescription {
  /** Whether Waybill made it. Any other table is as it was found, and may lack some of the columns. */
  readonly ours: boolean;
  readonly created: boolean;
}

export function isOurs(table: TableDescription): boolean {
  return table.comment?.startsWith(OUR_COMMENT) ?? false;
}

/**
 * Makes the table if there is none. If it is ours, adds the columns that it lacks and widens those too narrow.
 * Call it before the transaction writes to the table, since DuckDB cannot always alter one that has been written to.
 */
export async function ensureTable(
  transaction: Transaction,
  table: TableName,
  columns: readonly ColumnDefinition[],
): Promise<EnsuredTable> {
  const { dialect } = transaction;
  let found = await transaction.describe(table);
  if (found && changesFor(dialect, found, columns).length === 0)
    return { ...found, ours: isOurs(found), created: false };

  await transaction.lock('schema');
  found = await transaction.describe(table);
  if (found) {
    for (const change of changesFor(dialect, found, columns)) await alter(transaction, table, change);
  } else {
    await transaction.run(`create table ${quoteTable(table)} (${columnsSql(dialect, columns)})`);
    await transaction.run(`comment on table ${quoteTable(table)} is ${quoteText(OUR_COMMENT)}`);
  }
  const ensured = (await transaction.describe(table))!;
  return { ...ensured, ours: isOurs(ensured), created: !found };
}

function changesFor(dialect: Dialect, table: TableDescription, columns: readonly ColumnDefinition[]): string[] {
  if (!isOurs(table)) return [];
  const alterTable = `alter table ${quoteTable(table.table)}`;
  return columns.flatMap((column) => {
    const existing = table.columns.find(({ name }) => name === column.name);
    if (!existing) return [`${alterTable} add column ${columnsSql(dialect, [column])}`];
    if (holds(existing, column.type)) return [];
    const name = quoteName(column.name);
    const wider = widened(existing, column.type);
    if (wider) return [`${alterTable} alter column ${name} type ${dialect.typeName(wider)}`];
    const type = dialect.typeName(column.type);
    throw new Failure(
      'usage',
      `The column ${column.name} of ${table.table.name} is ${existing.nativeType.toLowerCase()}, but the layout now needs ${type}, ` +
        `and that change could lose data. If it is right, add this migration to schema/:\n` +
        `  ${alterTable} alter column ${name} type ${type} using cast(${name} as ${type});`,
    );
  });
}

/** A type that is not one of ours is one that a migration chose, and is left to the store's own cast. */
function holds({ type, precision }: ColumnDescription, wanted: ColumnType): boolean {
  if (type === null || wanted.kind === 'null') return true;
  if (!isNumeric(type) || !isNumeric(wanted)) {
    return type.kind === wanted.kind || (type.kind === 'timestamp' && wanted.kind === 'date');
  }
  return (
    precision === null || (type.scale >= wanted.scale && precision - type.scale >= digitsOf(wanted) - wanted.scale)
  );
}

/** A type that holds every value of both, if there is one. */
function widened({ type, precision, bits }: ColumnDescription, wanted: ColumnType): ColumnType | null {
  if (type?.kind === 'date' && wanted.kind === 'timestamp') return wanted;
  if (!type || precision === null || !isNumeric(wanted)) return null;
  const scale = Math.max(type.scale, wanted.scale);
  // Some of a binary integer's values have one digit more than always fits.
  const wholeDigits = Math.max(precision - type.scale + (bits === null ? 0 : 1), digitsOf(wanted) - wanted.scale);
  if (wholeDigits + scale > MAX_DIGITS) return null;
  return { kind: scale === 0 ? 'integer' : 'decimal', scale, precision: wholeDigits + scale };
}

async function alter(transaction: Transaction, table: TableName, change: string): Promise<void> {
  await transaction.run(change).catch((error: unknown) => {
    if (!(error instanceof SqlFailure)) throw error;
    throw new Failure(
      'usage',
      `The layout has outgrown the table ${tableText(table)}, which cannot be altered as it stands: ${error.message}\n` +
        `Add a migration to schema/ that drops what depends on the table, runs this, and makes it again:\n  ${change};`,
    );
  });
}
