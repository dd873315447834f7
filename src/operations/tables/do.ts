import * as z from 'zod';
import type { Action } from '../../contract/action.ts';
import {
  type Asking,
  argumentsOf,
  argumentsText,
  describeParameter,
  pairsOf,
  type Settled,
  settleArguments,
} from '../../engine/action/arguments.ts';
import { bindAction, runCall, transactCall } from '../../engine/action/perform.ts';
import type { Outcome } from '../../load/procedure.ts';
import { actions } from '../../workspace/declared.ts';
import { dryRun, reason } from '../arguments.ts';
import { operation } from '../operation.ts';
import { withEngine } from '../premises/engine.ts';
import { openReadyStore } from '../premises/store.ts';
import { type ActionResult, type ActionSummary, performed } from '../results/action.ts';
import { changesOf } from '../results/ledger.ts';
import { askingOf, parameterResult, requireRole, values } from './parameters.ts';

async function summaryOf({ name, description, role, parameters }: Action, asking: Asking): Promise<ActionSummary> {
  const described: Settled[] = [];
  for (const parameter of parameters)
    described.push(await describeParameter(parameter, argumentsOf(described), asking));
  return { name, description: description ?? null, role, parameters: described.map(parameterResult) };
}

export const listActions = operation({
  summary: "List the workspace's actions.",
  role: 'viewer',
  input: z.strictObject({}),

  async run(_, context) {
    const asking = askingOf(context, () => openReadyStore(context));
    const summaries: ActionSummary[] = [];
    for (const action of actions.all(context.workspace)) summaries.push(await summaryOf(action, asking));
    return { actions: summaries };
  },
});

function auditText({ effects, sqlRows }: Outcome): string {
  const tables = changesOf(effects).map(({ table, ...counts }) => {
    const done = Object.entries(counts).flatMap(([verb, count]) => (count > 0 ? `${count} ${verb}` : []));
    return `${table}: ${done.join(', ')}`;
  });
  return [...tables, ...(sqlRows > 0 ? [`${sqlRows} written by SQL`] : [])].join('; ') || 'no change';
}

export const doAction = operation({
  summary: 'Run an action that the workspace declares, as one audited transaction.',
  role: 'operator',
  input: z.strictObject({ action: z.string().min(1).describe("the action's name"), values, reason, dryRun }),

  async run(asked, context): Promise<ActionResult> {
    const declared = actions.named(context.workspace, asked.action);
    requireRole(context, declared.role, declared.name);
    const open = (): ReturnType<typeof openReadyStore> => openReadyStore(context);
    const settled = await settleArguments(declared.parameters, pairsOf(asked.values), askingOf(context, open));
    const subject = [declared.name, ...argumentsText(settled)].join(' ');
    return withEngine(context, await open(), { kind: 'do', ...asked }, async (engine) => {
      const call = { ...(await engine.transact((transaction) => bindAction(transaction, declared))), settled, subject };
      const outcome = await transactCall(engine, call, (transaction) => runCall(transaction, engine, call, auditText));
      return { action: declared.name, ...performed(outcome, asked.dryRun) };
    });
  },
});
