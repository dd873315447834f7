import type { Interface } from '../../contract/interface/model.ts';
import type { Job } from './job.ts';
import { taskNames, tasks } from './tasks.ts';

/** A gate loads nothing, and renames or moves the files that it accepts for another interface to collect. */
const isGate = ({ receive, kinds }: Interface): boolean =>
  typeof receive?.accepted === 'object' && kinds.every(({ steps }) => steps.length === 0);

/** Every job of one pass, in order. Each task is done for all the interfaces before the next, since one may feed another. */
export function plan(contracts: readonly Interface[], paused: Pick<ReadonlySet<string>, 'has'>): Job[] {
  const gatesFirst = contracts.toSorted((a, b) => Number(isGate(b)) - Number(isGate(a)));
  return taskNames.flatMap((task) =>
    gatesFirst
      .filter((contract) => tasks[task]?.concerns(contract) && (tasks[task].whilePaused || !paused.has(contract.name)))
      .map(({ name }) => ({ task, interface: name })),
  );
}
