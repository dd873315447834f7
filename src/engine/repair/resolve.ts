// Settles a file that waits for an operator.
import { Failure } from '../../finding/failure.ts';
import { audit } from '../../store/ledger/acts.ts';
import { type FileEntry, groupOf, type HeldFor, saveFile } from '../../store/ledger/files.ts';
import { beginAct, type Engine } from '../engine.ts';
import { type Bound, lockAll } from '../tables/bind.ts';
import { audited, lookUp, requireFile } from './repair.ts';
import { judgeAgain } from './replay.ts';

const repairs: Partial<Record<HeldFor, string>> = {
  identity: 'a file of that name is loaded; back that one out and replay this one',
  parts: 'it is a part with no whole group; replay it to set it waiting again, or resolve it as ignored',
};

const notHeld = ({ status }: FileEntry): Failure =>
  new Failure('refused', `it is ${status}, and only a held or waiting file can be resolved`);

/** Loads a held file with its `hold` rules waived. Every other rule still applies. */
export function release(engine: Engine, bound: Bound, id: number): Promise<boolean> {
  return audited(engine, id, async () => {
    const [entry, group] = await lookUp(engine, id);
    if (entry.held_for === null) {
      if (['accepted', 'partial', 'superseded'].includes(entry.status)) return false;
      throw notHeld(entry);
    }
    if (repairs[entry.held_for]) throw new Failure('refused', repairs[entry.held_for]!);
    return judgeAgain(engine, bound, group, true);
  });
}

export function dismiss(engine: Engine, id: number): Promise<boolean> {
  return audited(engine, id, async () => {
    const [{ interface: interfaceName }] = await lookUp(engine, id);
    return engine.transact(async (transaction) => {
      await lockAll(transaction, interfaceName, []);
      const entry = await requireFile(transaction, id);
      if (entry.status === 'ignored') return false;
      if (entry.status !== 'held' && entry.status !== 'waiting') throw notHeld(entry);
      const act = await beginAct(transaction, engine, null);
      const reason = engine.intent.reason ?? `ignored by ${engine.intent.actor}`;
      for (const file of await groupOf(transaction, entry)) {
        const tally = file.tally.map((line) => ({ ...line, reason: 'the file is ignored' }));
        await saveFile(transaction, { ...file, status: 'ignored', reason, held_for: null, tally, act_id: act });
        await audit(transaction, engine.intent, `file ${file.id}`, 'ignored', act);
      }
      return true;
    });
  });
}
