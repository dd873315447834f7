// Lists a folder, and brings what the ledger believes of it up to date.
import { storedTime } from '../../store/ledger/rows.ts';
import {
  type KnownSource,
  markConfirmed,
  markGone,
  markRenamed,
  type Renaming,
  sourcesIn,
} from '../../store/ledger/sources.ts';
import type { Entry } from '../../transport/transport.ts';
import { hashesTheSame } from './bytes.ts';
import { fateOf, hasFile, isTaken } from './fate.ts';
import { type Inbox, isSame, sinceSeen } from './inbox.ts';
import { sparingly } from './memory.ts';

export interface View {
  readonly listing: ReadonlyMap<string, Entry>;
  readonly sources: ReadonlyMap<string, KnownSource>;
  /** When the listing began, by `performance.now`. */
  readonly at: number;
}

/** How long a source may be written again with no change to a coarse time, and how long one with no time is watched. */
const RECENT = { coarse: 10 * 60_000, none: 24 * 3_600_000 };

const isRecent = (inbox: Inbox, source: KnownSource): boolean =>
  sinceSeen(inbox, source) < (source.modified === null ? RECENT.none : RECENT.coarse);

/** A rename that a crash or a lost reply left unrecorded. Where both names survive, the new one is hidden. */
function unrecorded(inbox: Inbox, { sources }: View, listing: Map<string, Entry>): Renaming[] {
  const renamings: Renaming[] = [];
  for (const source of sources.values()) {
    const fate = fateOf(inbox, source);
    if (typeof fate === 'string' || fate.folder !== undefined) continue;
    if (!isSame(listing.get(fate.name), source)) continue;
    if (!isSame(listing.get(source.name), source)) renamings.push({ source, name: fate.name, stamp: null });
    else if (!sources.has(fate.name)) listing.delete(fate.name);
  }
  return renamings;
}

/** Hashes again the sources that may have changed unseen. One that cannot be read now is tried on the next pass. */
async function rehash(inbox: Inbox, { sources, listing }: View) {
  const [changed, confirmed]: [KnownSource[], KnownSource[]] = [[], []];
  for (const source of sources.values()) {
    const entry = listing.get(source.name);
    if (!entry || entry.precise || !isSame(entry, source) || !isTaken(source) || source.former_name) continue;
    if (source.confirmed_at && !hasFile(source, 'rejected')) continue;
    const isLast = !source.confirmed_at && !isRecent(inbox, source);
    const same = await sparingly(inbox, `hash ${source.version} ${isLast}`, () =>
      hashesTheSame(inbox, source).catch(() => undefined),
    );
    if (same === false) changed.push(source);
    else if (same && isLast) confirmed.push(source);
  }
  return { changed, confirmed };
}

/** With `again`, it is the second look of a pass, and fetches nothing. */
export async function look(inbox: Inbox, again = false): Promise<View> {
  const { engine, folder, transport } = inbox;
  // The ledger is read first, so that no source recorded since the listing is taken to have gone.
  const sources = await engine.transact((transaction) => sourcesIn(transaction, folder));
  const at = performance.now();
  const listing = new Map((await transport.list()).map((entry) => [entry.name, entry]));
  const view = { listing, sources, at };
  const renamings = unrecorded(inbox, view, listing);
  const renamed = new Set(renamings.map(({ source }) => source));
  const { changed, confirmed } = again ? { changed: [], confirmed: [] } : await rehash(inbox, view);
  const gone = [...sources.values()].filter((source) => !listing.has(source.name) && !renamed.has(source));
  if (renamings.length + gone.length + changed.length + confirmed.length === 0) return view;
  await inbox.write(async (transaction) => {
    await markGone(transaction, [...gone, ...changed]);
    await markConfirmed(transaction, confirmed, storedTime(engine.now()));
    for (const renaming of renamings) await markRenamed(transaction, folder, renaming);
  });
  for (const { name } of [...gone, ...changed, ...renamed]) sources.delete(name);
  for (const { source, name } of renamings)
    sources.set(name, { ...source, name, former_name: source.former_name ?? source.name, stamp: null });
  return view;
}
