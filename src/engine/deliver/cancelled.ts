import { type Delivery, selectDeliveries } from '../../store/ledger/deliveries.ts';
import type { Engine } from '../engine.ts';
import { CLEARED, end, lockQueues, move, type Queue } from './moves.ts';
import { occupantOf } from './occupant.ts';
import { DELIVERED } from './way.ts';
import { wayOf } from './ways.ts';

async function clear(engine: Engine, queue: Queue, delivery: Delivery): Promise<void> {
  const endpoint = await engine.endpoint(queue.to);
  await wayOf(engine, endpoint, delivery).clear(delivery);
  // Until now its draft could still be published, by a process that woke late or a server that was slow.
  const slipped = delivery.handle !== null && (await occupantOf(engine, endpoint.transport, delivery)) === 'ours';
  await engine.transact(async (transaction) => {
    await lockQueues(transaction, queue.interface);
    if (slipped) await end(transaction, engine, queue, [delivery], DELIVERED);
    else await move(transaction, [delivery], { state: 'cancelled', ...CLEARED });
  });
}

/** Removes the temporary files of deliveries that were cancelled. */
export async function clearCancelled(engine: Engine, queue: Queue): Promise<void> {
  if (engine.dryRun) return;
  const condition = `d.interface = $1 and d.purpose = $2 and d.state = 'cancelling'`;
  const cancelled = await engine.transact((transaction) =>
    selectDeliveries(transaction, condition, [queue.interface, queue.purpose]),
  );
  for (const delivery of cancelled) await clear(engine, queue, delivery);
}
