// A file is known by its contract's `identity`. One that is known is never loaded a second time.
import type { FileKind } from '../../contract/interface/model.ts';
import { factValue } from '../../load/direct.ts';
import type { Facts } from '../../load/work.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import { fileWithIdentity } from '../../store/ledger/known.ts';
import type { Transaction } from '../../store/store.ts';
import { plainHash } from '../receive/incoming.ts';
import { type Candidate, factText } from './candidate.ts';

/** Undefined where the kind has none, or too little of the file has been read to tell. */
export function identityOf({ identity }: FileKind, facts: Facts): string | undefined {
  if (!identity || identity.some((formula) => factValue(formula, facts) === undefined)) return undefined;
  return JSON.stringify(identity.map((formula) => factText(formula, facts)));
}

export interface Known {
  readonly earlier: FileEntry;
  /** Whether every one of the files has the bytes that it had then. */
  readonly same: boolean;
}

export async function findKnown(
  transaction: Transaction,
  interfaceName: string,
  kind: FileKind,
  candidates: readonly Candidate[],
): Promise<Known | undefined> {
  let earlier: FileEntry | undefined;
  let same = true;
  for (const { file, facts } of candidates) {
    const identity = identityOf(kind, facts);
    if (identity === undefined) return undefined;
    // Its twin may be loading beside it.
    if (transaction.dialect.sharedLocks) await transaction.lock(`identity ${interfaceName} ${identity}`);
    const twin = await fileWithIdentity(transaction, interfaceName, identity, file.id);
    earlier ??= twin;
    same &&= twin !== undefined && (twin.wrapping?.plain?.hash ?? twin.content) === (await plainHash(file));
  }
  return earlier && { earlier, same };
}
