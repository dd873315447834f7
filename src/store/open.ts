import type { Store, StoreSettings } from './store.ts';

/** Each driver takes about 100 ms to load, so only the one in use is imported. */
export async function openStore(settings: StoreSettings): Promise<Store> {
  return settings.kind === 'duckdb'
    ? (await import('./duckdb/store.ts')).openDuckdb(settings)
    : (await import('./postgres/store.ts')).openPostgres(settings);
}
