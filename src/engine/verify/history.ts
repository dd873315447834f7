// A table's history: every row that a step wrote is still there, or was copied by the step that next changed it.
import type { TableDescription } from '../../store/description.ts';
import { type Effect, standingEffects } from '../../store/ledger/effects.ts';
import { parseTableName, quoteName, quoteTable } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';

/** Stands for the effect that has yet to change a row. */
export const STILL_THERE = Number.MAX_SAFE_INTEGER;

export interface History {
  readonly transaction: Transaction;
  readonly table: TableDescription;
  /** All that stand, oldest first. */
  readonly effects: readonly Effect[];
  /** Null for one that has gone. */
  readonly shadows: ReadonlyMap<string, TableDescription | null>;
  /** Where among the effects a sender last marked its rows, which keeps no copy of them. 0 if none has. */
  readonly marked: number;
}

export async function historyOf(transaction: Transaction, table: TableDescription): Promise<History> {
  const effects = await standingEffects(transaction, 'target = $1', [quoteTable(table.table)]);
  const shadows = new Map<string, TableDescription | null>();
  for (const name of new Set(effects.flatMap(({ undo }) => undo.shadow ?? [])))
    shadows.set(name, await transaction.describe(parseTableName(name)));
  const [last] = await transaction.query<{ id: number }>(
    'select coalesce(max(id), 0) as id from waybill.drawn where target = $1 and marked',
    [quoteTable(table.table)],
  );
  return { transaction, table, effects, shadows, marked: last!.id };
}

export const hasColumns = (table: TableDescription, names: readonly string[]): boolean =>
  names.every((name) => table.columns.some((column) => column.name === name));

/** Whether a shadow is there, and none of the table's columns has changed its type since that was made. */
export function isCurrent({ table, shadows }: History, shadow: string): boolean {
  const types = new Map(table.columns.map(({ name, nativeType }) => [name, nativeType]));
  const columns = shadows.get(shadow)?.columns;
  return columns?.every(({ name, nativeType }) => (types.get(name) ?? nativeType) === nativeType) ?? false;
}

/** A subquery of these columns of every row and every copy, each with the `_effect` that ended it. */
export function versionsOf(history: History, columns: readonly string[]): string {
  const values = [...new Set(columns)].map((name) => `, ${quoteName(name)}`).join('');
  const copies = [...history.shadows]
    .filter(([name, shadow]) => isCurrent(history, name) && hasColumns(shadow!, columns))
    .map(([name]) => ` union all select _effect ${values} from ${name} where _role in ('changed', 'removed')`);
  return `(select cast(${STILL_THERE} as bigint) as _effect ${values} from ${quoteTable(history.table.table)} ${copies.join('')})`;
}

export const hashOf = ({ transaction }: History, columns: readonly string[]): string =>
  columns.length === 0 ? '0' : transaction.dialect.rowHash(columns.map((name) => `t.${quoteName(name)}`));

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(item);
  }
  return [...groups.values()];
}
