// One try at loading a file, in one transaction.
import type { Step } from '../../contract/interface/model.ts';
import { directSteps, recordOf } from '../../load/direct.ts';
import type { Fault } from '../../load/faults.ts';
import { stoppingFaults } from '../../load/findings.ts';
import { applyFileRules, type Loaded, runSteps } from '../../load/steps.ts';
import { tallyOf } from '../../load/tally.ts';
import {
  countFailedUnits,
  isInUnit,
  keepFailedUnits,
  numberUnits,
  pardonIgnored,
  saveOutcomes,
} from '../../load/units.ts';
import { firstFile, type Work } from '../../load/work.ts';
import { filesLeftEmpty } from '../../store/ledger/claims.ts';
import { type Effect, effectsOf, saveEffects } from '../../store/ledger/effects.ts';
import { saveFile, type TallyLine } from '../../store/ledger/files.ts';
import { nextSerial } from '../../store/ledger/rows.ts';
import { quoteTable } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { Abandoned } from '../engine.ts';
import type { Candidate } from './candidate.ts';
import { type Case, type Examination, readUnlessKnown, screen } from './examine.ts';
import type { Intake } from './intake.ts';
import { openAct, type Ruling, record } from './ruling.ts';
import { allFindings, errorSummary, wholeFileRuling } from './verdict.ts';

/** What an attempt knows from those before it. */
export interface Lessons {
  /** Whether plain appends may go straight to their tables. */
  readonly direct: boolean;
  /** Records that a later step stops, which the earlier steps must therefore leave out. */
  readonly known: readonly Fault[];
  /** Every record fails, so nothing but the copy of what was sent may be written. */
  readonly allFail: boolean;
}

export interface Trial extends Case {
  /** Whether an operator has waived its `hold` rules. */
  readonly released: boolean;
  /** Told of the files before they are read, so that a failure of the store can still be recorded against them. */
  onOpen(candidates: readonly Candidate[]): void;
}

/** What an attempt that must be rolled back carries out. */
export type Setback =
  { readonly ruling: Ruling; readonly candidates: readonly Candidate[] } | { readonly lessons: Lessons };

/** A replay leaves out the steps whose work stands: the copy of what was sent, and those outside the failed records. */
async function stepsToRun(transaction: Transaction, { kind, files }: Case, lessons: Lessons): Promise<Step[]> {
  const { entry } = files[0]!;
  const copied = entry !== undefined && (await effectsOf(transaction, entry.group_id)).length > 0;
  const stands = ({ source }: Step): boolean =>
    entry?.status === 'partial' && source.of === 'record' && !isInUnit({ kind }, source.record);
  return kind.steps.filter((step) => (step.asSent ? !copied : !lessons.allFail && !stands(step)));
}

async function directEffects(work: Work, { appended }: Intake): Promise<Effect[]> {
  const effects: Effect[] = [];
  for (const [step, added] of [...appended].filter(([, count]) => count > 0)) {
    effects.push({
      id: await nextSerial(work.transaction),
      act_id: work.act,
      file_id: firstFile(work),
      step: step.index,
      target: quoteTable(work.tables.get(step.into)!.table),
      mode: 'append',
      added,
      updated: 0,
      removed: 0,
      undo: { match: [], written: step.assignments.map(({ column }) => column) },
    });
  }
  return effects;
}

async function loadedRuling(
  { work, candidates }: Examination,
  taken: Loaded['taken'],
  failed: number,
  allFail: boolean,
): Promise<Ruling> {
  const tallies = new Map<number, TallyLine[]>();
  for (const { file, report } of candidates)
    tallies.set(file.id, await tallyOf(work, file.id, report!.records, taken, file.entry?.tally ?? []));
  const found = await allFindings(work, candidates, work.kind.unit !== null);
  const findings = found.map((finding) =>
    finding.code === 'held' ? { ...finding, severity: 'warning' as const } : finding,
  );
  const status = failed === 0 ? 'accepted' : allFail ? 'rejected' : 'partial';
  return { status, reason: failed === 0 ? null : errorSummary(findings), findings, tallies };
}

