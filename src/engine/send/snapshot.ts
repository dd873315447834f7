// The transaction in which rows are read, written to files and marked.

import type { Interface } from '../../contract/interface/model.ts';
import { parseValue, typeOf, type Value } from '../../expression/value.ts';
import { requireKeys } from '../../extract/rows.ts';
import type { Reading } from '../../extract/sql.ts';
import { reserveIds } from '../../store/ledger/files.ts';
import { quoteTable } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { localTime } from '../calendar/zone.ts';
import { type Reserve, reserveIn } from '../deliver/queue.ts';
import type { Engine } from '../engine.ts';
import { REHEARSAL_LOCK } from '../rehearsal.ts';
import { type Bound, bind, lockAll } from '../tables/bind.ts';

/** Their waits grow to two seconds, so this outlasts about half a minute of a row being held or rewritten. */
const RETRIES = 30;
/** Less than PostgreSQL waits before it looks for a deadlock, so that we give way and the application does not. */
const LOCK_TIMEOUT = '250ms';

const bounds = new WeakMap<Interface, Bound>();

/** Checks a contract against the store's tables as they now are. */
export async function rebind(engine: Engine, contract: Interface): Promise<Bound> {
  bounds.delete(contract);
  const bound = await engine.transact(async (transaction) => {
    const found = await bind(transaction, contract);
    for (const message of found.contract.send!.messages) requireKeys(readingOf(engine, found, transaction), message);
    return found;
  });
  bounds.set(contract, bound);
  return bound;
}

/** For a look at whether there is work. Describing the tables would cost an idle pass more than the look. */
export async function withLastBound<T>(engine: Engine, contract: Interface, look: (bound: Bound) => Promise<T>) {
  const bound = bounds.get(contract) ?? (await rebind(engine, contract));
  return look(bound).catch((error: unknown) => {
    bounds.delete(contract);
    throw error;
  });
}

export function readingOf(
  engine: Engine,
  { contract, tables }: Bound,
  transaction: Transaction,
  { kind = null, date = null }: { readonly kind?: string | null; readonly date?: string | null } = {},
): Reading {
  const zone = contract.timeZone ?? engine.timeZone;
  const facts = new Map<string, Value>([
    ['file.kind', kind],
    ['file.time_zone', zone],
    ['file.created', parseValue(localTime(engine.now(), zone).slice(0, 19), typeOf('timestamp'))!],
    ['file.business_date', date && parseValue(date, typeOf('date'))!],
  ]);
  return { transaction, tables, facts };
}

/** Held through an extract that marks nothing, in place of `counter`. */
export const extractLock = (interfaceName: string): string => `extract ${interfaceName}`;

type Work<T> = (transaction: Transaction, reserve: Reserve) => Promise<T>;

/**
 * Runs `work` on one state of the store, and again if another transaction has changed a row that it marks.
 * Its locks are held by a transaction around it, so that its snapshot is younger than they are.
 */
export function onSnapshot<T>(engine: Engine, { contract, tables }: Bound, work: Work<T>): Promise<T> {
  const marked = contract.send!.messages.flatMap(({ marks }) => marks.map(({ source }) => tables.get(source.table)!));
  // Such an extract may take minutes, so it gets its ids from a short transaction, and holds up no other interface.
  const apart = marked.length === 0 && !engine.dryRun;
  const reserveApart: Reserve = (of, count) => engine.transact((short) => reserveIds(short, of, count));
  const attempt = async (transaction: Transaction): Promise<T> => {
    if (!apart) await transaction.lock('counter');
    if (transaction.dialect.rowLocks) await transaction.run(`set local lock_timeout = '${LOCK_TIMEOUT}'`);
    return work(transaction, apart ? reserveApart : reserveIn(transaction));
  };
  const retried = (): Promise<T> => engine.transact(attempt, { snapshot: true, retries: RETRIES });
  if (engine.dryRun) return retried();
  const targets = marked.map(({ table }) => quoteTable(table));
  const locked = async (outer: Transaction): Promise<T> => {
    await outer.lock(apart ? extractLock(contract.name) : REHEARSAL_LOCK);
    if (!apart) await lockAll(outer, contract.name, targets);
    return retried();
  };
  return engine.transact(locked, { onlyLocks: true });
}
