import type { Interface } from '../../contract/interface/model.ts';
import type { TableDescription } from '../../store/description.ts';
import type { Engine } from '../engine.ts';
import { type Bound, bind } from './bind.ts';
import { ensureTarget, targetsOf } from './targets.ts';

/** Makes or widens the interface's tables, and checks its contract against them. */
export function readyInterface(engine: Engine, contract: Interface): Promise<Bound> {
  return engine.transact(
    async (transaction) => {
      const targets = new Map<string, TableDescription>();
      for (const name of targetsOf(contract)) targets.set(name, await ensureTarget(transaction, contract, name));
      return bind(transaction, contract, targets);
    },
    { retries: 3 },
  );
}
