// At cut-over: records the files that are already in a folder, so that they are neither loaded nor reported.
import { globs } from '../../contract/glob.ts';
import { audit } from '../../store/ledger/acts.ts';
import { storedTime } from '../../store/ledger/rows.ts';
import { addSources, dropSources, type SourceRow, sourcesIn } from '../../store/ledger/sources.ts';
import type { Entry } from '../../transport/transport.ts';
import { type Inbox, isSame, stampsOf } from './inbox.ts';
import { look } from './look.ts';
import { companionsIn, readinessOf } from './readiness.ts';
import { straysIn } from './strays.ts';

/** `patterns` narrow it to some of the names. Gives the files, in the order of their names. */
export async function markSeen(inbox: Inbox, patterns: readonly string[]): Promise<Entry[]> {
  const { engine, folder } = inbox;
  const view = await look(inbox, true);
  const strays = new Set(await straysIn(inbox, view));
  const chosen = globs(patterns.length > 0 ? patterns : ['*']);
  const fresh = [...view.listing.values()]
    .filter((entry) => chosen.test(entry.name) && (strays.has(entry.name) || readinessOf(inbox, view, entry)))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return inbox.write(async (transaction) => {
    const earlier = await sourcesIn(
      transaction,
      folder,
      fresh.map(({ name }) => name),
    );
    const entries = fresh.filter(
      (entry) => earlier.get(entry.name)?.state !== 'taken' || !isSame(earlier.get(entry.name), entry),
    );
    const versions = await transaction.query<{ version: number }>(
      `select nextval('waybill.serial') as version from generate_series(1, ${entries.length})`,
    );
    const rows = entries.map(
      ({ name, size, modified }, at): SourceRow => ({
        name,
        version: versions[at]!.version,
        state: 'seen',
        size,
        modified,
        companions: stampsOf(companionsIn(inbox, view.listing, name)),
        seen_at: storedTime(engine.now()),
      }),
    );
    await dropSources(
      transaction,
      entries.flatMap(({ name }) => earlier.get(name) ?? []),
    );
    await addSources(transaction, folder, rows);
    const result = rows.length > 0 ? `${rows.length} recorded as seen` : 'nothing to do';
    await audit(transaction, engine.intent, `interface ${folder.interface}`, result);
    return entries;
  });
}
