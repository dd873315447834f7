// Brings a snapshot back into an empty store of either kind, in one transaction.
import { dirname, join } from 'node:path';
import { copyArchive } from '../../archive/copy.ts';
import { folderVault } from '../../archive/folder.ts';
import type { Vault } from '../../archive/vault.ts';
import { Failure } from '../../finding/failure.ts';
import { type Catalogue, readCatalogue } from '../../store/catalogue/catalogue.ts';
import { audit } from '../../store/ledger/acts.ts';
import { ledgerVersions } from '../../store/ledger/versions.ts';
import { parseTableName, quoteTable, quoteText } from '../../store/names.ts';
import { parentsFirst } from '../../store/parents-first.ts';
import { upgradeLedger } from '../../store/schema/ledger-version.ts';
import type { MigrationFile } from '../../store/schema/migrations.ts';
import type { Store, Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { problemsIn } from '../verify/archive.ts';
import { columnsAsText, cross, migrationsDue } from './cross.ts';
import { makeLedger, requireEmpty } from './empty.ts';
import { fillTable, readyTable } from './fill.ts';
import { ARCHIVE_FOLDER, damaged, FORMAT, type Manifest } from './manifest.ts';
import { isSameName, Move, nameOf } from './move.ts';
import { type Plan, planSchema } from './plan.ts';
import { checkRows } from './rows.ts';
import { guardSending } from './sending.ts';

export interface Order {
  readonly store: Store;
  readonly vault: Vault;
  /** The snapshot's. */
  readonly folder: string;
  readonly manifest: Manifest;
  readonly migrations: readonly MigrationFile[];
  readonly skipUnfit: boolean;
  meter(label: string, total: number): (bytes: number) => void;
}

function refuseUnfit({ unfit }: Plan, skip: boolean): void {
  const fatal = unfit.filter(({ definition }) => !skip || definition.kind === 'table');
  if (fatal.length === 0) return;
  const advice = 'Give each a variant in schema/ that this store takes. Or leave out all but tables with --skip-unfit.';
  const lines = fatal.map(({ definition, reason }) => `  ${nameOf(definition)}: ${reason}`);
  throw new Failure('refused', ['This store cannot make all that the backup has:', ...lines, advice].join('\n'));
}

/** A migration's variant may number a column from a sequence of another name, which then takes the old one's place. */
async function setSequences(transaction: Transaction, move: Move, made: Catalogue): Promise<void> {
  const { sequences, sources } = move.manifest;
  for (const sequence of sequences) {
    const isIt = (name: string | null): boolean =>
      name !== null && isSameName(move.place(parseTableName(name)), move.place(sequence));
    const columns = sources.filter((source) => isIt(source.sequence));
    const heirs = made.sources.filter((now) =>
      columns.some(
        (was) =>
          was.column === now.column && isSameName(move.place({ ...was, name: was.table }), { ...now, name: now.table }),
      ),
    );
    for (const name of [quoteTable(move.place(sequence)), ...heirs.flatMap((heir) => heir.sequence ?? [])])
      await transaction.query(`select setval(${quoteText(name)}, ${BigInt(sequence.value)}, ${sequence.used})`);
  }
}

/** Foreign keys and triggers are set aside meanwhile, so that rows go in as they were and in any order. */
async function fillStore(
  transaction: Transaction,
  engine: Engine,
  order: Order,
  move: Move,
  plan: Plan,
): Promise<void> {
  const tables = parentsFirst(order.manifest.tables, ({ table }, child) =>
    child.foreignKeys.some(({ references }) => isSameName(table, references)),
  );
  for (const statement of plan.statements) await transaction.script(statement);
  for (const table of tables.filter((saved) => move.crosses && saved.table.schema !== 'waybill'))
    await readyTable(transaction, move, table);
  const made = await readCatalogue(transaction);
  const inTheWay = made.definitions.filter(({ drop }) => drop);
  for (const { drop } of inTheWay) await transaction.script(drop!);
  for (const { table } of tables.toReversed()) await transaction.run(`delete from ${quoteTable(move.place(table))}`);
  const total = tables.reduce((sum, { bytes }) => sum + bytes, 0);
  const saving = { transaction, folder: order.folder, signal: engine.signal, onBytes: order.meter('Restoring', total) };
  for (const table of tables) await fillTable(saving, move, table);
  for (const sql of [...plan.indexes, ...inTheWay.map((one) => one.sql)]) await transaction.script(sql);
  for (const view of made.definitions.filter(({ kind }) => kind === 'materialized view'))
    await transaction.run(`refresh materialized view ${quoteTable(view)}`);
  await setSequences(transaction, move, made);
}

/** Gives how many contents the ledger counts on that the archive does not have. */
async function checkArchive(transaction: Transaction, engine: Engine, { folder, manifest }: Order): Promise<number> {
  const { problems } = await problemsIn(transaction, engine);
  const known = new Set(manifest.archive.lacking);
  const lost = [...problems.keys()].find((hash) => !known.has(hash));
  if (lost && manifest.archive.included)
    throw damaged(
      join(dirname(folder), ARCHIVE_FOLDER),
      `has no sound copy of ${lost}, and nor has the workspace's archive`,
    );
  // The backup's copy of the archive is never pruned, so it may have brought these back.
  await transaction.run('update waybill.content set removed = null where removed');
  return problems.size;
}

/** The workspace's archive may gain files even if this fails, which does no harm. */
export async function restore(engine: Engine, order: Order) {
  const { store, folder, manifest } = order;
  if (manifest.format > FORMAT || manifest.ledger > ledgerVersions.length)
    throw new Failure('usage', `The backup was made by Waybill ${manifest.waybill}. Upgrade Waybill to restore it.`);
  const [home] = await engine.transact(async (transaction) => {
    await requireEmpty(transaction, store.place);
    return transaction.query<{ name: string }>('select current_schema() as name');
  });
  for (const table of manifest.tables) await checkRows(folder, table);
  const move = new Move(manifest, store.dialect, home!.name);
  const migrations = migrationsDue(move, order.migrations);
  const begin = (transaction: Transaction) => makeLedger(transaction, store.place, manifest.ledger);
  const plan = await planSchema(store, move, migrations, begin);
  refuseUnfit(plan, order.skipUnfit);
  const copying = { signal: engine.signal, onBytes: order.meter('Copying the archive', 0) };
  const copied = await copyArchive(folderVault(join(dirname(folder), ARCHIVE_FOLDER)), order.vault, copying);
  for (const problem of copied.problems) engine.notice(problem);

  return engine.transact(async (transaction) => {
    await begin(transaction);
    await fillStore(transaction, engine, order, move, plan);
    await upgradeLedger(transaction, ledgerVersions, manifest.ledger);
    if (move.crosses) await cross(transaction, move, migrations, engine.interfaces());
    const lacking = await checkArchive(transaction, engine, order);
    const sending = await guardSending(transaction, engine, manifest);
    await audit(transaction, engine.intent, `backup of ${manifest.taken_at}`, `restored from ${folder}`);
    const as_text = await columnsAsText(transaction, move);
    const left_out = plan.unfit.map(({ definition, reason }) => ({ what: nameOf(definition), reason }));
    return { archive: { copied: copied.files, lacking }, left_out, as_text, ...sending };
  });
}
