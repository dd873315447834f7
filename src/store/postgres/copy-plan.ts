import { SqlFailure } from '../failures.ts';
import { quoteName, quoteTable, type TableName, tableText } from '../names.ts';
import { type Destination, refuseRounding, sourceType } from '../sources.ts';
import type { BulkTarget, ColumnSource, Transaction } from '../store.ts';
import { type Encoding, encodingFor } from './binary.ts';
import { type ColumnRow, columnRows, describeColumn } from './describe.ts';

export interface CopyColumn extends Destination {
  readonly source: ColumnSource;
  readonly encoding: Encoding;
}

export interface CopyPlan {
  readonly columns: readonly CopyColumn[];
  readonly copy: string;
  /** Where the rows went to a temporary table, the SQL that moves them on. */
  readonly forward?: string;
}

/**
 * Binary COPY needs each column's exact type, and refuses a view or a table with row security.
 * Where it cannot go straight in, it goes by way of a temporary table of the sources' own types.
 */
export async function planCopy(transaction: Transaction, target: BulkTarget): Promise<CopyPlan> {
  const { table } = target;
  const existing = await columnRows(transaction, table);
  if (existing.length === 0) throw new SqlFailure(`There is no table ${tableText(table)}`);
  const columns = target.columns.map(({ name, source }) => {
    const row = existing.find((candidate) => candidate.name === name);
    if (!row) throw new SqlFailure(`The table ${tableText(table)} has no column ${name}`);
    const destination = { table, name, type: sourceType(source) };
    const { type, precision } = describeColumn(row);
    refuseRounding(destination, type && precision !== null ? type.scale : null);
    return { ...destination, source, row, encoding: encodingFor(destination.type.kind, row.base) };
  });
  const names = columns.map(({ name }) => quoteName(name)).join(', ');
  const { relationKind, rowSecurity } = existing[0]!;
  if (relationKind !== 'v' && !rowSecurity && columns.every(isEncodable))
    return { columns, copy: copySql(table, names) };

  const stage = await transaction.temporary('copy', columns);
  const staged = await planCopy(transaction, { ...target, table: stage });
  const values = columns.map(({ name, type, row, encoding }) =>
    // Text becomes another type only by a cast. The rest are converted on assignment.
    type.kind === 'text' && encoding === null ? `cast(${quoteName(name)} as ${row.unlimited})` : quoteName(name),
  );
  const insert = `insert into ${quoteTable(table)} (${names}) select ${values.join(', ')} from ${quoteTable(stage)}`;
  return { ...staged, forward: `${insert}; truncate ${quoteTable(stage)}` };
}

function isEncodable<C extends { row: ColumnRow; encoding: Encoding | null }>(
  column: C,
): column is C & { encoding: Encoding } {
  return column.encoding !== null;
}

function copySql(table: TableName, names: string): string {
  return `copy ${quoteTable(table)} (${names}) from stdin (format binary)`;
}
