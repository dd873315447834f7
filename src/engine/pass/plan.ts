import type { Interface } from '../../contract/interface/model.ts';
import type { Job } from './job.ts';
import { type TaskName, taskNames, tasks } from './tasks.ts';

/** A gate loads nothing, and renames or moves the files that it accepts for another interface to collect. */
const isGate = ({ receive, kinds }: Interface): boolean =>
  typeof receive?.accepted === 'object' && kinds.every(({ steps }) => steps.length === 0);

/** An outbox tells of changes, so it comes after the loads that may make them. */
function placeOf(task: TaskName, contract: Interface): number {
  const isOutbox = contract.send !== undefined && !contract.send.daily;
  if (isOutbox && (task === 'send' || task === 'deliver')) return taskNames.indexOf('collect') + 0.5;
  return taskNames.indexOf(task) - (task === 'collect' && isGate(contract) ? 0.5 : 0);
}

/** Every job of one pass, in order. Each task is done for all the interfaces before the next, since one may feed another. */
export function plan(contracts: readonly Interface[], paused: Pick<ReadonlySet<string>, 'has'>): Job[] {
  const jobs = contracts.flatMap((contract) =>
    taskNames
      .filter((task) => tasks[task].concerns(contract) && (tasks[task].whilePaused || !paused.has(contract.name)))
      .map((task) => ({ task, contract })),
  );
  return jobs
    .sort((a, b) => placeOf(a.task, a.contract) - placeOf(b.task, b.contract))
    .map(({ task, contract }) => ({ task, interface: contract.name }));
}
