import * as z from 'zod';
import type { Interface } from '../../contract/interface/model.ts';
import type { Left, Unsent } from '../../engine/engine.ts';
import { plan } from '../../engine/pass/plan.ts';
import { retireAlerts } from '../../engine/pass/retire.ts';
import { type Alert, alertOf } from '../../engine/watch/alert.ts';
import { deadlineAlerts } from '../../engine/watch/deadlines.ts';
import { pausesOf } from '../../store/ledger/pauses.ts';
import { dryRun, onlyInterface } from '../arguments.ts';
import { operation } from '../operation.ts';
import { withEngine } from '../premises/engine.ts';
import { openSchema } from '../premises/store.ts';
import { outcomeOfFiles } from '../results/file.ts';
import type { LedgerFile } from '../results/ledger.ts';
import { announce, heartbeat } from '../watch/announce.ts';
import { changedFiles, doJob, type Fault, faultOf, outcomeOfFaults, reportContracts } from './pass.ts';

export interface Pass {
  readonly dry_run: boolean;
  /** Those whose status it changed. */
  readonly files: readonly LedgerFile[];
  readonly left: readonly Left[];
  readonly unsent: readonly Unsent[];
  readonly faults: readonly Fault[];
  /** The open `at-risk` and `missing` alerts, of which no file tells. */
  readonly deadlines: readonly Alert[];
  /** The interfaces that it passed over. */
  readonly paused: readonly string[];
}

export const run = operation({
  summary: 'Do all that is due: send, collect, acknowledge, and watch the deadlines. Then exit.',
  role: 'operator',
  input: z.strictObject({ interface: onlyInterface, dryRun }),

  async run(input, context): Promise<Pass> {
    const { contracts } = context.workspace;
    context.workspace.settings();
    const names =
      input.interface === undefined ? contracts.interfaceNames() : [contracts.interfaceName(input.interface)];
    const sound = new Map<string, Interface>();
    const mistakes: Fault[] = [];
    for (const name of names) {
      try {
        sound.set(name, contracts.interface(name));
      } catch (error) {
        mistakes.push(faultOf({ task: 'read', interface: name }, error));
      }
    }
    const errand = {
      kind: 'run',
      dryRun: input.dryRun,
      routine: true,
      givesWay: true,
      onProgress: context.meter('Loading', 0),
    };
    return withEngine(context, await openSchema(context), errand, async (engine) => {
      await retireAlerts(engine, contracts.interfaceNames());
      await reportContracts(engine, names, mistakes);
      const paused = await engine.transact(pausesOf);
      const faults = [...mistakes];
      for (const job of plan([...sound.values()], paused)) {
        if (engine.signal.aborted) break;
        faults.push(...(await doJob(engine, sound.get(job.interface)!, job)));
      }
      if (!input.dryRun) faults.push(...(await announce(context, engine)), ...(await heartbeat(context)));
      const files = await changedFiles(engine);
      const deadlines = await engine.transact((transaction) => deadlineAlerts(transaction, names));
      const { left, unsent } = engine;
      return {
        dry_run: input.dryRun,
        files,
        left,
        unsent,
        faults,
        deadlines: deadlines.map(alertOf),
        paused: names.filter((name) => paused.has(name)),
      };
    });
  },

  outcome: (pass) =>
    outcomeOfFaults(pass.faults) ?? (pass.unsent.some(({ fresh }) => fresh) ? 'refused' : outcomeOfFiles(pass)),
});
