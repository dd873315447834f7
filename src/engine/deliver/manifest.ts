// The archive's own record of what went out, which outlives a store that is restored from an older backup.
import { randomUUID } from 'node:crypto';
import type { Archive } from '../../archive/archive.ts';
import { anyOf } from '../../load/conditions.ts';
import type { Delivery } from '../../store/ledger/deliveries.ts';
import { quoteText } from '../../store/names.ts';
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
  readonly keys: readonly string[];
}

const pathAt = (time: string): string => `${FOLDER}/${time.slice(0, 10)}/${time.slice(11, 23).replace(/\D/g, '')}`;

/** By file. */
export async function originsOf(transaction: Transaction, { outboxes = {} }: Queue, deliveries: readonly Delivery[]) {
  const ids = deliveries.map(({ file_id }) => file_id);
  // The range lets DuckDB pass over the rest of each table.
  const span = `between ${Math.min(...ids)} and ${Math.max(...ids)}`;
  const isDue = Object.entries(outboxes).map(
    ([kind, table]) => `f.kind = ${quoteText(kind)} and c.source = ${quoteText(table)}`,
  );
  const files = await transaction.query<Omit<Origin, 'keys'> & { id: number; keys: string | null }>(
    `select f.id, f.kind, f.business_date as date,
       cast(to_json(array_agg(c.key) filter (where ${anyOf(...isDue)})) as text) as keys
     from waybill.file f left join (select * from waybill.covered where file_id ${span} and ${isDue.length > 0}) c on c.file_id = f.id
     where f.id ${span} and f.id in (${ids.join(', ')}) group by 1, 2, 3`,
  );
  return new Map<number, Origin>(
    files.map(({ id, keys, ...file }) => [id, { ...file, keys: JSON.parse(keys ?? '[]') }]),
  );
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
