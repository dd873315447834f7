// Whether a listed file is a new delivery, and whether all that must come with it has come.

import { nameFrom } from '../../contract/companion.ts';
import type { KnownSource } from '../../store/ledger/sources.ts';
import type { Entry } from '../../transport/transport.ts';
import { hasFile, isTaken } from './fate.ts';
import { type Inbox, isSame, sinceSeen, stampsOf } from './inbox.ts';
import type { View } from './look.ts';
import { companionsOf } from './names.ts';

export interface Delivered {
  readonly entry: Entry;
  /** Its marker and sidecars, as far as they are there. */
  readonly companions: readonly Entry[];
  /** Whether it has waited, unchanged, for as long as the contract allows. */
  readonly overdue: boolean;
}

export interface Awaited extends Delivered {
  /** What it waits for. */
  readonly lacks: string;
}

export function companionsIn({ contract }: Inbox, listing: View['listing'], name: string): Entry[] {
  return companionsOf(contract).flatMap((template) => listing.get(nameFrom(template, name)) ?? []);
}

export const itsEnd = ({ receive }: Inbox): string =>
  `its trailer, and is rejected if it stays cut short for ${receive.wait}`;

/** A rejected file is judged again when its checksum or signature is mended. */
function isDealtWith(inbox: Inbox, view: View, source: KnownSource): boolean {
  if (source.state === 'seen') return true;
  if (!isTaken(source)) return false;
  if (!hasFile(source, 'rejected') || source.former_name) return true;
  const companions = companionsIn(inbox, view.listing, source.name);
  return companions.length < companionsOf(inbox.contract).length || stampsOf(companions) === source.companions;
}

/** Undefined for a file that is no new delivery. */
export function readinessOf(inbox: Inbox, view: View, entry: Entry): Delivered | Awaited | undefined {
  const { contract, receive } = inbox;
  const source = view.sources.get(entry.name);
  const same = isSame(source, entry);
  if ((same && isDealtWith(inbox, view, source!)) || !inbox.claims(entry.name)) return undefined;
  const companions = companionsIn(inbox, view.listing, entry.name);
  const overdue = receive.waitMilliseconds === 0 || (same && sinceSeen(inbox, source!) >= receive.waitMilliseconds);
  const delivered = { entry, companions, overdue };
  const wanted = companionsOf(contract).map((template) => nameFrom(template, entry.name));
  const missing = wanted.filter((name) => !view.listing.has(name));
  // Without its marker a file is never collected. Without a sidecar it is in the end, to be rejected.
  if (receive.marker && missing.includes(nameFrom(receive.marker, entry.name)))
    return { ...delivered, lacks: nameFrom(receive.marker, entry.name) };
  if (overdue || (same && source!.state === 'taken')) return delivered;
  if (missing.length > 0) return { ...delivered, lacks: missing.join(' and ') };
  if (same && source!.state === 'cut-short') return { ...delivered, lacks: itsEnd(inbox) };
  // Those of the last delivery, left in place, say nothing of this one.
  const used = new Set(source?.state === 'cut-short' ? [] : source?.companions.split('\n'));
  const stale = companions.find((companion) => companion.precise && used.has(stampsOf([companion])));
  return stale ? { ...delivered, lacks: `a new ${stale.name}` } : delivered;
}
