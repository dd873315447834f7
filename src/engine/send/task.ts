import type { Interface } from '../../contract/interface/model.ts';
import type { Engine } from '../engine.ts';
import { sendOwedDays } from './days.ts';
import { sendOutbox } from './outbox.ts';

/** Makes and queues the files that are owed. Gives the days that wait for their source to be ready. */
export async function sendOwed(engine: Engine, contract: Interface): Promise<string[]> {
  if (contract.send!.daily) return sendOwedDays(engine, contract);
  await sendOutbox(engine, contract);
  return [];
}
