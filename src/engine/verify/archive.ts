// Whether the archive has every content that the ledger counts on, whole.
import type { Archive } from '../../archive/archive.ts';
import { Failure } from '../../finding/failure.ts';
import { contentsOfAnswers, contentsOfFiles, keptContents } from '../../store/ledger/contents.ts';
import type { Transaction } from '../../store/store.ts';
import { severalAtOnce } from '../../transport/several.ts';
import { type Difference, fault } from './difference.ts';

export interface Reading {
  readonly archive: Archive;
  /** With none, each content is only looked for. */
  readonly onBytes?: (bytes: number) => void;
  readonly signal?: AbortSignal;
}

async function problemOf({ archive, onBytes, signal }: Reading, hash: string): Promise<string | undefined> {
  signal?.throwIfAborted();
  try {
    if (!(await archive.has(hash))) return `not in the archive (SHA-256 ${hash})`;
    if (onBytes) for await (const piece of archive.read(hash)) onBytes(piece.length);
    return undefined;
  } catch (error) {
    // An archive that cannot be reached fails again here, and is no difference.
    if (error instanceof Failure && (await archive.has(hash))) return `unreadable: ${error.message}`;
    throw error;
  }
}

/** By hash, what is wrong with the contents of the files `f` that are wanted. */
export async function problemsIn(transaction: Transaction, reading: Reading, wanted = 'true') {
  const problems = new Map<string, string>();
  let contents = 0;
  for await (const hashes of keptContents(transaction, wanted)) {
    contents += hashes.length;
    for (const [at, problem] of (await severalAtOnce(hashes, (hash) => problemOf(reading, hash))).entries())
      if (problem) problems.set(hashes[at]!, problem);
  }
  return { contents, problems };
}

/** Names every file that a bad content belongs to, unless that has been pruned since it was looked for. */
export async function blameFiles(
  transaction: Transaction,
  problems: ReadonlyMap<string, string>,
  wanted: string,
): Promise<Difference[]> {
  const differences: Difference[] = [];
  if (problems.size === 0) return differences;
  const pages = transaction.stream(
    `select distinct x.* from (select *, 'its bytes are' as what from (${contentsOfFiles(wanted)}) x
       union all select *, 'its acknowledgement is' from (${contentsOfAnswers(wanted)}) x) x
     left join waybill.content c on c.hash = x.hash where c.pruned_at is null`,
  );
  for await (const { rows } of pages) {
    for (const [hash, id, what] of rows as [string, number, string][])
      if (problems.has(hash)) differences.push(fault('archive', id, `${what} ${problems.get(hash)}`));
  }
  return differences;
}
