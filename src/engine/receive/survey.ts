// Looks into the files of one kind before any of them loads: in what order they go, and whether two hold the same set.
import type { FileKind, Step } from '../../contract/interface/model.ts';
import { parseValue, type Value } from '../../expression/value.ts';
import { plainSql } from '../../load/formula.ts';
import { setsQuery } from '../../load/sets.ts';
import { isDue, prepare } from '../../load/steps.ts';
import { fileRows, type Work } from '../../load/work.ts';
import type { Candidate } from '../judge/candidate.ts';
import { type Case, readUnlessKnown, screen } from '../judge/examine.ts';
import { identityOf } from '../judge/identity.ts';

export interface Survey {
  readonly matter: Case;
  readonly candidates: readonly Candidate[];
  readonly identity?: string;
  readonly order: Value;
  /** Each as `TABLE` or `TABLE (SET)`. A file that will not load has none. */
  readonly sets: readonly string[];
}

/** Sets with versions are settled by them, and the children of one record are not a file's to hold. */
function contested({ steps }: FileKind): Step[] {
  return steps.filter(
    ({ replace, newest, source }) => replace && !newest && typeof replace.owner === 'string' && source.of === 'record',
  );
}

export const needsSurvey = (kind: FileKind): boolean => kind.order !== undefined || contested(kind).length > 0;

async function orderOf(work: Work): Promise<Value> {
  const { order } = work.kind;
  if (!order) return null;
  const value = plainSql({ work }, order);
  const [row] = await work.transaction.query<{ value: string | null }>(
    `select ${value} as value from ${fileRows(work)} s limit 1`,
  );
  return row!.value === null ? null : (parseValue(row!.value, order.tree.type) ?? null);
}

/** It writes nothing but temporary tables. */
export function survey(matter: Case): Promise<Survey> {
  return matter.engine.transact(async (transaction) => {
    const steps = contested(matter.kind);
    const examination = await screen(transaction, matter, steps, 0);
    const { work, candidates } = examination;
    const intake = examination.ruling ?? (await readUnlessKnown(matter, examination, []));
    if ('status' in intake) return { matter, candidates, order: null, sets: [] };
    const failed = matter.kind.unit === null ? candidates.some(({ report }) => report!.errors > 0) : intake.broken;
    const sets: string[] = [];
    for (const step of failed ? [] : steps) {
      if (!(await isDue(work, step))) continue;
      const rows = await transaction.query<{ scope: string }>(
        `select scope from (${setsQuery(await prepare(work, step, 0, new Map()))}) z`,
      );
      for (const { scope } of rows) sets.push(scope === '' ? step.into : `${step.into} (${scope})`);
    }
    return {
      matter,
      candidates,
      identity: identityOf(matter.kind, candidates[0]!.facts),
      order: await orderOf(work),
      sets,
    };
  });
}

export interface Conflict {
  readonly rival: Survey;
  readonly set: string;
}

/** For each file that holds a set which another does too, one such set. A second copy of a known file is left to its identity. */
export function conflictsAmong(surveys: readonly Survey[]): Map<Survey, Conflict> {
  const holders = new Map<string, Survey>();
  const conflicts = new Map<Survey, Conflict>();
  for (const one of surveys) {
    for (const set of one.sets) {
      const rival = holders.get(set) ?? one;
      holders.set(set, rival);
      if (rival === one || (one.identity !== undefined && one.identity === rival.identity)) continue;
      if (!conflicts.has(one)) conflicts.set(one, { rival, set });
      if (!conflicts.has(rival)) conflicts.set(rival, { rival: one, set });
    }
  }
  return conflicts;
}

/** A file whose order cannot be told goes last. */
export function inOrder(surveys: readonly Survey[]): Survey[] {
  return surveys.toSorted(({ order: a }, { order: b }) =>
    a === b ? 0 : a === null ? 1 : b === null || a < b ? -1 : 1,
  );
}
