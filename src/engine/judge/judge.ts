// Judges a file, or the parts of one, and records the ruling. Its rows and its entry commit together or not at all.

import { kindFor } from '../../codec/kind.ts';
import { fileFinding } from '../../finding/finding.ts';
import { either } from '../../finding/nearest.ts';
import { directSteps, FactTooLate } from '../../load/direct.ts';
import { ConstraintFailure } from '../../store/failures.ts';
import { Abandoned, AFTER_CONFLICT, type Engine } from '../engine.ts';
import type { Incoming } from '../receive/incoming.ts';
import type { Bound } from '../tables/bind.ts';
import { attempt, type Lessons, type Setback } from './attempt.ts';
import { type Candidate, unread } from './candidate.ts';
import type { Case } from './examine.ts';
import { type Docket, hasMoved, openAct, plainRuling, type Ruling, record } from './ruling.ts';
import { lockToJudge } from './side-by-side.ts';
import { refusalRuling } from './verdict.ts';

export function docketOf(
  engine: Engine,
  { contract, tables }: Bound,
  files: readonly Incoming[],
): Docket & Pick<Case, 'tables'> {
  return { engine, interfaceName: contract.name, kind: kindFor(contract, files[0]!.source.name), tables, files };
}

export const hasKind = (docket: ReturnType<typeof docketOf>): docket is Case => docket.kind !== undefined;

/** Records a ruling under which nothing is loaded. False if another command got to the files first. */
export function rule(
  bound: Bound,
  docket: Docket,
  ruling: Ruling,
  candidates = unread(docket.files),
): Promise<boolean> {
  return docket.engine.transact(async (transaction) => {
    await lockToJudge(transaction, bound, docket.files);
    if (await hasMoved(transaction, docket.files)) return false;
    await record(transaction, docket, candidates, ruling, await openAct(transaction, docket));
    return true;
  }, AFTER_CONFLICT);
}

function setbackOf(error: unknown, matter: Case, lessons: Lessons, candidates: readonly Candidate[]): Setback {
  if (error instanceof Abandoned) return error.result;
  if (!(error instanceof FactTooLate || error instanceof ConstraintFailure)) throw error;
  // Staged rows can be put to the table's constraints one by one, which finds the line.
  if (lessons.direct && directSteps(matter.kind, matter.tables).length > 0)
    return { lessons: { ...lessons, direct: false } };
  return { ruling: refusalRuling(matter, candidates, error as ConstraintFailure), candidates };
}

/** False if another command got to the files first, in which case nothing was done. */
export async function judge(
  engine: Engine,
  bound: Bound,
  files: readonly Incoming[],
  released = false,
): Promise<boolean> {
  const docket = docketOf(engine, bound, files);
  if (files[0]!.refusal) return rule(bound, docket, plainRuling(files, 'rejected', files[0]!.refusal));
  if (!hasKind(docket)) {
    const names = either([...new Set(bound.contract.kinds.map(({ match }) => match!))]);
    const finding = fileFinding('unknown-kind', `${bound.contract.name} takes files named ${names}`);
    return rule(bound, docket, plainRuling(files, 'rejected', finding));
  }
  let candidates = unread(files);
  const onOpen = (opened: readonly Candidate[]): void => {
    candidates = opened;
  };
  const trial = { ...docket, released, onOpen };
  let lessons: Lessons = { direct: true, known: [], allFail: false };
  for (;;) {
    try {
      return await engine.transact(async (transaction) => {
        await lockToJudge(transaction, bound, files);
        if (await hasMoved(transaction, files)) return false;
        await attempt(transaction, trial, lessons);
        return true;
      }, AFTER_CONFLICT);
    } catch (error) {
      const setback = setbackOf(error, docket, lessons, candidates);
      if ('ruling' in setback) return rule(bound, docket, setback.ruling, setback.candidates);
      const { direct, known, allFail } = setback.lessons;
      if (direct === lessons.direct && allFail === lessons.allFail && known.length <= lessons.known.length) {
        throw new Error(`loading ${files[0]!.source.name} makes no headway`);
      }
      lessons = setback.lessons;
    }
  }
}
