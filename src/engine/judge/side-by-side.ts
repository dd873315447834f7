// Files may load at the same time where the order of their loading cannot change the outcome.

import { everyName } from '../../contract/interface/walk.ts';
import { directSteps } from '../../load/direct.ts';
import type { Transaction } from '../../store/store.ts';
import type { Incoming } from '../receive/incoming.ts';
import { type Bound, lockInterface } from '../tables/bind.ts';
import { looksBack } from './candidate.ts';

/** Every step only appends, to a table that nothing reads and no key guards, and no rule looks at another file. */
export function loadsSideBySide({ contract, tables }: Bound): boolean {
  const [kind, ...others] = contract.kinds;
  if (!kind || others.length > 0 || contract.parts || kind.order) return false;
  const isKeyed = kind.steps.some(({ into }) => {
    const { primaryKey, uniqueKeys, foreignKeys } = tables.get(into)!;
    return primaryKey !== null || uniqueKeys.length + foreignKeys.length > 0;
  });

  return !isKeyed && !everyName(kind).some(looksBack) && directSteps(kind, tables).length === kind.steps.length;
}

/** New files that load side by side keep out only repairs, and each other where they share a name or an identity. */
export async function lockToJudge(transaction: Transaction, bound: Bound, files: readonly Incoming[]): Promise<void> {
  if (!transaction.dialect.sharedLocks || files[0]!.entry || !loadsSideBySide(bound))
    return lockInterface(transaction, bound);
  await lockInterface(transaction, bound, 'shared');
  await transaction.lock(`name ${bound.contract.name} ${files[0]!.source.name}`);
}
