// A draft can be published only once, so whoever holds it, however late they wake, cannot make a second copy.
import type { Delivery } from '../../store/ledger/deliveries.ts';
import { severalAtOnce } from '../../transport/several.ts';
import type { Draft, Endpoint } from '../../transport/transport.ts';
import type { Engine } from '../engine.ts';
import { occupantOf } from './occupant.ts';
import { DELIVERED, type Ending, inOrder, taken, type Way } from './way.ts';

/** A smaller file is uploaded in about the time that it takes to ask whether its name is free. */
const LARGE_BYTES = 1 << 20;

const draftOf = ({ name, handle }: Delivery): Draft => ({ name, handle: handle! });

/** Whether the endpoint's word that nobody removes temporary files covers this delivery's. */
export const isKept = ({ settings, transport }: Endpoint, delivery: Delivery): boolean =>
  settings.keeps_temporary_files && delivery.place === transport.place;

export function byRename(engine: Engine, endpoint: Endpoint): Way {
  const { transport, settings } = endpoint;

  async function upload(deliveries: readonly Delivery[]): Promise<Draft[]> {
    if (!transport.uploadMany || deliveries.length === 1 || deliveries.some(({ size }) => size >= LARGE_BYTES))
      return severalAtOnce(deliveries, ({ name, temporary_name, content }) =>
        transport.upload(name, temporary_name!, () => engine.archive.read(content)),
      );
    const parcels = await severalAtOnce(deliveries, async ({ name, temporary_name, content }) => {
      const pieces: Uint8Array[] = [];
      for await (const piece of engine.archive.read(content)) pieces.push(piece);
      return { name, temporary: temporary_name!, bytes: Buffer.concat(pieces) };
    });
    return transport.uploadMany(parcels);
  }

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

    prepare: async (deliveries) => (await upload(deliveries)).map(({ handle }) => handle),

    async publish(deliveries) {
      const drafts = deliveries.map(draftOf);
      const count = (drafts.length > 1 && (await transport.publishMany?.(drafts).catch(() => 0))) || 0;
      return [...drafts.slice(0, count).map(() => DELIVERED), ...(await inOrder(deliveries.slice(count), publish))];
    },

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
