import { audit } from '../../store/ledger/acts.ts';
import { addPause, pausesOf, removePause } from '../../store/ledger/pauses.ts';
import type { Engine } from '../engine.ts';

/** False if the interface was so already. */
export function setPaused(engine: Engine, name: string, paused: boolean): Promise<boolean> {
  return engine.transact(async (transaction) => {
    await transaction.lock('pauses');
    if ((await pausesOf(transaction)).has(name) === paused) return false;
    await (paused ? addPause(transaction, name, engine.intent, engine.now()) : removePause(transaction, name));
    await audit(transaction, engine.intent, `interface ${name}`, paused ? 'paused' : 'resumed');
    return true;
  });
}
