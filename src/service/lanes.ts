// The runner for one machine. Each interface has a lane, so that a slow or silent server holds up no other.
import { setTimeout as sleep } from 'node:timers/promises';
import { faultOf } from '../operations/pass.ts';
import { logFault } from './log.ts';
import type { Pace } from './pace.ts';
import type { Service } from './service.ts';
import { interfaceTurn, restAfter, rhythmOf, workspaceTurn } from './turn.ts';

/** While the store is down every turn fails, and each says so in the log. */
const REST_AFTER_FAULT = 5000;

/** Runs `step` until the signal, or until it gives no time to rest for. */
export async function repeat(
  service: Service,
  signal: AbortSignal,
  step: () => Promise<number | undefined>,
): Promise<void> {
  while (!signal.aborted) {
    const rest = await step().catch((error: unknown) => {
      logFault(service.log, faultOf({ task: 'serve', interface: null }, error));
      return REST_AFTER_FAULT;
    });
    if (rest === undefined) return;
    await sleep(rest, undefined, { signal }).catch(() => {});
  }
}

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
  const turnOf = (name: string) => (pace: Pace) =>
    service.edition.interfaces.has(name) ? interfaceTurn(service, name, pace, signal) : undefined;
  const shared = lane(service, signal, (pace) => workspaceTurn(service, pace, signal));
  await repeat(service, signal, async () => {
    for (const name of service.edition.interfaces.keys()) {
      if (lanes.has(name)) continue;
      lanes.set(
        name,
        lane(service, signal, turnOf(name)).then(() => lanes.delete(name)),
      );
    }
    await service.mend();
    await service.refresh();
    return rhythmOf(service).local;
  });
  await Promise.all([shared, ...lanes.values()]);
}
