import * as z from 'zod';
import { isoDate } from '../../contract/calendar.ts';
import type { Interface } from '../../contract/interface/model.ts';
import type { Engine, Unsent } from '../../engine/engine.ts';
import { jobLock, runTask } from '../../engine/pass/job.ts';
import { sendDate } from '../../engine/send/days.ts';
import { forgetLooks } from '../../engine/send/pace.ts';
import { sendOwed } from '../../engine/send/task.ts';
import { Failure } from '../../finding/failure.ts';
import { pausesOf } from '../../store/ledger/pauses.ts';
import { dryRun } from '../arguments.ts';
import { operation } from '../operation.ts';
import { withEngine } from '../premises/engine.ts';
import { openSchema } from '../premises/store.ts';
import { outcomeOfFiles } from '../results/file.ts';
import type { LedgerFile } from '../results/ledger.ts';
import { changedFiles, doJob, type Fault, faultOf, outcomeOfFaults } from './pass.ts';

export interface Sending {
  readonly dry_run: boolean;
  /** Those that it made or delivered. */
  readonly files: readonly LedgerFile[];
  readonly unsent: readonly Unsent[];
  /** The business dates that are owed, and whose source is not ready. */
  readonly waiting: readonly string[];
  readonly faults: readonly Fault[];
}

/** What is owed has an alert when it fails, as in a pass. A day that was asked for fails only its command. */
async function make(engine: Engine, contract: Interface, date?: string): Promise<Pick<Sending, 'waiting' | 'faults'>> {
  forgetLooks(contract);
  if (date !== undefined) {
    await engine.exclusive(jobLock('send', contract.name), () => sendDate(engine, contract, date));
    return { waiting: [], faults: [] };
  }
  return runTask(engine, contract, 'send', () => sendOwed(engine, contract)).then(
    (waiting) => ({ waiting, faults: [] }),
    (error: unknown) => ({ waiting: [], faults: [faultOf({ task: 'send', interface: contract.name }, error)] }),
  );
}

export const send = operation({
  summary: "Make and deliver a day's file, or else whatever is owed.",
  role: 'operator',
  input: z.strictObject({
    interface: z.string().min(1).describe('an interface that has `send`'),
    date: isoDate
      .optional()
      .describe('the business date to send, under its next number')
      .meta({ placeholder: 'yyyy-mm-dd' }),
    dryRun,
  }),

  async run(input, context): Promise<Sending> {
    context.workspace.require();
    const contract = context.workspace.contracts.interface(input.interface);
    const { name } = contract;
    if (!contract.send) throw new Failure('usage', `${name} sends nothing: its contract has no \`send\``);
    if (input.date !== undefined && !contract.send.daily)
      throw new Failure('usage', `${name} sends rows as they fall due and has no days, so it takes no --date`);
    return withEngine(context, await openSchema(context), { kind: 'send', dryRun: input.dryRun }, async (engine) => {
      const pause = (await engine.transact(pausesOf)).get(name);
      if (pause) throw new Failure('refused', `${name} was paused by ${pause.actor}; resume it first`);
      const { waiting, faults } = await make(engine, contract, input.date);
      const undelivered = await doJob(engine, contract, { task: 'deliver', interface: name });
      const files = await changedFiles(engine);
      return { dry_run: input.dryRun, files, unsent: engine.unsent, waiting, faults: [...faults, ...undelivered] };
    });
  },

  outcome: (sending) =>
    outcomeOfFaults(sending.faults) ?? (sending.unsent.length > 0 ? 'refused' : outcomeOfFiles(sending)),
});
