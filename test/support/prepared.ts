// Making a ledger, or an example's whole store, costs more than most tests, so it is done once and copied for each.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Context } from '../../src/operations/context.ts';
import { openSchema } from '../../src/operations/premises/store.ts';
import { lastingDatabase, type StoreKind } from './stores.ts';
import { root } from './waybill.ts';

/** A database's URL, or the bytes of a DuckDB file. */
export type Prepared = { url?: string; bytes?: Buffer };

const prepared = new Map<string, Promise<Prepared>>();

export function copyExample(example: string, directory: string): void {
  cpSync(join(root, 'examples', example), directory, { recursive: true, filter: (path) => !path.endsWith('.waybill') });
}

async function prepare(kind: StoreKind, example?: string): Promise<Prepared> {
  const directory = mkdtempSync(join(tmpdir(), 'waybill-test-'));
  if (example) copyExample(example, directory);
  else writeFileSync(join(directory, 'waybill.yaml'), '');
  const url = kind === 'postgres' ? await lastingDatabase() : undefined;
  const context = new Context({ directory, environment: { WAYBILL_STORE: url }, notice() {} });
  await openSchema(context).finally(() => context.close());
  const bytes = url ? undefined : readFileSync(join(directory, '.waybill', 'store.duckdb'));
  rmSync(directory, { recursive: true });
  return { url, bytes };
}

/** With no example, it has only an unused ledger. */
export function preparedStore(kind: StoreKind, example?: string): Promise<Prepared> {
  const key = `${kind} ${example}`;
  if (!prepared.has(key)) prepared.set(key, prepare(kind, example));
  return prepared.get(key)!;
}