async function supersede({ transaction, act }: Work, effects: readonly Effect[], by: number): Promise<void> {
  const replacing = effects.filter(({ undo }) => undo.shadow).map(({ id }) => id);
  for (const file of replacing.length > 0 ? await filesLeftEmpty(transaction, replacing) : []) {
    await saveFile(transaction, {
      ...file,
      status: 'superseded',
      reason: `replaced by file ${by}`,
      superseded_by: by,
      act_id: act,
    });
  }
}

/** Throws `Abandoned` with a `Setback` where what it has written must not be kept. */
export async function attempt(transaction: Transaction, trial: Trial, lessons: Lessons): Promise<void> {
  const { kind } = trial;
  const act = await openAct(transaction, trial);
  const direct = lessons.direct ? directSteps(kind, trial.tables) : [];
  const steps = (await stepsToRun(transaction, trial, lessons)).filter((step) => !direct.includes(step));
  const examination = await screen(transaction, trial, steps, act);
  const { work, candidates } = examination;
  trial.onOpen(candidates);
  const intake = examination.ruling ?? (await readUnlessKnown(trial, examination, direct));
  const stop = (ruling: Ruling | undefined): void => {
    if (ruling) throw new Abandoned<Setback>({ ruling, candidates });
  };
  if ('status' in intake)
    return candidates[0]!.report ? stop(intake) : record(transaction, trial, candidates, intake, act);

  const failed = kind.unit === null ? candidates.some(({ report }) => report!.errors > 0) : intake.broken;
  // Where the file fails whole, its records are still put to the rules, so that the sender learns every reason at once.
  if (failed && (kind.unit !== null || work.stage.records.length === 0))
    stop(await wholeFileRuling(work, candidates, { failed, holds: false }));
  if (!failed) {
    await applyFileRules({ work }, examination.remaining);
    stop(await wholeFileRuling(work, candidates, { failed, holds: false }));
  }
  const units = kind.unit === null ? undefined : await numberUnits(work);
  if (work.resumed) await keepFailedUnits(work, units!);
  await work.faults.add(lessons.known);
  const appended = await directEffects(work, intake);
  const loaded = await runSteps(work, steps);
  if (units) await pardonIgnored(work);

  const whole = await wholeFileRuling(work, candidates, { failed, holds: !trial.released && loaded.sound });
  if (whole?.status !== 'held') stop(whole);
  const failures = units ? await countFailedUnits(work) : 0;
  const allFail =
    failures > 0 && !work.resumed && failures === candidates[0]!.report!.records[kind.layout.records[kind.unit!]!.name];
  const written = loaded.effects.filter((effect) => !allFail || kind.steps[effect.step]?.asSent);
  const wroteForNothing = loaded.effects.some(
    (effect) =>
      !written.includes(effect) &&
      (effect.added + effect.updated + effect.removed > 0 || kind.steps[effect.step]?.replace),
  );
  if (!loaded.sound || wroteForNothing)
    throw new Abandoned<Setback>({ lessons: { ...lessons, known: await stoppingFaults(work), allFail } });
  if (loaded.outdoneBy !== undefined && !work.resumed) {
    stop({
      status: 'superseded',
      reason: `file ${loaded.outdoneBy} is newer`,
      supersededBy: loaded.outdoneBy,
      findings: [],
    });
  }
  if (!allFail) stop(whole);

  const taken = new Map(loaded.taken);
  for (const step of direct) taken.set(recordOf(step), [null]);
  const ruling = await loadedRuling(examination, taken, failures, allFail);
  if (units) await saveOutcomes(work, units);
  await saveEffects(transaction, [...appended, ...written]);
  await record(transaction, trial, candidates, ruling, act);
  if (steps.some((step) => step.replace)) await supersede(work, written, firstFile(work));
}
