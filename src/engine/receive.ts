// Takes a batch of files through one interface.
import { kindFor } from '../contract/interface/compile.ts';
import type { FileKind, Parts } from '../contract/interface/model.ts';
import { reserveFileIds } from '../store/ledger/files.ts';
import type { Bound } from './bind.ts';
import type { Engine } from './engine.ts';
import type { Case } from './examine.ts';
import type { Incoming } from './incoming.ts';
import { docketOf, judge, rule } from './judge.ts';
import { admitPart, holdOverdueParts, partOf, wholeGroups } from './parts.ts';
import { fileFinding, plainRuling, type Ruling } from './ruling.ts';
import { type Conflict, conflictsAmong, inOrder, needsSurvey, type Survey, survey } from './survey.ts';

/** A file as it is handed in, before it has an id. */
export type Arriving = Pick<Incoming, 'source' | 'size' | 'content' | 'assertUnchanged'>;

type Group = readonly Incoming[];

function conflictRuling(files: Group, { rival, set }: Conflict, parts: Parts | undefined): Ruling {
  const other = rival.matter.files[0]!.source.name;
  const advice = parts ? 'If they are halves of one file, name them as its parts; if not, replay' : 'Replay';
  const message = `${other} in the same batch also holds ${set}, so one would erase the other. ${advice} the one that should stand`;
  return plainRuling(files, 'held', fileFinding('conflict', message), 'conflict');
}

/** The groups of one kind in the order to load them, less those that conflict, which are held. */
async function arrange(
  engine: Engine,
  bound: Bound,
  kind: FileKind,
  groups: readonly Group[],
): Promise<readonly Group[]> {
  if (groups.length < 2 || !needsSurvey(kind)) return groups;
  const surveys: Survey[] = [];
  for (const files of groups) surveys.push(await survey(docketOf(engine, bound, files) as Case));
  const conflicts = conflictsAmong(surveys);
  for (const [{ matter, candidates }, conflict] of conflicts) {
    await rule(bound, matter, conflictRuling(matter.files, conflict, bound.contract.parts), candidates);
  }
  return inOrder(surveys.filter((one) => !conflicts.has(one))).map(({ matter }) => matter.files);
}

/** Judges each file in a transaction of its own, so that one's failure leaves the others loaded. Gives their ids. */
export async function receive(engine: Engine, bound: Bound, arriving: readonly Arriving[]): Promise<number[]> {
  const { contract } = bound;
  const batchId = await engine.transact((transaction) => reserveFileIds(transaction, arriving.length));
  const files = arriving.map((file, at): Incoming => {
    const { name } = file.source;
    return { ...file, id: batchId + at, batchId, part: kindFor(contract, name) && partOf(contract.parts, name) };
  });
  const groups: Group[] = files.filter(({ part }) => !part).map((file) => [file]);
  if (contract.parts) {
    await holdOverdueParts(engine, bound);
    for (const file of files.filter(({ part }) => part)) await admitPart(engine, bound, file);
    groups.push(...(await wholeGroups(engine, bound)));
  }
  const arrival = (group: Group): number => Math.max(...group.map(({ id }) => id));
  groups.sort((a, b) => arrival(a) - arrival(b));

  for (const kind of [...contract.kinds, undefined]) {
    const ofKind = groups.filter(([first]) => kindFor(contract, first!.source.name) === kind);
    const queue = kind ? await arrange(engine, bound, kind, ofKind) : ofKind;
    for (const [at, group] of queue.entries()) {
      // This file's archiving, and the next one's, go on while this one loads. A failure is met when it is awaited.
      for (const file of [...group, ...(queue[at + 1] ?? [])]) file.content().catch(() => {});
      await judge(engine, bound, group);
    }
  }
  return files.map(({ id }) => id);
}
