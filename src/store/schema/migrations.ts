import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { Failure } from '../../finding/failure.ts';
import { SqlFailure } from '../failures.ts';
import type { Dialect, Store } from '../store.ts';
import { lockSchema, placed, readApplied, recordChange } from './applied.ts';

export interface MigrationFile {
  /** Such as `001_views.sql` or `schema/002_index.postgres.sql`. */
  readonly name: string;
  readonly text: string;
}

export interface MigrationOptions {
  /**
   * Called when a migration names a table that does not exist, as a view does over a table that a layout or a
   * reference file makes. The migration is then tried again.
   */
  readonly supply?: (table: string) => Promise<unknown>;
}

export interface Migration extends MigrationFile {
  readonly number: bigint;
  readonly variant: string | undefined;
  readonly fingerprint: string;
}

/** Applies the user's migrations that are still due, each in its own transaction, and gives their names. */
export async function applyMigrations(
  store: Store,
  files: readonly MigrationFile[],
  options: MigrationOptions = {},
): Promise<string[]> {
  if (files.length === 0) return [];
  const migrations = migrationsFor(files, store.dialect.name);
  const applied = await readApplied(store, 'migration');
  const names: string[] = [];
  for (const migration of migrations.filter((candidate) => isDue(candidate, applied))) {
    if (await apply(store, migration, options)) names.push(migration.name);
  }
  return names;
}

function readMigration({ name, text }: MigrationFile): Migration {
  const [, number, variant] = /^(\d+).*?(?:\.(duckdb|postgres))?\.sql$/.exec(basename(name)) ?? [];
  if (number === undefined) {
    throw new Failure(
      'usage',
      `${name}: a migration's name starts with its number and ends in .sql, as in 001_views.sql`,
    );
  }
  // A checkout on another system may change these, and the migration is still the same.
  const sql = text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const fingerprint = createHash('sha256').update(sql.trimEnd()).digest('hex');
  return { name, text: sql, number: BigInt(number), variant, fingerprint };
}

/** In order, with the variant for this store of each. */
export function migrationsFor(files: readonly MigrationFile[], store: Dialect['name']): Migration[] {
  const migrations = files.map(readMigration);
  const chosen = new Map<bigint, Migration>();
  for (const variant of [undefined, store]) {
    for (const migration of migrations.filter((candidate) => candidate.variant === variant)) {
      const rival = chosen.get(migration.number);
      if (rival && rival.variant === variant) {
        throw new Failure(
          'usage',
          `${rival.name} and ${migration.name} have the same number, so their order is unclear`,
        );
      }
      chosen.set(migration.number, migration);
    }
  }
  return [...chosen.values()].sort((a, b) => Number(a.number - b.number));
}

function isDue({ name, number, fingerprint }: Migration, applied: ReadonlyMap<string, string>): boolean {
  const recorded = applied.get(String(number));
  if (recorded === fingerprint) return false;
  if (recorded !== undefined) {
    throw new Failure(
      'usage',
      `${name} has changed since it was applied. Put it back, and make the change in a new migration.`,
    );
  }
  const later = [...applied.keys()].findLast((other) => BigInt(other) > number);
  if (later === undefined) return true;
  throw new Failure(
    'usage',
    `${name} is new, but migration ${later} has already been applied. Give it the next number.`,
  );
}

async function apply(store: Store, migration: Migration, { supply }: MigrationOptions): Promise<boolean> {
  refuseTransactionControl(migration);
  const supplied = new Set<string>();
  for (;;) {
    try {
      return await store.transaction(async (transaction) => {
        if ((await lockSchema(transaction, 'migration')).has(String(migration.number))) return false;
        await recordChange(transaction, 'migration', String(migration.number), migration.fingerprint);
        await transaction.script(migration.text);
        return true;
      });
    } catch (error) {
      const missing = error instanceof SqlFailure ? error.missingTable : undefined;
      if (missing === undefined || supplied.has(missing) || !supply) throw placed(migration.name, error);
      // It is tried again even if there was nothing to make, since another process may just have made it.
      await supply(missing);
      supplied.add(missing);
    }
  }
}

/** What followed a `commit` could fail and leave the migration half applied. */
function refuseTransactionControl({ name, text }: Migration): void {
  const bare = text.replace(/--.*|\/\*[\s\S]*?\*\/|'[^']*'|"[^"]*"|(\$\w*\$)[\s\S]*?\1/g, ' ');
  const word = /(?:^|;)\s*(begin|commit|rollback|start)(?:\s+(?:transaction|work))?\s*(?:;|$)/i.exec(bare)?.[1];
  if (word)
    throw new Failure(
      'usage',
      `${name}: leave out ${word.toUpperCase()}, since each migration runs in a transaction already`,
    );
}
