// A restore needs a store with nothing in it. An unused ledger, such as `doctor` makes, counts as nothing.
import { Failure } from '../../finding/failure.ts';
import { countRows } from '../../load/work.ts';
import { readCatalogue } from '../../store/catalogue/catalogue.ts';
import { ledgerVersions } from '../../store/ledger/versions.ts';
import { LEDGER_SCHEMA, quoteTable } from '../../store/names.ts';
import { upgradeLedger } from '../../store/schema/ledger-version.ts';
import type { Transaction } from '../../store/store.ts';
import { nameOf } from './move.ts';

const FILLED_WHEN_MADE = ['schema_change', 'counter'];

/** Throws unless the store is empty, and gives what it has of a ledger. */
export async function requireEmpty(transaction: Transaction, place: string) {
  const { definitions } = await readCatalogue(transaction);
  const held = definitions.filter(({ kind }) => ['table', 'view', 'materialized view', 'sequence'].includes(kind));
  for (const one of held) {
    const isBare = one.kind !== 'table' || FILLED_WHEN_MADE.includes(one.name);
    const isUnused = async (): Promise<boolean> =>
      isBare || (await countRows(transaction, `(select 1 from ${quoteTable(one)} limit 1) t`)) === 0;
    if (one.schema === LEDGER_SCHEMA && (await isUnused())) continue;
    const advice = 'Restore into a new database, or move the old DuckDB file aside.';
    throw new Failure('refused', `The store ${place} is not empty: it has the ${nameOf(one)}\n${advice}`);
  }
  return held;
}

/** Makes the ledger as it was at this version, in the place of any unused one. */
export async function makeLedger(transaction: Transaction, place: string, version: number): Promise<void> {
  await transaction.lock('schema');
  for (const one of (await requireEmpty(transaction, place)).reverse())
    await transaction.run(`drop ${one.kind} ${quoteTable(one)}`);
  await upgradeLedger(transaction, ledgerVersions.slice(0, version), 0);
}
