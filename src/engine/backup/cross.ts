// What must change when a ledger and its tables move from one kind of store to the other.
import type { Interface } from '../../contract/interface/model.ts';
import { Failure } from '../../finding/failure.ts';
import { standingEffects } from '../../store/ledger/effects.ts';
import { parseTableName, quoteName, quoteTable, tableText } from '../../store/names.ts';
import { recordChange } from '../../store/schema/applied.ts';
import { isOurs } from '../../store/schema/layout-tables.ts';
import { type Migration, type MigrationFile, migrationsFor } from '../../store/schema/migrations.ts';
import type { Transaction } from '../../store/store.ts';
import { indexTarget, targetsOf } from '../tables/targets.ts';
import { printAfresh } from './fingerprints.ts';
import { isSameName, type Move } from './move.ts';

/** This store's variants of the migrations that the snapshot had. Between stores of one kind, the snapshot says it all. */
export function migrationsDue({ manifest, dialect, crosses }: Move, files: readonly MigrationFile[]): Migration[] {
  if (!crosses) return [];
  const theirs = new Map(migrationsFor(files, manifest.store).map((one) => [String(one.number), one.fingerprint]));
  const applied = Object.keys(manifest.migrations);
  const other = applied.find((number) => theirs.get(number) !== manifest.migrations[number]);
  if (other !== undefined)
    throw new Failure(
      'usage',
      `schema/ does not have migration ${other} as it was applied to the store that was backed up`,
    );
  return migrationsFor(files, dialect.name).filter(({ number }) => applied.some((last) => BigInt(last) >= number));
}

async function renameTargets(transaction: Transaction, { manifest, home }: Move): Promise<void> {
  const [from, to] = [manifest.home, home].map((schema) => `${quoteName(schema)}.`) as [string, string];
  const named = manifest.tables.filter(({ table }) => table.schema === 'waybill' && !table.name.startsWith('shadow_'));
  for (const { table } of named.filter(({ columns }) => columns.some(({ name }) => name === 'target')))
    await transaction.run(
      `update ${quoteTable(table)} set target = cast($2 as text) || substr(target, ${[...from].length + 1}) where starts_with(target, $1)`,
      [from, to],
    );
}

/** A shadow keeps its name, by which effects know it, and takes the types that its table has here. */
async function fitShadow(transaction: Transaction, move: Move, shadow: string, target: string): Promise<void> {
  const [copies, table] = [
    await transaction.describe(parseTableName(shadow)),
    await transaction.describe(parseTableName(target)),
  ];
  if (!copies || !table) return;
  const typeThen = (of: typeof table, name: string): string | undefined =>
    move.manifest.tables
      .find((saved) => isSameName(move.place(saved.table), of.table))
      ?.columns.find((column) => column.name === name)?.nativeType;
  for (const { name, nativeType } of table.columns) {
    const copy = copies.columns.find((column) => column.name === name);
    if (!copy || copy.nativeType === nativeType || typeThen(copies, name) !== typeThen(table, name)) continue;
    const column = quoteName(name);
    await transaction.run(
      `alter table ${shadow} alter column ${column} type ${nativeType} using cast(${column} as ${nativeType})`,
    );
  }
  if (transaction.dialect.needsIndexes) await transaction.run(`create index on ${shadow} (_effect)`);
}

async function indexTargets(transaction: Transaction, contracts: readonly Interface[]): Promise<void> {
  for (const contract of contracts) {
    for (const name of targetsOf(contract)) {
      const table = await transaction.describe(parseTableName(name));
      if (table && isOurs(table)) await indexTarget(transaction, contract, name);
    }
  }
}

/** Those whose type this store lacks, unless a migration gave them one. */
export async function columnsAsText(transaction: Transaction, move: Move): Promise<string[]> {
  const names: string[] = [];
  for (const { table, columns } of move.manifest.tables.filter((saved) => saved.table.schema !== 'waybill')) {
    for (const { name } of columns.filter((column) => !move.typeOf(column))) {
      const made = (await transaction.describe(move.place(table)))!.columns.find((column) => column.name === name)!;
      if (made.type?.kind === 'text') names.push(`${tableText(move.place(table))}.${name}`);
    }
  }
  return names;
}

export async function cross(
  transaction: Transaction,
  move: Move,
  migrations: readonly Migration[],
  contracts: readonly Interface[],
): Promise<void> {
  await transaction.run(`delete from waybill.schema_change where kind = 'migration'`);
  for (const { number, fingerprint } of migrations)
    await recordChange(transaction, 'migration', String(number), fingerprint);
  await renameTargets(transaction, move);
  const firsts = `id in (select min(id) from waybill.effect where undone_by is null group by (cast(undo as json) ->> 'shadow'))`;
  for (const { undo, target } of await standingEffects(transaction, firsts, []))
    if (undo.shadow) await fitShadow(transaction, move, undo.shadow, target);
  await indexTargets(transaction, contracts);
  await printAfresh(transaction, new Set(move.manifest.edited));
}
