import { InUseFailure } from './failures.ts';
import { reachService } from './remote/guest.ts';
import type { DuckdbSettings, Store, StoreSettings } from './store.ts';

/** The process that holds the file may be a service that is still starting, so the wait is broken off to look for one. */
async function openEmbedded({ waitSeconds = Number.POSITIVE_INFINITY, ...settings }: DuckdbSettings): Promise<Store> {
  for (let waited = 0; ; waited++) {
    const served = await reachService(settings.path, settings.version ?? '');
    if (served) return served;
    const turn = { waitSeconds: Math.min(1, waitSeconds - waited), onWait: waited === 0 ? settings.onWait : undefined };
    try {
      return await (await import('./duckdb/store.ts')).openDuckdb({ ...settings, ...turn });
    } catch (error) {
      if (!(error instanceof InUseFailure) || waited + 1 >= waitSeconds) throw error;
    }
  }
}

/** Each driver takes about 100 ms to load, so only the one in use is imported. */
export async function openStore(settings: StoreSettings): Promise<Store> {
  return settings.kind === 'duckdb'
    ? openEmbedded(settings)
    : (await import('./postgres/store.ts')).openPostgres(settings);
}
