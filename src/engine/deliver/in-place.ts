// For a drop box that forbids renaming, where a file is written under its own name.
import { nameFrom } from '../../contract/companion.ts';
import type { Delivery } from '../../store/ledger/deliveries.ts';
import type { Endpoint } from '../../transport/transport.ts';
import type { Engine } from '../engine.ts';
import { isKept } from './by-rename.ts';
import { type Occupant, occupantOf } from './occupant.ts';
import { DELIVERED, type Ending, failed, inOrder, taken, type Way } from './way.ts';

/** The start of our bytes is ours to finish only if an earlier attempt found the name free, and began to write. */
const isForeign = (found: Occupant, { way }: Delivery, { settings }: Endpoint): boolean =>
  found === 'other' || (found === 'part' && way !== settings.publish);

/** Such a place often forbids removing too, so half a file is left for the next attempt to write over. */
const mustGo = ({ state }: Delivery): boolean => state === 'cancelling';

/** Writing the file is what publishes it. */
export function directly(engine: Engine, endpoint: Endpoint): Way {
  const { transport } = endpoint;
  const occupant = (delivery: Delivery) => occupantOf(engine, transport, delivery);

  async function publish({ name, content }: Delivery): Promise<Ending> {
    let begun = false;
    const bytes = (): AsyncIterable<Uint8Array> => ({
      [Symbol.asyncIterator]() {
        begun = true;
        return engine.archive.read(content)[Symbol.asyncIterator]();
      },
    });
    return transport.write(name, bytes).then(
      () => DELIVERED,
      (error: unknown) => failed(error, !begun),
    );
  }

  return {
    atOnce: 1,
    async check(delivery) {
      const found = await occupant(delivery);
      if (found === 'ours') return DELIVERED;
      return isForeign(found, delivery, endpoint) ? taken(delivery.name, transport.place) : undefined;
    },
    prepare: async (deliveries) => deliveries.map(({ name }) => name),
    publish: (deliveries) => inOrder(deliveries, publish),
    async inspect(delivery) {
      const found = await occupant(delivery);
      if (found === 'ours') return 'published';
      return found === 'part' ? 'unpublished' : 'gone';
    },
    async clear(delivery) {
      if (mustGo(delivery) && (await occupant(delivery)) === 'part') await transport.remove(delivery.name);
    },
  };
}

/** The receiver leaves the file alone until an empty marker stands beside it. */
export function withMarker(engine: Engine, endpoint: Endpoint): Way {
  const { transport, settings } = endpoint;
  const occupant = (delivery: Delivery) => occupantOf(engine, transport, delivery);
  const markerOf = ({ name }: Delivery): string => nameFrom(settings.marker, name);
  const isMarked = async (delivery: Delivery): Promise<boolean> => (await transport.stat(markerOf(delivery))) !== null;

  return {
    atOnce: 1,
    async check(delivery) {
      const found = await occupant(delivery);
      if (isForeign(found, delivery, endpoint)) return taken(delivery.name, transport.place);
      if (found === 'outdated' || !(await isMarked(delivery))) return undefined;
      if (found === 'ours') return DELIVERED;
      const error = `${transport.place} already has ${markerOf(delivery)}, which would pass off half a file as whole`;
      return { result: 'blocked', error };
    },
    async prepare(deliveries) {
      for (const delivery of deliveries) {
        if (delivery.purpose === 'answer' && (await isMarked(delivery))) await transport.remove(markerOf(delivery));
        await transport.write(delivery.name, () => engine.archive.read(delivery.content));
      }
      return deliveries.map(markerOf);
    },
    publish: (deliveries) =>
      inOrder(deliveries, (delivery) =>
        transport.write(markerOf(delivery), async function* () {}).then(() => DELIVERED),
      ),
    async inspect(delivery) {
      if (await isMarked(delivery)) return 'published';
      if ((await occupant(delivery)) === 'ours') return 'unpublished';
      return isKept(endpoint, delivery) ? 'published' : 'gone';
    },
    async clear(delivery) {
      if (!mustGo(delivery) || (await isMarked(delivery))) return;
      const found = await occupant(delivery);
      if (found === 'ours' || found === 'part') await transport.remove(delivery.name);
    },
  };
}
