// An operator's word on an outbound file: that it did or did not arrive, or that it is not to go.
import { Failure } from '../../finding/failure.ts';
import { audit, wasDone } from '../../store/ledger/acts.ts';
import { type Delivery, latestDelivery, selectDeliveries } from '../../store/ledger/deliveries.ts';
import { type FileEntry, type FileStatus, setStatus } from '../../store/ledger/files.ts';
import type { Transaction } from '../../store/store.ts';
import { beginAct, type Engine } from '../engine.ts';
import { jobLock } from '../pass/job.ts';
import { audited, requireFile } from '../repair/repair.ts';
import { clearCancelled } from './cancelled.ts';
import { alertBlocked, CLEARED, lockQueues, move, NO_FAULT, nextAttempt, Overtaken, type Queue } from './moves.ts';
import { wayOf } from './ways.ts';

const ARRIVED: readonly FileStatus[] = ['delivered', 'acknowledged', 'refused'];

async function decide(transaction: Transaction, engine: Engine, id: number, status: FileStatus): Promise<void> {
  const act = await beginAct(transaction, engine, null);
  const reason = status === 'ignored' ? (engine.intent.reason ?? `cancelled by ${engine.intent.actor}`) : null;
  await setStatus(transaction, [id], act, status, reason);
  await audit(transaction, engine.intent, `file ${id}`, status, act);
}

/** Says whether there was anything to do. A file that is set `pending` keeps its place, and goes with the next pass. */
export function settleUnknown(engine: Engine, seen: FileEntry, as: 'delivered' | 'pending'): Promise<boolean> {
  const { id } = seen;
  return audited(engine, id, () =>
    engine.transact(async (transaction) => {
      await lockQueues(transaction, seen.interface);
      const { status } = await requireFile(transaction, id);
      if (as === 'pending' ? status === 'pending' : ARRIVED.includes(status)) return false;
      const again = as === 'pending' && (await wasDone(transaction, id, engine.intent, as));
      if (again && (status !== 'unknown' || engine.intent.reason !== null)) return false;
      if (status !== 'unknown')
        throw new Failure('refused', `it is ${status}, and only an unknown file can be resolved as ${as}`);
      const delivery = (await latestDelivery(transaction, id))!;
      const state = as === 'pending' ? 'queued' : 'delivered';
      await move(transaction, [delivery], { state, ...CLEARED, ...NO_FAULT }, nextAttempt);
      await decide(transaction, engine, id, as);
      return true;
    }),
  );
}

/** Undefined if it is cancelled already. */
async function takeUp(transaction: Transaction, { id, interface: name }: FileEntry): Promise<Delivery | undefined> {
  await lockQueues(transaction, name);
  const { status } = await requireFile(transaction, id);
  const delivery = (await latestDelivery(transaction, id))!;
  if (delivery.state === 'cancelling' || delivery.state === 'cancelled') return undefined;
  if (status === 'unknown')
    throw new Failure('refused', 'it may have been delivered; resolve it as delivered or as pending first');
  if (status !== 'pending') throw new Failure('refused', `it is ${status}, and deliveries are never undone`);
  return (await move(transaction, [delivery], {}, nextAttempt))[0];
}

/** To cancel a redelivery leaves the file delivered, as it was. */
async function withdraw(transaction: Transaction, engine: Engine, delivery: Delivery): Promise<void> {
  await lockQueues(transaction, delivery.interface);
  await move(transaction, [delivery], { state: delivery.way === null ? 'cancelled' : 'cancelling', ...NO_FAULT });
  const earlier = await selectDeliveries(transaction, `d.file_id = $1 and d.state = 'delivered'`, [delivery.file_id]);
  await decide(transaction, engine, delivery.file_id, earlier.length > 0 ? 'delivered' : 'ignored');
  await alertBlocked(transaction, engine, delivery);
}

async function cancelNow(engine: Engine, file: FileEntry, queue: () => Queue): Promise<boolean> {
  const delivery = await engine.transact((transaction) => takeUp(transaction, file));
  if (!delivery) return false;
  if (delivery.state === 'publishing' && !engine.dryRun) {
    const found = await wayOf(engine, await engine.endpoint(queue().to), delivery).inspect(delivery);
    if (found !== 'unpublished')
      throw new Failure(
        'refused',
        'it was being published and may have arrived; the next pass records what came of it',
      );
  }
  await engine.transact((transaction) => withdraw(transaction, engine, delivery));
  if (delivery.way === null) return true;
  try {
    await clearCancelled(engine, queue());
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    engine.notice(`${error.message}\nA later pass will clear whatever the file's attempts left there.`);
  }
  return true;
}

/** `queue` is asked for only if an attempt has been made, so that a file can outlive its contract. */
export function cancel(engine: Engine, file: FileEntry, queue: () => Queue): Promise<boolean> {
  return audited(engine, file.id, () =>
    engine
      .exclusive(jobLock('deliver', file.interface), () => cancelNow(engine, file, queue))
      .catch((error: unknown) => {
        if (!(error instanceof Overtaken)) throw error;
        throw new Failure('refused', 'another process has just acted on it; look at it again');
      }),
  );
}
