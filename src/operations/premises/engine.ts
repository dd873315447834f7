// Hands the engine its store, archive, reader and clock for one command.

import type { Engine } from '../../engine/engine.ts';
import { rehearse } from '../../engine/rehearsal.ts';
import { watchChanges } from '../../engine/watch/watch.ts';
import type { Intent } from '../../store/ledger/acts.ts';
import type { Store } from '../../store/store.ts';
import type { Endpoint } from '../../transport/transport.ts';
import type { Context } from '../context.ts';
import { archiveOf } from './archive.ts';
import { channelOf } from './channels.ts';
import { openEndpoint } from './endpoints.ts';
import { withExclusion } from './exclusion.ts';
import { openReader } from './reader.ts';

export interface Errand {
  readonly kind: Intent['kind'];
  readonly reason?: string;
  readonly dryRun: boolean;
  /** Whether its reading waits while pages are being served. One that reads a file to serve a page must not. */
  readonly givesWay?: boolean;
  readonly routine?: Engine['routine'];
  /** Told of each further stretch of a file that has been read. */
  readonly onProgress?: (bytes: number) => void;
}

async function endpointOf({ workspace, premises, signal }: Context, name: string): Promise<Endpoint> {
  const key = JSON.stringify([name, workspace.settings().endpoints[name]]);
  const endpoint = await premises.endpoint(key, () => openEndpoint(workspace, name));
  return { ...endpoint, transport: endpoint.transport.heeding(signal) };
}

/** In a dry run `job` may be started more than once, so it must keep nothing from one start to the next. */
export function withEngine<T>(
  context: Context,
  store: Store,
  errand: Errand,
  job: (engine: Engine) => Promise<T>,
): Promise<T> {
  const reader = openReader(context);
  const read: Engine['read'] = (layout, source, each) => {
    let reached = 0;
    const onProgress = (offset: number): void => {
      errand.onProgress?.(offset - reached);
      reached = offset;
    };
    const reading = reader.read(layout, source, { values: true, each, onProgress });
    return errand.givesWay ? context.premises.precedence.behind(reading) : reading;
  };
  const watched = async (engine: Engine): Promise<T> => {
    const result = await job(engine);
    await watchChanges(engine, (name) => context.workspace.contracts.interface(name));
    return result;
  };
  const run = (access: Pick<Engine, 'transact' | 'exclusive'>): Promise<T> =>
    watched({
      ...access,
      archive: archiveOf(context.workspace),
      read,
      now: context.now,
      timeZone: context.workspace.timeZone(),
      holidays: context.workspace.settings().holidays,
      dryRun: errand.dryRun,
      endpoint: (name) => endpointOf(context, name),
      channel: (name) => channelOf(context, name),
      interfaces: () => context.workspace.contracts.soundInterfaces(),
      unsound: () =>
        context.workspace.contracts
          .interfaceNames()
          .filter((name) => !context.workspace.contracts.interfaceIfSound(name)),
      secret: (text) => context.workspace.secret(text),
      scratch: () => context.scratch.folder(),
      signal: context.signal,
      onWritten: context.meter('Writing', 0),
      notice: (message) => context.caller.notice(message),
      intent: context.intent(errand.kind, errand.reason),
      routine: errand.routine ?? false,
      acts: [],
      left: [],
      unsent: [],
    });
  if (!errand.dryRun) return run(withExclusion(store));
  return rehearse(store, (transact) => run({ transact, exclusive: (_, work) => work() }));
}
