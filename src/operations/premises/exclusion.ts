import type { Engine, Transact } from '../../engine/engine.ts';
import type { Store, Transaction } from '../../store/store.ts';

/**
 * An engine's transactions, and its locks that outlast them. Each such lock is held by a transaction that does nothing
 * else, so a process that dies, or is cut off by another node, lets go of it. Work that has lost its lock cannot commit.
 */
export function withExclusion(store: Store): Pick<Engine, 'transact' | 'exclusive'> {
  const held = new Map<string, Transaction>();
  const transact: Transact = (work, options) =>
    store.transaction(async (transaction) => {
      const result = await work(transaction);
      // Taking a lock again does nothing, unless its connection has gone.
      if (options?.mode !== 'read-only') for (const [name, holder] of held) await holder.lock(name);
      return result;
    }, options);
  const exclusive: Engine['exclusive'] = (name, work) =>
    store.transaction(
      async (holder) => {
        await holder.lock(name);
        held.set(name, holder);
        return work().finally(() => held.delete(name));
      },
      { onlyLocks: true },
    );
  return { transact, exclusive };
}
