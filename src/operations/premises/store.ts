import { ensureTarget, targetsOf } from '../../engine/tables/targets.ts';
import { ledgerVersions } from '../../store/ledger/versions.ts';
import { parseTableName } from '../../store/names.ts';
import { openStore } from '../../store/open.ts';
import { migrateLedger } from '../../store/schema/ledger-version.ts';
import { applyMigrations } from '../../store/schema/migrations.ts';
import { seedReference } from '../../store/schema/reference.ts';
import type { Store, Transaction } from '../../store/store.ts';
import { packageVersion } from '../../workspace/package.ts';
import type { Context } from '../context.ts';
import { csvRows } from '../files/csv-rows.ts';

/** As it is found, perhaps with no ledger. */
export function openBareStore(context: Context): Promise<Store> {
  const address = context.workspace.storeAddress();
  const onWait = ({ pid }: { readonly pid: number | null }): void =>
    context.caller.notice(
      `Waiting for ${pid === null ? 'another process' : `process ${pid}`} to finish with the store`,
    );
  return context.premises.store(() =>
    openStore(address.kind === 'duckdb' ? { ...address, onWait, version: packageVersion() } : address),
  );
}

/** For a command that needs none of the user's tables. */
export async function openLedger(context: Context): Promise<Store> {
  const store = await openBareStore(context);
  await context.premises.prepare('ledger', '', () => migrateLedger(store, ledgerVersions));
  return store;
}

export async function readLedger<T>(context: Context, read: (transaction: Transaction) => Promise<T>): Promise<T> {
  return (await openLedger(context)).transaction(read, { mode: 'read-only' });
}

export async function writeLedger<T>(context: Context, write: (transaction: Transaction) => Promise<T>): Promise<T> {
  return (await openLedger(context)).transaction(write);
}

/** Makes those of the interfaces' tables that are `wanted` and missing. */
function makeMissing(store: Store, context: Context, wanted: (table: string) => boolean): Promise<void> {
  const make = async (transaction: Transaction): Promise<void> => {
    for (const contract of context.workspace.contracts.soundInterfaces()) {
      for (const name of targetsOf(contract).filter(wanted))
        if (!(await transaction.describe(parseTableName(name)))) await ensureTarget(transaction, contract, name);
    }
  };
  return store.transaction(make, { retries: 3 });
}

/** The store with the migrations of schema/ and the rows of reference/. */
export async function openSchema(context: Context): Promise<Store> {
  const store = await openLedger(context);
  const references = context.workspace.references().map(({ table, path }) => ({ name: table, path }));
  const supply = async (missing: string): Promise<void> => {
    const isIt = (name: string): boolean => name === missing || parseTableName(name).name === missing;
    await makeMissing(store, context, isIt);
    await seedReference(
      store,
      references.filter(({ name }) => isIt(name)),
      csvRows,
    );
  };
  const migrations = context.workspace.migrations();
  await context.premises.prepare('schema', JSON.stringify([migrations, references]), async () => {
    await applyMigrations(store, migrations, { supply });
    await seedReference(store, references, csvRows);
  });
  return store;
}

/** The same with every interface's tables, so that a query finds them before anything has been loaded. */
export async function openReadyStore(context: Context): Promise<Store> {
  const store = await openSchema(context);
  await makeMissing(store, context, () => true);
  return store;
}
