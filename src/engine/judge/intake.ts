// Reads files into the store: plain appends into their tables, and all else onto the stage.
import type { Batch } from '../../codec/batch.ts';
import { countFact } from '../../contract/interface/facts.ts';
import type { Step } from '../../contract/interface/model.ts';
import { DirectAppends } from '../../load/direct.ts';
import { type Fault, layoutFault } from '../../load/faults.ts';
import { shifted } from '../../load/stage.ts';
import { blameUnits } from '../../load/units.ts';
import type { Work } from '../../load/work.ts';
import type { Bulk } from '../../store/store.ts';
import { reckoningFor } from '../acknowledge/reckoning.ts';
import type { Engine } from '../engine.ts';
import { outlinerFor } from '../inspect/outlines.ts';
import { type Candidate, learn, learnEnd } from './candidate.ts';

export interface Intake {
  /** By step, the rows that went straight to its table. */
  readonly appended: ReadonlyMap<Step, number>;
  /** Whether some error belongs to no record, so that no record can be loaded alone. */
  readonly broken: boolean;
}

export interface Plan {
  readonly direct: readonly Step[];
  /** Asked once the first records have told what they can, and before anything is written. True ends the reading. */
  stops?(): Promise<boolean>;
}

/** Far more than a file can hold, and few enough that a million parts stay below 2^53. */
const ORDINALS_PER_PART = 2 ** 33;
const FAULTS_AT_ONCE = 10_000;

async function readOne(
  engine: Engine,
  work: Work,
  candidate: Candidate,
  plan: Plan,
  before: number,
): Promise<{ counts: number[]; broken: boolean } | undefined> {
  const { transaction, kind, stage, faults } = work;
  const { file, facts } = candidate;
  const staged = stage.targets(file.id);
  const reading = engine.read(kind.layout, file.source, staged.length > 0);
  const { report } = reading;
  const waiting: Fault[] = [];
  const direct = new DirectAppends(work, plan.direct, file.id);
  const outliner = outlinerFor(kind.layout, file.size);
  const reckoning = reckoningFor(kind.layout, kind.answerNeeds);
  let bulk: Bulk | undefined;
  let [first, blamed] = [true, 0];
  const take = async (batch: Batch): Promise<void> => {
    if (report.errors === 0) await direct.append(batch);
    if (staged.length === 0) return;
    bulk ??= await transaction.bulk(staged);
    await bulk.append(shifted(batch, before));
    const ofRecords = batch.findings.filter(({ ordinal }) => ordinal !== undefined);
    blamed += ofRecords.filter(({ severity }) => severity === 'error').length;
    for (const finding of ofRecords) waiting.push(layoutFault(finding, file.id, before));
    if (waiting.length >= FAULTS_AT_ONCE) await faults.add(waiting.splice(0));
  };
  for await (const batch of reading) {
    learn(kind, facts, report, batch);
    if (first && (await plan.stops?.())) return undefined;
    first = false;
    outliner?.take(batch);
    reckoning?.take(batch);
    await take(batch);
  }
  await faults.add(waiting);
  learnEnd(kind, facts, report);
  candidate.report = report;
  candidate.reckoning = reckoning;
  candidate.outline = outliner?.outline();
  await bulk?.finish();
  // A file with an error and no more rules to meet is rolled back, so what waits for its tables need not be sent.
  const counts = report.errors > 0 && staged.length === 0 ? [] : await direct.finish();
  return { counts, broken: report.broken || report.errors > blamed };
}

/** Undefined if the plan stopped it. */
export async function takeIn(
  engine: Engine,
  work: Work,
  candidates: readonly Candidate[],
  plan: Plan,
): Promise<Intake | undefined> {
  const appended = new Map(plan.direct.map((step) => [step, 0]));
  let broken = false;
  for (const [at, candidate] of candidates.entries()) {
    const failed = candidates.some(({ report }) => report?.errors);
    const read = await readOne(
      engine,
      work,
      candidate,
      { direct: failed ? [] : plan.direct, stops: at === 0 ? plan.stops : undefined },
      at * ORDINALS_PER_PART,
    );
    if (!read) return undefined;
    for (const [index, step] of plan.direct.entries())
      appended.set(step, appended.get(step)! + (read.counts[index] ?? 0));
    broken ||= read.broken;
  }
  for (const { name } of work.kind.layout.records) {
    const count = candidates.reduce((sum, { report }) => sum + (report!.records[name] ?? 0), 0);
    for (const { facts } of candidates) facts.set(countFact(name), count);
  }
  await work.stage.analyse(work.transaction);
  await blameUnits(work);
  return { appended, broken };
}
