// A file that comes in parts. Each part waits in the ledger until the others are there, and then they are judged as one.
import type { Interface, Parts } from '../../contract/interface/model.ts';
import { fileFinding } from '../../finding/finding.ts';
import { type FileEntry, selectFiles } from '../../store/ledger/files.ts';
import { storedTime } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { unread } from '../judge/candidate.ts';
import { screen } from '../judge/examine.ts';
import { docketOf, hasKind } from '../judge/judge.ts';
import { hasMoved, openAct, plainRuling, type Ruling, record } from '../judge/ruling.ts';
import { type Bound, lockInterface } from '../tables/bind.ts';
import { fromLedger, type Incoming } from './incoming.ts';

/** Undefined where the name has no mark. */
export function partOf(parts: Parts | undefined, name: string): Incoming['part'] {
  const found = parts?.mark.exec(name);
  if (!found) return undefined;
  return {
    part_of: name.replace(found[0], '').toLowerCase(),
    part: Number(found.groups!.part),
    parts: Number(found.groups!.parts),
  };
}

const WAITING = `f.interface = $1 and f.status = 'waiting'`;

async function hold(
  transaction: Transaction,
  engine: Engine,
  bound: Bound,
  entries: readonly FileEntry[],
  why: string,
): Promise<void> {
  for (const entry of entries) {
    const file = fromLedger(engine, entry);
    const docket = docketOf(engine, bound, [file]);
    const ruling = plainRuling(
      [file],
      'held',
      fileFinding('parts', `Part ${entry.part} of ${entry.parts} ${why}`),
      'parts',
    );
    await record(transaction, docket, unread([file]), ruling, await openAct(transaction, docket));
  }
}

function overdueParts(transaction: Transaction, engine: Engine, { name, parts }: Interface): Promise<FileEntry[]> {
  const limit = storedTime(new Date(engine.now().getTime() - parts!.waitMilliseconds));
  // A part that an operator has replayed waits afresh, so its time is that of its latest act.
  const since = '(select a.made_at from waybill.act a where a.id = f.act_id)';
  return selectFiles(transaction, `${WAITING} and ${since} <= cast($2 as timestamp)`, [name, limit]);
}

/** A part that has waited too long must not join tomorrow's parts of the same name. */
export function holdOverdueParts(engine: Engine, bound: Bound): Promise<void> {
  return engine.transact(async (transaction) => {
    await lockInterface(transaction, bound);
    const overdue = await overdueParts(transaction, engine, bound.contract);
    await hold(transaction, engine, bound, overdue, `waited ${bound.contract.parts!.wait} for the others`);
  });
}

/** Sets a part waiting, in the place of any that has its number. False if another command got to it first. */
export function admitPart(engine: Engine, bound: Bound, file: Incoming): Promise<boolean> {
  const { part_of, part, parts } = file.part!;
  const docket = docketOf(engine, bound, [file]);
  return engine.transact(async (transaction) => {
    await lockInterface(transaction, bound);
    if (await hasMoved(transaction, [file])) return false;
    const act = await openAct(transaction, docket);
    const screened = hasKind(docket) ? (await screen(transaction, docket, [], act)).ruling : undefined;
    const misnumbered = part! < 1 || part! > parts!;
    const ruling: Ruling = misnumbered
      ? plainRuling([file], 'rejected', fileFinding('parts', `There is no part ${part} of ${parts}`))
      : (screened ?? { status: 'waiting', reason: `part ${part} of ${parts}`, findings: [] });
    // Even a part that is refused shows that the waiting one with its number is out of date.
    const same = `${WAITING} and f.part_of = $2 and f.part = $3 and f.parts = $4`;
    const earlier = await selectFiles(transaction, same, [bound.contract.name, part_of, part, parts]);
    await hold(transaction, engine, bound, earlier, `came again, as file ${file.id}, before the others were all there`);
    await record(transaction, docket, unread([file]), ruling, act);
    return true;
  });
}

/** The groups of waiting parts that are now whole, each in the order of its numbers. */
export async function wholeGroups(engine: Engine, bound: Pick<Bound, 'contract'>): Promise<Incoming[][]> {
  const waiting = await engine.transact((transaction) =>
    selectFiles(transaction, WAITING, [bound.contract.name], 'order by f.part'),
  );
  const groups = new Map<string, FileEntry[]>();
  for (const entry of waiting) {
    const key = `${entry.parts} ${entry.part_of}`;
    groups.set(key, [...(groups.get(key) ?? []), entry]);
  }
  const whole = [...groups.values()].filter((group) => group.length === group[0]!.parts);
  return whole.map((group) => group.map((entry) => fromLedger(engine, entry)));
}

/** Whether some parts are overdue, or a stop came between the last part's arrival and the loading of them all. */
export async function partsNeedWork(engine: Engine, contract: Interface): Promise<boolean> {
  if (!contract.parts) return false;
  const overdue = await engine.transact((transaction) => overdueParts(transaction, engine, contract));
  return overdue.length > 0 || (await wholeGroups(engine, { contract })).length > 0;
}
