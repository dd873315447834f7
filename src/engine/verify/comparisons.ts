// Sets what files left in one table beside what is found of it now.
import { hasLineage } from '../../load/columns.ts';
import { fingerprint } from '../../load/shadow.ts';
import type { Effect } from '../../store/ledger/effects.ts';
import type { Transaction } from '../../store/store.ts';
import { isPruned } from '../prune/pruned.ts';
import { type Found, foundByFile, foundByMatch, foundByValue, NONE } from './found.ts';
import { groupBy, type History, hasColumns, isCurrent } from './history.ts';

export interface Comparison {
  /** Of one file. */
  readonly effects: readonly Effect[];
  readonly written: number;
  /** Undefined where the ledger has no fingerprint that this store can compare, or a sender has marked rows since. */
  readonly sum?: bigint;
  /** Undefined where they cannot be found again. */
  readonly found?: Found;
}

const writtenBy = ({ undo, added, updated }: Effect): number => undo.fingerprint?.rows ?? added + updated;

/** A step that went straight to its table lists only the columns that its contract names. */
const namesItsFile = ({ undo }: Effect): boolean => !undo.shadow || undo.written.includes('_file_id');

export const hashMethod = async (transaction: Transaction): Promise<string> =>
  (await fingerprint(transaction, ['a'], '(select 1 as a) t')).method;

/** The columns of their fingerprints, if those can be added up. */
export function columnsPrinted(effects: readonly Effect[]): readonly string[] {
  const [first, ...rest] = effects.map(({ undo }) => undo.fingerprint?.columns ?? []);
  return rest.every((columns) => columns.join() === first!.join()) ? first! : [];
}

function claimOf({ marked }: History, effects: readonly Effect[], method: string): Comparison {
  const prints = effects.map(({ undo }) => undo.fingerprint);
  const isSummed =
    effects[0]!.id > marked && columnsPrinted(effects).length > 0 && prints.every((print) => print!.method === method);
  return {
    effects,
    written: effects.reduce((total, effect) => total + writtenBy(effect), 0),
    sum: isSummed ? prints.reduce((total, print) => total + BigInt(print!.sum), 0n) : undefined,
  };
}

export function isSame({ written, sum, found }: Comparison): boolean {
  return found?.rows === written && (sum === undefined || sum === found.sum);
}

/** Without `_file_id`, rows that a step of another kind has since put into a set cannot be told from the set's own. */
function isClouded({ effects }: History, [effect]: readonly Effect[], written: number, found: Found): boolean {
  const isUnlike = ({ id, mode, undo, added, updated }: Effect): boolean =>
    id > effect!.id &&
    added + updated > 0 &&
    (mode !== effect!.mode || undo.match.join() !== effect!.undo.match.join());
  return found.partly || (found.rows > written && effects.some(isUnlike));
}

/** Of the `wanted` files, or of all. */
export async function compare(history: History, wanted?: ReadonlySet<number>): Promise<Comparison[]> {
  const { table, effects } = history;
  const method = await hashMethod(history.transaction);
  const writers = effects.filter(
    (effect) => effect.file_id !== null && writtenBy(effect) > 0 && wanted?.has(effect.file_id) !== false,
  );
  const reshaped = effects.findLast(({ undo }) => undo.shadow && !isCurrent(history, undo.shadow))?.id ?? 0;
  const isFindable = (effect: Effect): boolean =>
    effect.id > reshaped &&
    !isPruned(effect) &&
    (effect.id > history.marked || effect.mode !== 'append' || namesItsFile(effect)) &&
    (hasLineage(table) || !namesItsFile(effect)) &&
    hasColumns(table, [...effect.undo.match, ...(effect.undo.fingerprint?.columns ?? [])]);
  const claims = groupBy(writers, (effect) => (namesItsFile(effect) ? effect.file_id : [effect.id]));
  const comparisons = claims.filter((some) => !some.every(isFindable)).map((some) => claimOf(history, some, method));

  const findable = claims.filter((some) => some.every(isFindable));
  const wayOf = (some: readonly Effect[]): unknown => {
    const { mode, undo } = some[0]!;
    return [columnsPrinted(some), namesItsFile(some[0]!) || [mode, undo.shadow, undo.match]];
  };
  for (const alike of groupBy(findable, wayOf)) {
    const [first] = alike[0] as [Effect];
    const byFile = namesItsFile(first);
    const groups = alike.map(([effect]) => effect!.file_id).join(', ');
    const among = wanted
      ? `t._file_id in (select id from waybill.file where group_id in (${groups}))`
      : 't._file_id > 0';
    const totals = byFile
      ? await foundByFile(history, columnsPrinted(alike[0]!), among)
      : await (first.mode === 'append' ? foundByValue : foundByMatch)(history, first);
    for (const some of alike) {
      const claim = claimOf(history, some, method);
      const found = totals.get(byFile ? some[0]!.file_id! : some[0]!.id) ?? NONE;
      const isKnown = byFile || isSame({ ...claim, found }) || !isClouded(history, some, claim.written, found);
      comparisons.push(isKnown ? { ...claim, found } : claim);
    }
  }
  return comparisons;
}
