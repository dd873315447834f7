// An append that went straight to its table noted nothing of its rows. The archived file can still say what they were.

import { kindFor } from '../../codec/kind.ts';
import { directTarget, recordOf } from '../../load/direct.ts';
import { fingerprint } from '../../load/shadow.ts';
import type { Facts } from '../../load/work.ts';
import type { Effect, Fingerprint } from '../../store/ledger/effects.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import { quoteName, quoteTable } from '../../store/names.ts';
import type { Bulk, Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { learn, looksBack, openCandidate } from '../judge/candidate.ts';
import { fromLedger } from '../receive/incoming.ts';
import { type Bound, contractHash } from '../tables/bind.ts';

/** Undefined where its bytes are pruned, or the contract has changed since, or read the ledger, so that the file might now give other rows. */
export async function recall(
  transaction: Transaction,
  engine: Engine,
  bound: Bound,
  group: readonly FileEntry[],
  effect: Effect,
): Promise<Fingerprint | undefined> {
  const kind = kindFor(bound.contract, group[0]!.name);
  const [act] = await transaction.query<{ contract: string }>('select contract from waybill.act where id = $1', [
    effect.act_id,
  ]);
  if (!kind || group.some(({ pruned_at }) => pruned_at) || act!.contract !== contractHash(kind)) return undefined;
  const step = kind.steps[effect.step]!;
  const reads = step.assignments.flatMap(({ value }) => value!.reads);
  if (reads.some(looksBack)) return undefined;

  const table = bound.tables.get(step.into)!;
  const { written } = effect.undo;
  const shape = `select ${written.map(quoteName).join(', ')} from ${effect.target} where false`;
  const copy = await transaction.temporary('recalled', { as: shape });
  const open = (id: number, facts: Facts): Promise<Bulk> => {
    const { record, columns } = directTarget(step, table, id, facts)!;
    return transaction.bulk([{ table: copy, record, columns: columns.filter(({ name }) => written.includes(name)) }]);
  };
  for (const entry of group) {
    const { file, facts } = await openCandidate(transaction, entry.interface, kind, fromLedger(engine, entry));
    const reading = engine.read(kind.layout, file.source, false);
    let bulk: Bulk | undefined;
    for await (const batch of reading) {
      learn(kind, facts, reading.report, batch);
      if (batch.rows[recordOf(step)]!.count === 0) continue;
      bulk ??= await open(entry.id, facts);
      await bulk.append(batch);
    }
    await bulk?.finish();
  }
  return fingerprint(transaction, written, `${quoteTable(copy)} t`);
}
