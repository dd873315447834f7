// Puts a snapshot's rows into tables that are ready for them.
import { typeOf } from '../../expression/value.ts';
import { Failure } from '../../finding/failure.ts';
import { allOf, anyOf } from '../../load/conditions.ts';
import { fromText } from '../../store/catalogue/values.ts';
import type { TableDescription } from '../../store/description.ts';
import { quoteName, quoteTable, tableText } from '../../store/names.ts';
import { placed } from '../../store/schema/applied.ts';
import type { Transaction } from '../../store/store.ts';
import { damaged, type SavedTable } from './manifest.ts';
import { isSameName, type Move } from './move.ts';
import { type Saving, savedRows } from './rows.ts';

/** Where a migration made the table, it lacks any column that was added by other means. */
export async function readyTable(transaction: Transaction, move: Move, saved: SavedTable): Promise<void> {
  const place = move.place(saved.table);
  const { columns } = (await transaction.describe(place))!;
  for (const column of saved.columns) {
    const found = columns.find(({ name }) => name === column.name);
    const sql = move.columnSql(saved, { ...column, nullable: true });
    if (!found) await transaction.run(`alter table ${quoteTable(place)} add column ${sql}`);
    const places = column.places ?? column.type?.scale ?? 0;
    if (found?.type && found.precision !== null && found.type.scale < places)
      throw new Failure(
        'refused',
        `${tableText(place)}.${column.name} is ${found.nativeType} here, which would round its values`,
      );
  }
}

/** DuckDB looks for a row's parent only among the rows of earlier statements, so a tree goes in a level at a time. */
function levelOf({ table, foreignKeys }: TableDescription, values: ReadonlyMap<string, string>): string | undefined {
  const own = foreignKeys.filter(({ references }) => isSameName(references, table));
  const isThere = (columns: readonly string[], given: readonly string[]): string =>
    `exists (select 1 from ${quoteTable(table)} p where ${allOf(...columns.map((name, at) => `p.${quoteName(name)} = ${values.get(given[at]!)}`))})`;
  const hasParent = own.map(({ columns, referencedColumns }) =>
    anyOf(...columns.map((name) => `${values.get(name)} is null`), isThere(referencedColumns, columns)),
  );
  return own[0] && allOf(`not ${isThere(own[0].referencedColumns, own[0].referencedColumns)}`, ...hasParent);
}

async function insertRows(saving: Saving, table: TableDescription, saved: SavedTable): Promise<void> {
  const { transaction } = saving;
  const { dialect } = transaction;
  const texts = saved.columns.map((_, at) => ({ name: `c${at}`, type: typeOf('text') }));
  const stage = await transaction.temporary('saved', texts);
  if ((await transaction.appendRows(stage, texts, savedRows(saving, saved))) !== saved.rows)
    throw damaged(saved.file, `does not have its ${saved.rows} rows`);
  const values = new Map<string, string>();
  for (const [at, { name, nativeType }] of saved.columns.entries()) {
    const column = table.columns.find((one) => one.name === name)!;
    if (!column.generated) values.set(name, fromText(dialect, `s.c${at}`, nativeType, column.nativeType));
  }
  const level = levelOf(table, values);
  const insert = `insert into ${quoteTable(table.table)} (${[...values.keys()].map(quoteName).join(', ')})
    ${dialect.name === 'postgres' ? 'overriding system value' : ''}
    select ${[...values.values()].join(', ')} from ${quoteTable(stage)} s where ${level ?? 'true'}`;
  for (let left = saved.rows; left > 0; ) {
    const added = await transaction.run(insert);
    if (added === 0) throw new Failure('refused', `${left} of its rows refer to each other in a ring`);
    left -= added;
  }
  await transaction.run(`drop table ${quoteTable(stage)}`);
}

export async function fillTable(saving: Saving, move: Move, saved: SavedTable): Promise<void> {
  if (saved.rows === 0) return;
  const { transaction } = saving;
  const place = move.place(saved.table);
  await insertRows(saving, (await transaction.describe(place))!, saved).catch((error: unknown) => {
    throw placed(`Cannot restore ${tableText(place)}`, error);
  });
  if (transaction.dialect.needsAnalyze) await transaction.run(`analyze ${quoteTable(place)}`);
}
