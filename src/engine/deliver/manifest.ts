// The archive's own record of what went out, which outlives a store that is restored from an older backup.
import { randomUUID } from 'node:crypto';
import type { Archive } from '../../archive/archive.ts';
import type { Delivery } from '../../store/ledger/deliveries.ts';

const FOLDER = 'outbound';

/** A file that was about to be published. One whose attempt failed is noted again at the next. */
export interface Dispatch {
  readonly interface: string;
  readonly file: number;
  readonly name: string;
  readonly sha256: string;
  readonly size: number;
  /** The real time, since it is compared with a backup's. */
  readonly at: string;
}

const pathAt = (time: string): string => `${FOLDER}/${time.slice(0, 10)}/${time.slice(11, 23).replace(/\D/g, '')}`;

export function noteDispatches(archive: Archive, deliveries: readonly Delivery[]): Promise<void> {
  const at = new Date().toISOString();
  const dispatches = deliveries.map(
    (one): Dispatch => ({
      interface: one.interface,
      file: one.file_id,
      name: one.name,
      sha256: one.content,
      size: one.size,
      at,
    }),
  );
  return archive.notes.write(`${pathAt(at)}-${randomUUID()}.json`, Buffer.from(JSON.stringify(dispatches)));
}

/** Oldest first. */
export async function* dispatchesSince(archive: Archive, since: Date): AsyncGenerator<Dispatch> {
  const first = pathAt(since.toISOString());
  for (const name of await archive.notes.list(FOLDER))
    if (name >= first) yield* JSON.parse(String(await archive.notes.read(name)));
}
