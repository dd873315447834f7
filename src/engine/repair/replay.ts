import { kindFor } from '../../codec/kind.ts';
import { Failure } from '../../finding/failure.ts';
import { effectsOf } from '../../store/ledger/effects.ts';
import type { FileEntry, FileStatus } from '../../store/ledger/files.ts';
import type { Engine } from '../engine.ts';
import { judge } from '../judge/judge.ts';
import { requireBytes, requireUnpruned } from '../prune/pruned.ts';
import { fromLedger } from '../receive/incoming.ts';
import { admitPart, holdOverdueParts, wholeGroups } from '../receive/parts.ts';
import { unwrapAfresh } from '../receive/unwrap.ts';
import type { Bound } from '../tables/bind.ts';
import { audited, lookUp, requireInbound } from './repair.ts';

const REPLAYABLE: readonly FileStatus[] = ['rejected', 'partial', 'held', 'backed-out'];

/** A part with no whole group goes back to waiting, and may then complete one. */
export async function judgeAgain(
  engine: Engine,
  bound: Bound,
  group: readonly FileEntry[],
  released: boolean,
): Promise<boolean> {
  const [{ name, status, parts, group_id }] = group as [FileEntry];
  for (const file of group) requireBytes(file);
  if (status === 'partial') requireUnpruned(await engine.transact((transaction) => effectsOf(transaction, group_id)));
  if (status === 'partial' && (kindFor(bound.contract, name)?.unit ?? null) === null) {
    throw new Failure(
      'refused',
      'part of it is loaded, and its contract no longer lets records fail alone; back it out first',
    );
  }
  if (group[0]!.wrapping?.refused) return unwrapAfresh(engine, bound, group[0]!);
  const files = group.map((entry) => fromLedger(engine, entry));
  if (!bound.contract.parts || parts === null || parts === group.length) return judge(engine, bound, files, released);
  await holdOverdueParts(engine, bound);
  if (!(await admitPart(engine, bound, files[0]!))) return false;
  const whole = (await wholeGroups(engine, bound)).find((parts) => parts.some(({ id }) => id === files[0]!.id));
  if (whole) await judge(engine, bound, whole);
  return true;
}

/** Judges a file afresh from the archive, under today's contract. Says whether there was anything to do. */
export function replay(engine: Engine, bound: Bound, id: number): Promise<boolean> {
  return audited(engine, id, async () => {
    const [entry, group] = await lookUp(engine, id);
    requireInbound(entry);
    return REPLAYABLE.includes(entry.status) && judgeAgain(engine, bound, group, false);
  });
}
