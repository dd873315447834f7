// A file with no trailer may be loaded while its writer has only paused. When the rest comes, the tables must end as
// the whole file would leave them, so the half is backed out first.

import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { digest } from '../../archive/digest.ts';
import { kindFor } from '../../codec/kind.ts';
import type { FileKind } from '../../contract/interface/model.ts';
import { Failure } from '../../finding/failure.ts';
import type { KnownSource } from '../../store/ledger/sources.ts';
import type { Entry } from '../../transport/transport.ts';
import { backOut } from '../repair/backout.ts';
import type { Bound } from '../tables/bind.ts';
import { trailersOf } from './cut-short.ts';
import { hasFile } from './fate.ts';
import type { Inbox } from './inbox.ts';

/** What was loaded from a source that is now longer. */
export interface Shorter {
  readonly id: number;
  readonly hash: string;
  readonly size: number;
}

export function shorterThan({ contract }: Inbox, entry: Entry, source: KnownSource | undefined): Shorter | undefined {
  if (!source || source.former_name || source.size === 0 || source.size >= entry.size) return undefined;
  const layout = kindFor(contract, entry.name)?.layout;
  if (!layout || layout.framing.format === 'xml' || trailersOf(layout).length > 0) return undefined;
  const wasLoaded = hasFile(source, 'accepted') || hasFile(source, 'partial');
  return wasLoaded ? { id: source.file_id!, hash: source.content!, size: source.size } : undefined;
}

/** Whether the whole file, loaded over some of its own lines, leaves what it would alone. */
const overwritesItself = ({ identity, steps }: FileKind): boolean =>
  identity === null && steps.every(({ key, replace }) => key.length > 0 || replace !== undefined);

/** Where something has built on the half, it stands, and the whole file is judged as any other delivery would be. */
export async function withdrawHalf(
  { engine, contract }: Inbox,
  bound: Bound,
  { name, path }: { readonly name: string; readonly path: string },
  half: Shorter,
): Promise<void> {
  const seam = await buffer(createReadStream(path, { start: half.size - 1, end: half.size }));
  if (/[\r\n]/.test(seam.toString('latin1')) && overwritesItself(kindFor(contract, name)!)) return;
  const start = await digest({ name, open: () => createReadStream(path, { end: half.size - 1 }) });
  if (start.hash !== half.hash) return;
  const intent = {
    ...engine.intent,
    kind: 'backout',
    reason: `it was only the start of ${name}, which has since grown`,
  };
  await backOut({ ...engine, intent }, bound, half.id).catch((error: unknown) => {
    if (!(error instanceof Failure) || error.kind !== 'refused') throw error;
    engine.notice(`${name} has grown, but ${error.message}`);
  });
}
