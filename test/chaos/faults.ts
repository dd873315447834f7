// The faults other than a kill. Each begins while Waybill is held at a step, lets it go on, and is over when it resolves.
import { setTimeout as sleep } from 'node:timers/promises';
import type { TcpProxy } from '../support/servers/proxy.ts';
import type { World } from './world.ts';

export type Fault = (resume: () => void) => Promise<void>;

/** Longer than the endpoints' `timeout`. */
const STALL = 2500;
/** Longer than `takeover`, and then a sign of life. */
const FREEZE = 5500;
const FULL = 1000;

/** Half the time the request gets through and only its reply is lost, which leaves Waybill in doubt. */
function breaking(proxy: TcpProxy, dice, how: 'cut' | 'stall'): Fault {
  return async (resume) => {
    const lost = dice.pick(['up', 'down']);
    const broken = new Promise<void>((resolve) =>
      proxy.watch((_, direction) => {
        if (direction !== lost) return undefined;
        proxy.mend();
        resolve();
        return how;
      }),
    );
    resume();
    await Promise.race([broken, sleep(STALL, undefined, { ref: false })]);
    proxy.mend();
    if (how === 'stall') await sleep(STALL);
    proxy.cut();
  };
}

/** The faults that can be made in this world, by name. */
export function faultsIn({ dice, disks, fillable, database, partner }: World): Record<string, Fault> {
  const { proxy } = partner.places;
  return {
    ...(proxy && {
      'endpoint cut': breaking(proxy, dice, 'cut'),
      'endpoint stalled': breaking(proxy, dice, 'stall'),
    }),
    ...(database && {
      'PostgreSQL cut': breaking(database.proxy, dice, 'cut'),
      'PostgreSQL stalled': breaking(database.proxy, dice, 'stall'),
      async 'PostgreSQL restarted'(resume) {
        const restarted = database.restart();
        resume();
        await restarted;
      },
    }),
    ...(disks.canFill && {
      async 'disk filled'(resume) {
        const free = disks.fill(dice.pick(fillable), dice.pick([0, 0, 4096, 16_384]));
        resume();
        await sleep(FULL);
        free();
      },
    }),
  };
}

/** For a node that has others to take over from it. */
export const freeze: Fault = (resume) => sleep(FREEZE).then(resume);
