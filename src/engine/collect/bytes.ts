// Whether a source still holds the bytes that were read from it.
import { digest, stampOf } from '../../archive/digest.ts';
import type { SourceRow } from '../../store/ledger/sources.ts';
import type { Entry } from '../../transport/transport.ts';
import { type Inbox, isSame } from './inbox.ts';

/** Null for a file that is on a server, or has gone. */
export async function localStamp({ transport }: Inbox, name: string): Promise<string | null> {
  return transport.pathOf ? stampOf(transport.pathOf(name)).catch(() => null) : null;
}

/** Whether that is sure without reading it. On this machine even a writer that sets the time back is found out. */
export async function isPlainlyUnchanged(inbox: Inbox, source: SourceRow, entry: Entry): Promise<boolean> {
  if (!isSame(source, entry)) return false;
  if (!inbox.transport.pathOf) return entry.precise;
  return Boolean(source.stamp) && source.stamp === (await localStamp(inbox, source.name));
}

export async function hashesTheSame({ transport, engine }: Inbox, { name, content }: SourceRow): Promise<boolean> {
  return (await digest({ name, open: () => transport.read(name) }, engine)).hash === content;
}

export async function isUnchanged(inbox: Inbox, source: SourceRow): Promise<boolean> {
  const entry = await inbox.transport.stat(source.name);
  if (!isSame(entry, source)) return false;
  if (await isPlainlyUnchanged(inbox, source, entry!)) return true;
  return (await hashesTheSame(inbox, source)) && isSame(await inbox.transport.stat(source.name), source);
}
