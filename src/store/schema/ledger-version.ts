import { Failure } from '../../finding/failure.ts';
import type { Dialect, Store, Transaction } from '../store.ts';
import { lockSchema, readApplied, recordChange } from './applied.ts';

/** Any number of statements. The ledger's schema exists by the time that the first one runs. */
export type LedgerMigration = string | ((dialect: Dialect) => string);

/** Brings the ledger to the version `migrations.length`, in one transaction. The list may only ever grow. */
export async function migrateLedger(store: Store, migrations: readonly LedgerMigration[]): Promise<void> {
  const versionOf = (applied: ReadonlyMap<string, string>): number => {
    if (applied.size <= migrations.length) return applied.size;
    throw new Failure(
      'usage',
      `The store ${store.place} was made by a newer Waybill: its ledger is at version ${applied.size}, ` +
        `and this one knows up to ${migrations.length}. Upgrade Waybill to use it.`,
    );
  };
  if (versionOf(await readApplied(store, 'ledger')) === migrations.length) return;
  await store.transaction(async (transaction) =>
    upgradeLedger(transaction, migrations, versionOf(await lockSchema(transaction, 'ledger'))),
  );
}

/** For a ledger that is at the version `from`. */
export async function upgradeLedger(
  transaction: Transaction,
  migrations: readonly LedgerMigration[],
  from: number,
): Promise<void> {
  for (let version = from; version < migrations.length; version++) {
    const migration = migrations[version]!;
    await recordChange(transaction, 'ledger', String(version + 1));
    await transaction.script(typeof migration === 'string' ? migration : migration(transaction.dialect));
  }
}
