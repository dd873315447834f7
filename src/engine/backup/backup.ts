// Takes one snapshot of the whole store, and then copies what is new in the archive.
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Copied, copyArchive } from '../../archive/copy.ts';
import { folderVault } from '../../archive/folder.ts';
import { archiveIn } from '../../archive/shelf.ts';
import { isOrphan, makersMark } from '../../archive/staging.ts';
import type { Vault } from '../../archive/vault.ts';
import { readCatalogue, tablesIn } from '../../store/catalogue/catalogue.ts';
import { exactSettings } from '../../store/catalogue/values.ts';
import { quoteTable, tableText } from '../../store/names.ts';
import { appliedChanges } from '../../store/schema/applied.ts';
import { makeFolder, syncFolder } from '../../transport/folder/durable.ts';
import type { Engine } from '../engine.ts';
import { problemsIn } from '../verify/archive.ts';
import { editedEffects } from './fingerprints.ts';
import {
  ARCHIVE_FOLDER,
  FORMAT,
  type Manifest,
  type SavedTable,
  snapshotName,
  witnessOf,
  writeManifest,
} from './manifest.ts';
import { type Saving, saveRows } from './rows.ts';

const UNFINISHED = '.unfinished-';

export interface Order {
  readonly folder: string;
  readonly vault: Vault;
  readonly withArchive: boolean;
  readonly version: string;
  meter(label: string): (bytes: number) => void;
}

async function saveStore(saving: Omit<Saving, 'onBytes'>, { meter }: Order) {
  const { transaction } = saving;
  const isServer = transaction.dialect.name === 'postgres';
  await transaction.script(exactSettings(transaction.dialect));
  const catalogue = await readCatalogue(transaction);
  const definitions = tablesIn(catalogue);
  // A table that was emptied or rewritten after the snapshot began would look empty in it.
  if (isServer) await transaction.run(`lock table ${definitions.map(quoteTable).join(', ')} in access share mode`);
  const tables: SavedTable[] = [];
  for (const [at, definition] of definitions.entries()) {
    const table = await transaction.describe(definition);
    if (!table) continue;
    const name = tableText(definition);
    // The rows of a table's heirs are saved with those, and the rows of its partitions with it.
    const only = isServer && !/\) partition by /.test(definition.sql) ? 'only' : '';
    const from = `${only} ${quoteTable(definition)} ${name === 'waybill.node' ? 'where false' : ''}`;
    const file = `${at + 1}-${name.replace(/[^\w.-]/g, '_')}.jsonl.gz`;
    tables.push(await saveRows({ ...saving, onBytes: meter(`Saving ${name}`) }, table, from, file));
  }
  return {
    store: transaction.dialect.name,
    ledger: (await appliedChanges(transaction, 'ledger')).size,
    migrations: Object.fromEntries(await appliedChanges(transaction, 'migration')),
    ...catalogue,
    tables,
    edited: await editedEffects(transaction),
  };
}

async function openDraft(folder: string, name: string): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const left of await readdir(folder))
    if (left.startsWith(UNFINISHED) && isOrphan(left.slice(UNFINISHED.length)))
      await rm(join(folder, left), { recursive: true, force: true });
  const draft = join(folder, UNFINISHED + makersMark() + name);
  await makeFolder(draft, dirname(folder));
  return draft;
}

/** The snapshot appears whole or not at all. Bytes are archived before the ledger names them, so the copy lacks none. */
export async function backUp(
  engine: Engine,
  order: Order,
): Promise<{ path: string; manifest: Manifest; copied: Copied }> {
  const { folder, vault, withArchive, meter } = order;
  const { signal } = engine;
  const taken_at = new Date().toISOString();
  const path = join(folder, snapshotName(taken_at));
  const draft = await openDraft(folder, snapshotName(taken_at));
  try {
    const copy = folderVault(join(folder, ARCHIVE_FOLDER));
    const { saved, copied, problems } = await engine.transact(
      async (transaction) => ({
        saved: await saveStore({ transaction, folder: draft, signal }, order),
        copied: withArchive
          ? await copyArchive(vault, copy, { signal, onBytes: meter('Copying the archive') })
          : { files: 0, problems: [] },
        ...(await problemsIn(transaction, { archive: withArchive ? archiveIn(async () => copy) : engine.archive })),
      }),
      { mode: 'read-only' },
    );
    const archive = { place: vault.place, included: withArchive, lacking: [...problems.keys()] };
    const manifest = { format: FORMAT, waybill: order.version, taken_at, archive, ...saved };
    await writeManifest(draft, manifest);
    await engine.archive.notes.write(witnessOf(taken_at), Buffer.from(JSON.stringify({ path })));
    await syncFolder(draft);
    await rename(draft, path);
    await syncFolder(folder);
    return { path, manifest, copied };
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
