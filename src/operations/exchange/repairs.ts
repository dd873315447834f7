// The operator's acts on a file that the ledger has.

import * as z from 'zod';
import { redeliver as redeliverFile } from '../../engine/deliver/redeliver.ts';
import { cancel, settleUnknown } from '../../engine/deliver/settle.ts';
import { queueOf } from '../../engine/deliver/task.ts';
import type { Engine } from '../../engine/engine.ts';
import { backOut } from '../../engine/repair/backout.ts';
import { lookUp } from '../../engine/repair/repair.ts';
import { replay as replayFile } from '../../engine/repair/replay.ts';
import { dismiss, release } from '../../engine/repair/resolve.ts';
import { type Bound, bind } from '../../engine/tables/bind.ts';
import { readyInterface } from '../../engine/tables/ready.ts';
import { type Alert, alertOf } from '../../engine/watch/alert.ts';
import { dismissAlert, requireAlert } from '../../engine/watch/dismiss.ts';
import { Failure } from '../../finding/failure.ts';
import type { Intent } from '../../store/ledger/acts.ts';
import { dryRun, fileId, reason } from '../arguments.ts';
import type { Context } from '../context.ts';
import { type Outcome, operation } from '../operation.ts';
import { type Errand, withEngine } from '../premises/engine.ts';
import { openLedger, openSchema } from '../premises/store.ts';
import { outcomeOfFiles } from '../results/file.ts';
import { type Acted, actedOn, type TableChange } from '../results/ledger.ts';
import { alertId } from '../watch/alerts.ts';

export interface Repaired extends Acted {
  /** False where there was nothing to do, as when the same act has just been done. */
  readonly acted: boolean;
  /** Set where the act was on an alert, and on no file. */
  readonly alert?: Alert;
}

const input = z.strictObject({ id: fileId, reason, dryRun });

async function repair(
  context: Context,
  kind: Intent['kind'],
  asked: z.output<typeof input>,
  act: (engine: Engine) => Promise<boolean>,
): Promise<Repaired> {
  return withEngine(context, await openSchema(context), { kind, ...asked, givesWay: true }, async (engine) => {
    const acted = await act(engine);
    return { acted, ...(await actedOn(engine, [asked.id])) };
  });
}

async function todaysContract(context: Context, engine: Engine, id: number): Promise<Bound> {
  const [entry] = await lookUp(engine, id);
  return readyInterface(engine, context.workspace.contracts.interface(entry.interface));
}

const outcome = (result: Repaired): Outcome => (result.acted ? outcomeOfFiles(result) : 'well');

export const replay = operation({
  summary: "Judge a rejected, partial, held or backed-out file afresh, under today's contract.",
  role: 'operator',
  input,
  run: (asked, context) =>
    repair(context, 'replay', asked, async (engine) =>
      replayFile(engine, await todaysContract(context, engine, asked.id), asked.id),
    ),
  outcome,
});

export const redeliver = operation({
  summary: "Send an outbound file's own bytes again, under the same name.",
  role: 'operator',
  input,
  run: (asked, context) =>
    repair(context, 'redeliver', asked, async (engine) => {
      const [entry] = await lookUp(engine, asked.id);
      return redeliverFile(engine, context.workspace.contracts.interface(entry.interface), asked.id);
    }),
  outcome,
});

const resolution = z
  .enum(['accepted', 'ignored', 'delivered', 'pending'])
  .describe(
    '`accepted` waives a hold; `ignored` lets a held file go, cancels a pending one or dismisses an alert; `delivered` and `pending` settle an unknown one',
  )
  .meta({ placeholder: 'status' });

async function resolveFile(
  context: Context,
  engine: Engine,
  id: number,
  as: z.output<typeof resolution>,
): Promise<boolean> {
  const [entry] = await lookUp(engine, id);
  if (as === 'delivered' || as === 'pending') return settleUnknown(engine, entry, as);
  if (as === 'accepted') return release(engine, await todaysContract(context, engine, id), id);
  if (entry.direction === 'inbound') return dismiss(engine, id);
  return cancel(engine, entry, () => queueOf(context.workspace.contracts.interface(entry.interface)));
}

async function resolveAlert(
  context: Context,
  id: number,
  asked: Omit<Errand, 'kind'> & { as: string },
): Promise<Repaired> {
  if (asked.as !== 'ignored') throw new Failure('usage', 'an alert can be resolved only --as ignored');
  return withEngine(context, await openLedger(context), { kind: 'resolve', ...asked }, async (engine) => {
    const acted = await dismissAlert(engine, id);
    return { acted, dry_run: asked.dryRun, files: [], affected: [], alert: alertOf(await requireAlert(engine, id)) };
  });
}

export const resolve = operation({
  summary: 'Settle a held or unknown file, cancel a pending one, or dismiss an alert.',
  role: 'operator',
  input: input.extend({
    id: z
      .union(
        [fileId, alertId.transform((alert) => ({ alert }))],
        "expected a file's number, or an alert's id such as A12",
      )
      .describe("the file's number in the ledger, or an alert's id"),
    as: resolution,
  }),
  run: ({ id, ...asked }, context) =>
    typeof id === 'object'
      ? resolveAlert(context, id.alert, asked)
      : repair(context, 'resolve', { id, ...asked }, (engine) => resolveFile(context, engine, id, asked.as)),
  outcome,
});

/** A back-out must work even where the contract has since been broken or removed. */
function contractIfSound(context: Context, engine: Engine, name: string): Promise<Bound | undefined> {
  return engine.transact(async (transaction) => {
    try {
      return await bind(transaction, context.workspace.contracts.interface(name));
    } catch (error) {
      if (error instanceof Failure && error.kind === 'usage') return undefined;
      throw error;
    }
  });
}

export const backout = operation({
  summary: "Take a file's rows out of its tables, and restore what they replaced.",
  role: 'operator',
  input,
  async run(asked, context): Promise<Repaired & { readonly undone: readonly TableChange[] }> {
    let undone: readonly TableChange[] = [];
    const result = await repair(context, 'backout', asked, async (engine) => {
      const [entry] = await lookUp(engine, asked.id);
      undone = (await actedOn(engine, [entry.group_id])).files[0]!.changes;
      return backOut(engine, await contractIfSound(context, engine, entry.interface), asked.id);
    });
    return { ...result, undone: result.acted ? undone : [] };
  },
});
