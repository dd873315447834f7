import type { LedgerMigration } from '../schema/ledger-version.ts';
import { accountTables } from './accounts.ts';
import { alertTables } from './alerts.ts';
import { answerTables } from './answers.ts';
import { arrivalTables } from './arrivals.ts';
import { deliveryTables } from './deliveries.ts';
import { dispatchedTables } from './dispatched.ts';
import { followUpTables } from './follow-ups.ts';
import { newsTables } from './news.ts';
import { nodeTables } from './nodes.ts';
import { noticeTables } from './notices.ts';
import { outlineTables } from './outlines.ts';
import type { LedgerPart } from './part.ts';
import { pauseTables } from './pauses.ts';
import { pruningColumns } from './pruning.ts';
import { sendTables } from './sends.ts';
import { sourceTables } from './sources.ts';
import { startTables } from './starts.ts';
import { ledgerIndexes, ledgerTables } from './tables.ts';
import { wrappingColumns } from './wrapping.ts';

const version =
  (...parts: readonly LedgerPart[]): LedgerMigration =>
  ({ needsIndexes }) =>
    parts.map(({ tables, indexes = '' }) => tables + (needsIndexes ? indexes : '')).join('\n');

/** A store's version is how many of these it has had. Add to the end, and change none that has been released. */
export const ledgerVersions: readonly LedgerMigration[] = [
  version({ tables: ledgerTables, indexes: ledgerIndexes }),
  version(
    pauseTables,
    accountTables,
    outlineTables,
    nodeTables,
    alertTables,
    deliveryTables,
    answerTables,
    startTables,
    noticeTables,
    newsTables,
    followUpTables,
    arrivalTables,
    sendTables,
    sourceTables,
    wrappingColumns,
    pruningColumns,
    dispatchedTables,
  ),
];
