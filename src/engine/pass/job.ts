import type { Interface } from '../../contract/interface/model.ts';
import { Failure } from '../../finding/failure.ts';
import { type Cause, reconcileAlerts } from '../../store/ledger/alerts.ts';
import type { Engine } from '../engine.ts';
import type { TaskName } from './tasks.ts';

/** One task for one interface, as data. */
export interface Job {
  readonly task: TaskName;
  readonly interface: string;
}

export const jobLock = (task: TaskName, interfaceName: string): string => `job ${task} ${interfaceName}`;

function causeOf(task: TaskName, error: unknown): Cause {
  const kind = error instanceof Failure && error.kind === 'outside' ? 'unreachable' : 'failed';
  return { key: kind, kind, message: `Cannot ${task}: ${error instanceof Error ? error.message : error}` };
}

/** Does a task's work while nobody else does. An error is thrown again, and has an alert until the task next succeeds. */
export function runTask<T>(engine: Engine, contract: Interface, task: TaskName, work: () => Promise<T>): Promise<T> {
  const report = (causes: readonly Cause[]): Promise<void> =>
    engine.transact((transaction) =>
      reconcileAlerts(transaction, engine.now(), { interface: contract.name, source: `job ${task}` }, causes),
    );
  return engine.exclusive(jobLock(task, contract.name), async () => {
    const result = await work().catch(async (error: unknown) => {
      // If the store is what failed, it cannot keep the alert either, and the first error says more.
      if (!engine.signal.aborted) await report([causeOf(task, error)]).catch(() => {});
      throw error;
    });
    await report([]);
    return result;
  });
}
