import type { LedgerMigration } from '../schema/ledger-version.ts';
import { ledgerIndexes, ledgerTables } from './tables.ts';

/** A store's version is how many of these it has had. Add to the end, and change none that has been released. */
export const ledgerVersions: readonly LedgerMigration[] = [
  (dialect) => ledgerTables + (dialect.needsIndexes ? ledgerIndexes : ''),
];
