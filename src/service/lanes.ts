// The runner for one machine. Each interface has a lane, so that a slow or silent server holds up no other.
import type { Pace } from './pace.ts';
import { repeat, upkeep } from './repeat.ts';
import type { Service } from './service.ts';
import { interfaceTurn, restAfter, workspaceTurn } from './turn.ts';

function lane(service: Service, signal: AbortSignal, turn: (pace: Pace) => Promise<Pace> | undefined): Promise<void> {
  let pace: Pace | undefined = {};
  return repeat(service, signal, async () => {
    pace = await turn(pace!);
    return pace && restAfter(service, pace);
  });
}

/** Resolves once the signal has come and every job has reached a safe point. */
export async function runLanes(service: Service, signal: AbortSignal): Promise<void> {
  const lanes = new Map<string, Promise<unknown>>();
  const open = (name: string): Promise<unknown> =>
    lane(service, signal, (pace) =>
      service.edition.interfaces.has(name) ? interfaceTurn(service, name, pace, signal) : undefined,
    ).then(() => lanes.delete(name));
  const shared = lane(service, signal, (pace) => workspaceTurn(service, pace, signal));
  await upkeep(service, signal, () => {
    for (const name of service.edition.interfaces.keys()) if (!lanes.has(name)) lanes.set(name, open(name));
  });
  await Promise.all([shared, ...lanes.values()]);
}
