// Takes a batch of files through one interface.
import { kindFor } from '../../codec/kind.ts';
import type { FileKind, Parts } from '../../contract/interface/model.ts';
import { fileFinding } from '../../finding/finding.ts';
import { reserveIds } from '../../store/ledger/files.ts';
import type { Engine } from '../engine.ts';
import type { Case } from '../judge/examine.ts';
import { docketOf, judge, rule } from '../judge/judge.ts';
import { plainRuling, type Ruling } from '../judge/ruling.ts';
import type { Bound } from '../tables/bind.ts';
import type { Incoming } from './incoming.ts';
import { admitPart, holdOverdueParts, partOf, wholeGroups } from './parts.ts';
import { type Conflict, conflictsAmong, inOrder, needsSurvey, type Survey, survey } from './survey.ts';

/** A file as it is handed in, before it has an id. */
export type Arriving = Omit<Incoming, 'id' | 'batchId' | 'part'>;

type Group = readonly Incoming[];

function conflictRuling(files: Group, { rival, set }: Conflict, parts: Parts | undefined): Ruling {
  const other = rival.matter.files[0]!.source.name;
  const advice = parts ? 'If they are halves of one file, name them as its parts; if not, replay' : 'Replay';
  const message = `${other} in the same batch also holds ${set}, so one would erase the other. ${advice} the one that should stand`;
  return plainRuling(files, 'held', fileFinding('conflict', message), 'conflict');
}

/** False if the work failed, and the group's file would rather hear of that than stop its batch. */
async function tried([file]: Group, work: () => Promise<unknown>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (!file!.onFailure) throw error;
    await file!.onFailure(error);
    return false;
  }
}

/** Works on one group after another, until asked to stop. Only that one and the next take up scratch space. */
async function inTurn(
  engine: Engine,
  groups: readonly Group[],
  work: (group: Group) => Promise<unknown>,
): Promise<void> {
  for (const [at, group] of groups.entries()) {
    if (engine.signal.aborted) return;
    // This file's archiving, and the next one's, go on while this one loads. A failure is met when it is awaited.
    for (const file of [...group, ...(groups[at + 1] ?? [])]) {
      file.copy?.fetch().catch(() => {});
      file.content().catch(() => {});
    }
    await tried(group, async () => {
      for (const { copy } of group) await copy?.fetch();
      await work(group);
    });
    for (const { copy } of group) await copy?.drop();
  }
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
  await inTurn(engine, groups, async (files) => surveys.push(await survey(docketOf(engine, bound, files) as Case)));
  if (engine.signal.aborted) return [];
  const conflicts = conflictsAmong(surveys);
  for (const [{ matter, candidates }, conflict] of conflicts) {
    const ruling = conflictRuling(matter.files, conflict, bound.contract.parts);
    await tried(matter.files, () => rule(bound, matter, ruling, candidates));
  }
  return inOrder(surveys.filter((one) => !conflicts.has(one))).map(({ matter }) => matter.files);
}

/** Judges each file in a transaction of its own, so that one's failure leaves the others loaded. Gives their ids. */
export async function receive(engine: Engine, bound: Bound, arriving: readonly Arriving[]): Promise<number[]> {
  const { contract } = bound;
  const kindOf = ({ source, refusal }: Arriving) => (refusal ? undefined : kindFor(contract, source.name));
  const fresh = arriving.filter(({ entry }) => !entry).length;
  const batchId = await engine.transact((transaction) => reserveIds(transaction, 'file', fresh));
  const files = arriving.map((file, at): Incoming => {
    const { name } = file.source;
    const part = kindOf(file) && partOf(contract.parts, name);
    return { ...file, id: file.entry?.id ?? batchId + at, batchId: file.entry?.batch_id ?? batchId, part };
  });
  const groups: Group[] = files.filter(({ part }) => !part).map((file) => [file]);
  if (contract.parts) {
    await holdOverdueParts(engine, bound);
    const parts = files.filter(({ part }) => part).map((file) => [file]);
    await inTurn(engine, parts, ([file]) => admitPart(engine, bound, file!));
    groups.push(...(await wholeGroups(engine, bound)));
  }
  const arrival = (group: Group): number => Math.max(...group.map(({ id }) => id));
  groups.sort((a, b) => arrival(a) - arrival(b));

  for (const kind of [...contract.kinds, undefined]) {
    const ofKind = groups.filter(([first]) => kindOf(first!) === kind);
    const queue = kind ? await arrange(engine, bound, kind, ofKind) : ofKind;
    await inTurn(engine, queue, (group) => judge(engine, bound, group));
  }
  return files.map(({ id }) => id);
}
