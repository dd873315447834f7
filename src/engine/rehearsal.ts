import { ConflictFailure } from '../store/failures.ts';
import type { Store, Transaction } from '../store/store.ts';
import { retrying } from '../store/transaction.ts';
import type { Transact } from './engine.ts';

/**
 * A rehearsal keeps every lock to its end, and so takes them in no fixed order. Work that holds locks in one transaction
 * while it waits in another takes this one first, since no store could see that the two wait for each other.
 */
export const REHEARSAL_LOCK = 'rehearsal';
const RETRIES = 8;

class StartAgain extends Error {}

type Job<T> = (transact: Transact) => Promise<T>;
type Locks = Map<string, 'shared' | undefined>;

/** Takes the locks that earlier starts wanted, so that its snapshot is younger than they are, and notes any others. */
async function lockAhead(transaction: Transaction, wanted: Locks): Promise<void> {
  const lock = transaction.lock.bind(transaction);
  for (const [name, mode] of wanted) await lock(name, mode);
  transaction.lock = (name, mode) => {
    if (!mode || !wanted.has(name)) wanted.set(name, mode);
    return lock(name, mode);
  };
}

/** With no savepoints, one of the job's transactions can be undone only by starting again, knowing what it will throw. */
async function runThrough<T>(store: Store, job: Job<T>, wanted: Locks): Promise<T> {
  const thrown = new Map<number, unknown>();
  for (;;) {
    let calls = 0;
    let spoilt = false;
    let conflict: ConflictFailure | undefined;
    const transactIn =
      (transaction: Transaction): Transact =>
      async (work) => {
        if (spoilt) throw new StartAgain();
        const { savepoints } = store.dialect;
        const call = calls++;
        if (thrown.has(call)) throw thrown.get(call);
        return (savepoints ? transaction.savepoint(() => work(transaction)) : work(transaction)).catch((error) => {
          if (error instanceof ConflictFailure) conflict = error;
          else if (savepoints) throw error;
          thrown.set(call, error);
          spoilt = true;
          throw new StartAgain();
        });
      };
    const whole = async (transaction: Transaction): Promise<T> => {
      await lockAhead(transaction, wanted);
      return job(transactIn(transaction));
    };
    try {
      const result = await store.transaction(whole, { mode: 'roll-back' });
      // A job that goes on past an error may have swallowed the request to start again.
      if (!spoilt) return result;
    } catch (error) {
      if (!spoilt) throw error;
    }
    if (conflict) throw conflict;
  }
}

/**
 * Runs a job of many transactions as one, which is rolled back, so that each sees what those before it would have done.
 * A conflict with real work is no part of what would happen, so the job starts afresh.
 */
export function rehearse<T>(store: Store, job: Job<T>): Promise<T> {
  const wanted: Locks = new Map([[REHEARSAL_LOCK, 'shared']]);
  return retrying(() => runThrough(store, job, wanted), { retries: RETRIES });
}
