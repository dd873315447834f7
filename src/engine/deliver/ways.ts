import type { Delivery } from '../../store/ledger/deliveries.ts';
import type { Endpoint } from '../../transport/transport.ts';
import type { Engine } from '../engine.ts';
import { byRename } from './by-rename.ts';
import { directly, withMarker } from './in-place.ts';
import type { Way } from './way.ts';

const ways = { rename: byRename, direct: directly, marker: withMarker };

/** The endpoint's way; or, for a delivery that has been begun, the way in which it was. */
export const wayOf = (engine: Engine, endpoint: Endpoint, begun?: Delivery): Way =>
  ways[begun?.way ?? endpoint.settings.publish](engine, endpoint);
