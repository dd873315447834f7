import type { Interface } from '../../contract/interface/model.ts';
import { Failure } from '../../finding/failure.ts';
import { audit, wasDone } from '../../store/ledger/acts.ts';
import { setStatus } from '../../store/ledger/files.ts';
import { pausesOf } from '../../store/ledger/pauses.ts';
import type { Transaction } from '../../store/store.ts';
import { beginAct, type Engine } from '../engine.ts';
import { runTask } from '../pass/job.ts';
import { requireBytes } from '../prune/pruned.ts';
import { audited, lookUp, requireFile } from '../repair/repair.ts';
import { lockQueues } from './moves.ts';
import { orderFor, queueDeliveries } from './queue.ts';
import { deliverFiles, queueOf } from './task.ts';

function queueAgain(engine: Engine, contract: Interface, id: number): Promise<boolean> {
  const work = async (transaction: Transaction): Promise<boolean> => {
    await lockQueues(transaction, contract.name);
    await transaction.lock('counter');
    const file = await requireFile(transaction, id);
    if (file.direction === 'inbound') throw new Failure('refused', 'it is an inbound file; `replay` judges one afresh');
    const pause = (await pausesOf(transaction)).get(queueOf(contract).interface);
    if (pause) throw new Failure('refused', `${contract.name} was paused by ${pause.actor}; resume it first`);
    if (file.status === 'pending' || (await wasDone(transaction, id, engine.intent))) return false;
    if (file.status === 'unknown')
      throw new Failure(
        'refused',
        'it is unknown whether it went; settle that with `resolve --as delivered` or `--as pending`',
      );
    requireBytes(file);
    const act = await beginAct(transaction, engine, null);
    await setStatus(transaction, [id], act, 'pending', null);
    await queueDeliveries(transaction, act, [orderFor(file)]);
    await audit(transaction, engine.intent, `file ${id}`, 'pending', act);
    return true;
  };
  // A dry run may take the same two locks the other way round.
  return engine.transact(work, { retries: 3 });
}

/** Puts a file's own bytes at the end of its queue, and delivers the queue. Says whether there was anything to do. */
export async function redeliver(engine: Engine, contract: Interface, id: number): Promise<boolean> {
  const acted = await audited(engine, id, () => queueAgain(engine, contract, id));
  const [{ status }] = await lookUp(engine, id);
  if (status !== 'pending') return acted;
  await runTask(engine, contract, 'deliver', () => deliverFiles(engine, contract)).catch((error: unknown) => {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(error.kind, `${error.message}\nFile ${id} stays pending, and the next pass tries again.`);
  });
  return acted;
}
