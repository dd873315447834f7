// The archive's own record of what went out, which outlives a store that is restored from an older backup.
import { randomUUID } from 'node:crypto';
import type { Archive } from '../../archive/archive.ts';
import type { Delivery } from '../../store/ledger/deliveries.ts';
import type { Transaction } from '../../store/store.ts';
import type { Queue } from './moves.ts';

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

/** What a file was made from, by which one made of the same is known whatever its name and its bytes. */
export interface Origin {
  readonly kind: string;
  readonly date: string | null;
  /** Of an outbox's due rows. */
  readonly keys: string[];
}

const pathAt = (time: string): string => `${FOLDER}/${time.slice(0, 10)}/${time.slice(11, 23).replace(/\D/g, '')}`;

/** By file. */
export async function originsOf(transaction: Transaction, { outboxes = {} }: Queue, deliveries: readonly Delivery[]) {
  const ids = deliveries.map(({ file_id }) => file_id);
  const span = `between ${Math.min(...ids)} and ${Math.max(...ids)}`;
  const files = await transaction.query<{ id: number; kind: string; date: string | null }>(
    `select id, kind, business_date as date from waybill.file where id ${span} and id in (${ids.join(', ')})`,
  );
  const origins = new Map(files.map(({ id, kind, date }): [number, Origin] => [id, { kind, date, keys: [] }]));
  for (const [kind, table] of Object.entries(outboxes)) {
    const ofKind = files.filter((file) => file.kind === kind).map(({ id }) => id);
    if (ofKind.length === 0) continue;
    const query = `select file_id, key from waybill.covered where file_id ${span} and file_id in (${ofKind.join(', ')}) and source = $1`;
    for await (const { rows } of transaction.stream(query, [table]))
      for (const [id, key] of rows) origins.get(id as number)!.keys.push(key as string);
  }
  return origins;
}

export function noteDispatches(
  archive: Archive,
  deliveries: readonly Delivery[],
  origins: ReadonlyMap<number, Origin>,
): Promise<void> {
  const at = new Date().toISOString();
  const dispatches = deliveries.map((one): Dispatch & Origin => ({
    interface: one.interface,
    file: one.file_id,
    name: one.name,
    sha256: one.content,
    size: one.size,
    at,
    ...origins.get(one.file_id)!,
  }));
  return archive.notes.write(`${pathAt(at)}-${randomUUID()}.json`, Buffer.from(JSON.stringify(dispatches)));
}

/** Oldest first. */
export async function* dispatchesSince(archive: Archive, since: Date): AsyncGenerator<Dispatch & Origin> {
  const first = pathAt(since.toISOString());
  for (const name of await archive.notes.list(FOLDER))
    if (name >= first) yield* JSON.parse(String(await archive.notes.read(name)));
}
