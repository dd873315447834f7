import { createHash } from 'node:crypto';
import type { Interface } from '../../contract/interface/model.ts';
import { Failure } from '../../finding/failure.ts';
import type { Tables } from '../../load/work.ts';
import type { TableDescription } from '../../store/description.ts';
import { parseTableName, quoteTable } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';

/** An interface checked against the store's tables. */
export interface Bound {
  readonly contract: Interface;
  readonly tables: Tables;
}

/** Those of these tables that the store has. `described` has any that the caller has just looked at. */
export async function describeAll(
  transaction: Transaction,
  names: readonly string[],
  described: Tables = new Map(),
): Promise<Tables> {
  const tables = new Map<string, TableDescription>();
  for (const name of names) {
    const table = described.get(name) ?? (await transaction.describe(parseTableName(name)));
    if (table) tables.set(name, table);
  }
  return tables;
}

/** `described` has any of its tables that the caller has just looked at. */
export async function bind(
  transaction: Transaction,
  contract: Interface,
  described: Tables = new Map(),
): Promise<Bound> {
  const tables = await describeAll(transaction, contract.tables, described);
  const view = contract.kinds.flatMap(({ steps }) => steps).find(({ into }) => tables.get(into)?.view);
  if (view) throw new Failure('usage', `${contract.name} loads into ${view.into}, which is a view; name a table`);
  return { contract: contract.bind((name) => tables.get(name)?.columns), tables };
}

/** Always in this order, so that two commands cannot each hold what the other waits for. */
export async function lockAll(
  transaction: Transaction,
  interfaceName: string,
  targets: readonly string[],
  mode?: 'shared',
): Promise<void> {
  await transaction.lock(`interface ${interfaceName}`, mode);
  await lockTables(transaction, targets, mode);
}

export async function lockTables(transaction: Transaction, targets: readonly string[], mode?: 'shared'): Promise<void> {
  for (const target of [...new Set(targets)].sort()) await transaction.lock(`table ${target}`, mode);
}

/** The tables that it reads are locked too, so that no back-out takes away a row between its look-up and its commit. */
export function lockInterface(transaction: Transaction, { contract, tables }: Bound, mode?: 'shared'): Promise<void> {
  return lockAll(
    transaction,
    contract.name,
    [...tables.values()].map(({ table }) => quoteTable(table)),
    mode,
  );
}

const hashes = new WeakMap<object, string>();

/** Of a kind of file, or another compiled part of a contract. It changes whenever a layout, a rule or a step in it does. */
export function contractHash(kind: object): string {
  if (!hashes.has(kind)) {
    const text = JSON.stringify(kind, (_, value) => (typeof value === 'bigint' ? String(value) : value));
    hashes.set(kind, createHash('sha256').update(text).digest('hex'));
  }
  return hashes.get(kind)!;
}
