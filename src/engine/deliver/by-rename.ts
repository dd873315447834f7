// A draft can be published only once, so whoever holds it, however late they wake, cannot make a second copy.
import type { Delivery } from '../../store/ledger/deliveries.ts';
import type { Draft, Endpoint } from '../../transport/transport.ts';
import type { Engine } from '../engine.ts';
import { occupantOf } from './occupant.ts';
import { DELIVERED, type Ending, inOrder, taken, type Way } from './way.ts';

const UPLOADS_AT_ONCE = 32;
/** A smaller file is uploaded in about the time that it takes to ask whether its name is free. */
const LARGE_BYTES = 1 << 20;

const draftOf = ({ name, handle }: Delivery): Draft => ({ name, handle: handle! });

/** Whether the endpoint's word that nobody removes temporary files covers this delivery's. */
export const isKept = ({ settings, transport }: Endpoint, delivery: Delivery): boolean =>
  settings.keeps_temporary_files && delivery.place === transport.place;

/** Starts no more once one has failed, and lets those that have started end. */
async function severalAtOnce<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const errors: unknown[] = [];
  const waiting = items.entries();
  const lane = async (): Promise<void> => {
    for (const [at, item] of waiting) if (errors.length === 0) results[at] = await work(item);
  };
  await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, () => lane().catch((error) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
  return results;
}

export function byRename(engine: Engine, endpoint: Endpoint): Way {
  const { transport, settings } = endpoint;

  async function publish(delivery: Delivery): Promise<Ending> {
    const draft = draftOf(delivery);
    if (await transport.publish(draft)) return DELIVERED;
    const occupant = await occupantOf(engine, transport, delivery);
    if (occupant === 'ours') return transport.discard(draft).then(() => DELIVERED);
    if (occupant === 'part' || occupant === 'other') return taken(delivery.name, transport.place);
    const published = await transport.publish(draft, { replace: occupant === 'outdated' });
    return published ? DELIVERED : taken(delivery.name, transport.place);
  }

  return {
    // Where temporary files may vanish, a crash can leave as many files `unknown` as share one record.
    atOnce: settings.keeps_temporary_files ? 1000 : 25,

    async check(delivery) {
      if (delivery.fault !== 'blocked' && delivery.size < LARGE_BYTES) return undefined;
      const occupant = await occupantOf(engine, transport, delivery);
      if (occupant === 'ours') return DELIVERED;
      return occupant === 'part' || occupant === 'other' ? taken(delivery.name, transport.place) : undefined;
    },

    async prepare(deliveries) {
      const drafts = await severalAtOnce(deliveries, ({ name, temporary_name, content }) =>
        transport.upload(name, temporary_name!, () => engine.archive.read(content)),
      );
      return drafts.map(({ handle }) => handle);
    },

    publish: (deliveries) => inOrder(deliveries, publish),

    async inspect(delivery) {
      if (await transport.survives(draftOf(delivery))) return 'unpublished';
      if (isKept(endpoint, delivery)) return 'published';
      return (await occupantOf(engine, transport, delivery)) === 'ours' ? 'published' : 'gone';
    },

    async clear(delivery) {
      if (delivery.handle !== null) await transport.discard(draftOf(delivery));
      else if (delivery.temporary_name !== null) await transport.remove(delivery.temporary_name);
    },
  };
}
