// The pieces of a pass, which `run` does once and `serve` without end.
import type { Interface } from '../../contract/interface/model.ts';
import type { Engine } from '../../engine/engine.ts';
import { type Job, runTask } from '../../engine/pass/job.ts';
import { tasks } from '../../engine/pass/tasks.ts';
import type { FailureKind } from '../../finding/failure.ts';
import { reconcileAlerts } from '../../store/ledger/alerts.ts';
import { selectFiles } from '../../store/ledger/files.ts';
import { type LedgerFile, ledgerFiles } from '../results/ledger.ts';
import { asFailure, explained } from '../system-failure.ts';

/** Some work of a pass that could not be done. The rest went on. */
export interface Fault {
  readonly task: string;
  readonly interface: string | null;
  readonly kind: FailureKind;
  readonly message: string;
}

export const outcomeOfFaults = (faults: readonly Fault[]): FailureKind | undefined =>
  (['outside', 'usage', 'refused'] as const).find((kind) => faults.some((fault) => fault.kind === kind));

export function faultOf(job: Pick<Fault, 'task' | 'interface'>, error: unknown): Fault {
  const { kind, message } = explained(error);
  return { ...job, kind, message };
}

export async function doJob(engine: Engine, contract: Interface, job: Job): Promise<Fault[]> {
  const work = (): Promise<void> =>
    tasks[job.task].run(engine, contract).catch((error: unknown) => {
      throw asFailure(error) ?? error;
    });
  return runTask(engine, contract, job.task, work).then(
    () => [],
    (error: unknown) => [faultOf(job, error)],
  );
}

/** Nobody reads the output of a nightly pass, so a contract with a mistake in it has an alert until it is mended. */
export function reportContracts(engine: Engine, names: readonly string[], faults: readonly Fault[]): Promise<void> {
  return engine.transact(async (transaction) => {
    for (const name of names) {
      const causes = faults
        .filter((fault) => fault.interface === name)
        .map(({ message }) => ({ key: 'contract', kind: 'failed', message: `The contract has a mistake: ${message}` }));
      await reconcileAlerts(transaction, engine.now(), { interface: name, source: 'contract' }, causes);
    }
  });
}

/** The files whose status the engine has changed. */
export async function changedFiles({ transact, acts }: Engine): Promise<LedgerFile[]> {
  if (acts.length === 0) return [];
  const condition = `f.id in (select file_id from waybill.transition where act_id in (${acts.join(', ')}))`;
  return transact(async (transaction) => ledgerFiles(transaction, await selectFiles(transaction, condition)));
}
