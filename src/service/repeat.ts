import { setTimeout as sleep } from 'node:timers/promises';
import { faultOf } from '../operations/exchange/pass.ts';
import { logFault } from './log.ts';
import type { Service } from './service.ts';
import { rhythmOf } from './turn.ts';

/** While the store is down every turn fails, and each says so in the log. */
export const REST_AFTER_FAULT = 5000;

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

/** Keeps the store usable and the contracts current. `each` is called before each look at them. */
export function upkeep(service: Service, signal: AbortSignal, each?: () => void): Promise<void> {
  return repeat(service, signal, async () => {
    each?.();
    await service.mend();
    await service.refresh();
    return rhythmOf(service).local;
  });
}
