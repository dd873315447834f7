import * as z from 'zod';
import { runTask } from '../../engine/pass/job.ts';
import { type Pruned, prune as pruneOne } from '../../engine/prune/prune.ts';
import { dryRun, onlyInterface } from '../arguments.ts';
import { operation } from '../operation.ts';
import { withEngine } from '../premises/engine.ts';
import { openLedger } from '../premises/store.ts';

export interface Pruning {
  readonly dry_run: boolean;
  /** Those that have `keep`. */
  readonly interfaces: readonly Pruned[];
}

export const prune = operation({
  summary: 'Remove what the contracts no longer keep, as a pass does, and what crashes left in the archive.',
  role: 'admin',
  input: z.strictObject({ interface: onlyInterface, dryRun }),

  async run(input, context): Promise<Pruning> {
    const { contracts } = context.workspace;
    const names =
      input.interface === undefined ? contracts.interfaceNames() : [contracts.interfaceName(input.interface)];
    const keeping = names.map((name) => contracts.interface(name)).filter(({ keep }) => keep !== undefined);
    return withEngine(context, await openLedger(context), { kind: 'prune', dryRun: input.dryRun }, async (engine) => {
      if (!input.dryRun) await engine.archive.tidy();
      const interfaces: Pruned[] = [];
      for (const contract of keeping)
        interfaces.push(await runTask(engine, contract, 'prune', () => pruneOne(engine, contract)));
      return { dry_run: input.dryRun, interfaces };
    });
  },
});
