import { refuseIfSent } from '../../extract/drawn.ts';
import { Failure } from '../../finding/failure.ts';
import { undoEffects } from '../../load/undo.ts';
import { audit } from '../../store/ledger/acts.ts';
import { filesPassedOver, filesRestored } from '../../store/ledger/claims.ts';
import { effectsOf } from '../../store/ledger/effects.ts';
import { countOf, type FileEntry, groupOf, saveFile, type TallyLine } from '../../store/ledger/files.ts';
import type { Transaction } from '../../store/store.ts';
import { AFTER_CONFLICT, beginAct, type Engine } from '../engine.ts';
import { requireUnpruned } from '../prune/pruned.ts';
import { type Bound, lockAll } from '../tables/bind.ts';
import { recall } from './recall.ts';
import { audited, lookUp, requireFile, requireInbound } from './repair.ts';

function withdrawn(tally: readonly TallyLine[]): TallyLine[] {
  return tally.map((line) =>
    line.outcome === 'loaded' ? { ...line, outcome: 'ignored', reason: 'the file was backed out' } : line,
  );
}

/** The files that this one had replaced stand again. One that never loaded because of it now needs an operator. */
async function restoreOthers(
  transaction: Transaction,
  { group_id, interface: name }: FileEntry,
  act: number,
): Promise<void> {
  for (const file of await filesRestored(transaction)) {
    const status = countOf(file.tally, 'rejected') > 0 ? 'partial' : 'accepted';
    await saveFile(transaction, { ...file, status, reason: null, superseded_by: null, act_id: act });
  }
  for (const file of await filesPassedOver(transaction, group_id)) {
    const reason = `it was passed over for file ${group_id} of ${name}, which has been backed out; replay it to load it`;
    await saveFile(transaction, {
      ...file,
      status: 'held',
      held_for: 'back-out',
      reason,
      superseded_by: null,
      act_id: act,
    });
  }
}

function requireLoaded({ status, superseded_by }: FileEntry): void {
  if (status === 'superseded')
    throw new Failure('refused', `it is superseded by file ${superseded_by}, so none of its rows are loaded`);
  if (status !== 'accepted' && status !== 'partial')
    throw new Failure('refused', `it is ${status}, so none of its rows are loaded`);
}

/**
 * Takes a file's rows out and restores what they replaced, from the ledger alone. Its contract, if the workspace still
 * has it, helps to tell whether appended rows were edited. Says whether there was anything to do.
 */
export function backOut(engine: Engine, bound: Bound | undefined, id: number): Promise<boolean> {
  return audited(engine, id, async () => {
    const [seen] = await lookUp(engine, id);
    requireInbound(seen);
    const targets = (await engine.transact((transaction) => effectsOf(transaction, seen.group_id))).map(
      ({ target }) => target,
    );
    return engine.transact(async (transaction) => {
      await lockAll(transaction, seen.interface, targets);
      const entry = await requireFile(transaction, id);
      if (entry.status === 'backed-out') return false;
      requireLoaded(entry);
      if (entry.act_id !== seen.act_id)
        throw new Failure('refused', 'another command has just acted on it; look at it again');
      const group = await groupOf(transaction, entry);
      const effects = await effectsOf(transaction, entry.group_id);
      requireUnpruned(effects);
      const act = await beginAct(transaction, engine, null);
      await undoEffects(
        {
          transaction,
          fileIds: group.map((file) => file.id),
          recall: async (effect) => bound && recall(transaction, engine, bound, group, effect),
          refuseIfSent: (effect, table, owns) => refuseIfSent(transaction, effect, table, owns),
        },
        effects,
        act,
      );
      await transaction.run('delete from waybill.outcome where file_id = $1', [entry.group_id]);
      for (const file of group) {
        const { reason } = engine.intent;
        await saveFile(transaction, {
          ...file,
          status: 'backed-out',
          reason,
          held_for: null,
          tally: withdrawn(file.tally),
          act_id: act,
        });
        await audit(transaction, engine.intent, `file ${file.id}`, 'backed-out', act);
      }
      await restoreOthers(transaction, entry, act);
      return true;
    }, AFTER_CONFLICT);
  });
}
