// The first half of judging a file: all that comes before its steps.
import type { FileKind, Rule, Step } from '../../contract/interface/model.ts';
import { ruleFormulas } from '../../contract/interface/walk.ts';
import { Faults } from '../../load/faults.ts';
import { Stage } from '../../load/stage.ts';
import { applyFileRules } from '../../load/steps.ts';
import type { Facts, Tables, Work } from '../../load/work.ts';
import type { Transaction } from '../../store/store.ts';
import { type Candidate, openCandidate } from './candidate.ts';
import { findKnown, identityOf, type Known } from './identity.ts';
import { type Intake, takeIn } from './intake.ts';
import type { Docket, Ruling } from './ruling.ts';
import { knownRuling, wholeFileRuling } from './verdict.ts';

/** Files of a known kind, with the tables that their contract is bound to. */
export interface Case extends Docket {
  readonly kind: FileKind;
  readonly tables: Tables;
}

export interface Examination {
  readonly work: Work;
  readonly candidates: readonly Candidate[];
  /** The rules on the whole file that need it to have been read. */
  readonly remaining: readonly Rule[];
  /** Set where the file was stopped unread. */
  readonly ruling?: Ruling;
}

/** Applies the rules that need nothing from inside the file, such as a limit on its size. `steps` are those to be staged for. */
export async function screen(
  transaction: Transaction,
  { interfaceName, kind, tables, files }: Case,
  steps: readonly Step[],
  act: number,
): Promise<Examination> {
  const candidates: Candidate[] = [];
  for (const file of files) candidates.push(await openCandidate(transaction, interfaceName, kind, file));
  const work: Work = {
    transaction,
    kind,
    tables,
    act,
    files: new Map<number, Facts>(candidates.map(({ file, facts }) => [file.id, facts])),
    resumed: files[0]!.entry?.status === 'partial' && kind.unit !== null,
    stage: await Stage.open(transaction, kind, steps),
    faults: new Faults(transaction),
  };
  const isReady = (rule: Rule): boolean =>
    ruleFormulas(rule).every(({ reads }) =>
      reads.every((name) => name.of === 'fact' && candidates[0]!.facts.has(name.key)),
    );
  const onFile = kind.rules.filter((rule) => !rule.each);
  const remaining = onFile.filter((rule) => !isReady(rule));
  await applyFileRules({ work }, onFile.filter(isReady));
  return {
    work,
    candidates,
    remaining,
    ruling: await wholeFileRuling(work, candidates, { failed: false, holds: false }),
  };
}

/**
 * Reads the files in, unless they are known. That is asked as soon as their identity can be told: before they are
 * opened, after the header, or failing those at the end.
 */
export async function readUnlessKnown(
  matter: Case,
  { work, candidates }: Examination,
  direct: readonly Step[],
): Promise<Intake | Ruling> {
  let known: Known | undefined;
  let asked = false;
  const stops = async (): Promise<boolean> => {
    if (asked || candidates.some(({ facts }) => identityOf(work.kind, facts) === undefined)) return false;
    asked = true;
    known = await findKnown(work.transaction, matter.interfaceName, work.kind, candidates);
    return known !== undefined;
  };
  const intake = (await stops()) ? undefined : await takeIn(matter.engine, work, candidates, { direct, stops });
  return intake && !(await stops()) ? intake : knownRuling(matter.files, known!);
}
