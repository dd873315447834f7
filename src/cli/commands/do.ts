import { operation } from '../../operations/operation.ts';
import type { ActionSummary } from '../../operations/results/action.ts';
import type { ParameterResult } from '../../operations/results/parameter.ts';
import { doAction, listActions } from '../../operations/tables/do.ts';
import { command } from '../command.ts';
import { drawPerformed } from '../terminal/declared.ts';
import { type Line, styled } from '../terminal/line.ts';

/** A longer list of choices would hide the other parameters. */
const CHOICES_SHOWN = 6;

function usageOf({ name, type, required, list, choices }: ParameterResult): string {
  const few =
    choices?.length && choices.length <= CHOICES_SHOWN ? choices.map(({ value }) => value).join('|') : undefined;
  const text = `${name}=${few ?? type.toUpperCase()}${list ? ',…' : ''}`;
  return required ? text : `[${text}]`;
}

function drawActions(actions: readonly ActionSummary[]): Line[] {
  if (actions.length === 0) return ['The workspace has no actions. Each is a file in actions/.'];
  return actions.flatMap(({ name, description, parameters }) => [
    [styled(name, 'bold'), ...parameters.map((parameter) => ` ${usageOf(parameter)}`)],
    ...(description ? [styled(`  ${description}`, 'dim')] : []),
  ]);
}

export const doCommand = command({
  operation: operation({
    ...doAction,
    summary: 'Run an action that the workspace declares, or list them.',
    input: doAction.input.partial({ action: true }),
    run: async ({ action, ...asked }, context) =>
      action === undefined ? listActions.run({}, context) : doAction.run({ action, ...asked }, context),
    outcome: undefined,
  }),
  positional: ['action', 'values'],
  examples: ['waybill do', "waybill do move-job site=LF1 job=J1 to=L2 --reason 'the van is full'"],
  draw: (result) => ('actions' in result ? drawActions(result.actions) : drawPerformed(result)),
});
