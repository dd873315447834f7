import * as z from 'zod';
import { setPaused } from '../../engine/pass/pause.ts';
import { dryRun, interfaceName, reason } from '../arguments.ts';
import { operation } from '../operation.ts';
import { withEngine } from '../premises/engine.ts';
import { openLedger } from '../premises/store.ts';

export interface Paused {
  readonly interface: string;
  readonly paused: boolean;
  /** False where it was so already. */
  readonly acted: boolean;
  readonly dry_run: boolean;
}

const switching = (kind: 'pause' | 'resume', summary: string) =>
  operation({
    summary,
    role: 'operator',
    input: z.strictObject({
      interface: interfaceName,
      reason,
      dryRun,
    }),
    async run(input, context): Promise<Paused> {
      // An interface whose contract is broken is the likeliest to be paused, so it is not compiled.
      const name = context.workspace.contracts.interfaceName(input.interface);
      const paused = kind === 'pause';
      const acted = await withEngine(context, await openLedger(context), { kind, ...input }, (engine) =>
        setPaused(engine, name, paused),
      );
      return { interface: name, paused, acted, dry_run: input.dryRun };
    },
  });

export const pause = switching(
  'pause',
  'Stop collecting and sending for an interface. Its deadlines are still watched.',
);
export const resume = switching('resume', 'Let a paused interface go on. The next pass catches up.');
