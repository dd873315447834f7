import type { Interface } from '../../contract/interface/model.ts';
import type { Job } from './job.ts';
import { taskNames, tasks } from './tasks.ts';

/** Every job of one pass, in order. Each task is done for all the interfaces before the next, since one may feed another. */
export function plan(contracts: readonly Interface[], paused: Pick<ReadonlySet<string>, 'has'>): Job[] {
  return taskNames.flatMap((task) =>
    contracts
      .filter((contract) => tasks[task]?.concerns(contract) && (tasks[task].whilePaused || !paused.has(contract.name)))
      .map(({ name }) => ({ task, interface: name })),
  );
}
