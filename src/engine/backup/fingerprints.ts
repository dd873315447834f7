// Each store hashes rows in its own way, so fingerprints are taken afresh when the ledger moves from one to the other.
import { tableOf } from '../../store/ledger/rows.ts';
import { parseTableName } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { type Comparison, columnsPrinted, compare, hashMethod, isSame } from '../verify/comparisons.ts';
import { historyOf } from '../verify/history.ts';
import { targetsWritten } from '../verify/tables.ts';

/** Those whose rows can be found again, in each table that has fingerprints. */
async function* printed(transaction: Transaction): AsyncGenerator<Comparison[]> {
  for (const target of await targetsWritten(transaction, `e.undo like '%"fingerprint"%'`)) {
    const table = await transaction.describe(parseTableName(target));
    const comparisons = table ? await compare(await historyOf(transaction, table)) : [];
    yield comparisons.filter(({ effects, found }) => found && columnsPrinted(effects).length > 0);
  }
}

export async function editedEffects(transaction: Transaction): Promise<number[]> {
  const ids: number[][] = [];
  for await (const comparisons of printed(transaction))
    ids.push(comparisons.flatMap((one) => (isSame(one) ? [] : one.effects.map(({ id }) => id))));
  return ids.flat();
}

/** A back-out adds up the sums of a file's appends, but needs each other step's own. Those that cannot be told are only counted. */
const isShareable = ({ effects }: Comparison): boolean =>
  effects.length === 1 || effects.every(({ mode, undo }) => mode === 'append' && !undo.shadow);

/** An effect that was `edited` gets a sum that its rows do not have, so that it still differs. */
export async function printAfresh(transaction: Transaction, edited: ReadonlySet<number>): Promise<void> {
  const method = await hashMethod(transaction);
  for await (const comparisons of printed(transaction)) {
    const notes = comparisons.filter(isShareable).flatMap(({ effects, found }) =>
      effects.map(({ id, undo }, at) => {
        const sum = String((at === 0 ? found!.sum : 0n) + (edited.has(id) ? 1n : 0n));
        return { id, undo: JSON.stringify({ ...undo, fingerprint: { ...undo.fingerprint, sum, method } }) };
      }),
    );
    if (notes.length === 0) continue;
    await transaction.run(
      `update waybill.effect e set undo = n.undo from ${await tableOf(transaction, notes)} n where n.id = e.id`,
    );
  }
}
