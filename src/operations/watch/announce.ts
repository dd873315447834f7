// The end of a pass, which belongs to no one interface.
import type { Engine } from '../../engine/engine.ts';
import { announceAlerts } from '../../engine/watch/announce.ts';
import type { Context } from '../context.ts';
import { type Fault, faultOf } from '../exchange/pass.ts';
import { surroundingsOf } from '../premises/channels.ts';

export async function announce(context: Context, engine: Engine): Promise<Fault[]> {
  const job = { task: 'announce', interface: null };
  try {
    const errors = await announceAlerts(engine, context.workspace.settings().alerts);
    return [...errors].map(([channel, error]) => ({ ...job, kind: 'outside', message: `${channel}: ${error}` }));
  } catch (error) {
    return [faultOf(job, error)];
  }
}

/** It says that Waybill is alive, so it is called however the pass went. */
export async function heartbeat(context: Context): Promise<Fault[]> {
  const address = context.workspace.settings().heartbeat;
  if (address === undefined || context.signal.aborted) return [];
  const { call } = await import('../../notify/http.ts');
  const { lineOf } = await import('../../notify/open.ts');
  return call(lineOf({}, surroundingsOf(context)), address).then(
    () => [],
    (error: unknown) => [faultOf({ task: 'call the heartbeat', interface: null }, error)],
  );
}
