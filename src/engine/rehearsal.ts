import type { Store, Transaction } from '../store/store.ts';
import type { Transact } from './engine.ts';

class StartAgain extends Error {}

/**
 * Runs a job of many transactions as one, which is rolled back, so that each sees what those before it would have done.
 * With no savepoints, one of them can be undone only by starting again, this time knowing what it will throw.
 */
export async function rehearse<T>(store: Store, job: (transact: Transact) => Promise<T>): Promise<T> {
  const thrown = new Map<number, unknown>();
  for (;;) {
    let calls = 0;
    let spoilt = false;
    const transactIn =
      (transaction: Transaction): Transact =>
      async (work) => {
        if (store.dialect.savepoints) return transaction.savepoint(() => work(transaction));
        if (spoilt) throw new StartAgain();
        const call = calls++;
        if (thrown.has(call)) throw thrown.get(call);
        return work(transaction).catch((error: unknown) => {
          thrown.set(call, error);
          spoilt = true;
          throw new StartAgain();
        });
      };
    try {
      const result = await store.transaction((transaction) => job(transactIn(transaction)), { mode: 'roll-back' });
      // A job that goes on past an error may have swallowed the request to start again.
      if (!spoilt) return result;
    } catch (error) {
      if (!spoilt) throw error;
    }
  }
}
