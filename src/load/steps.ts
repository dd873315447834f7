// Runs a kind's rules and steps over its staged records.
import { isDeepStrictEqual } from 'node:util';
import type { FileKind, Rule, Step } from '../contract/interface/model.ts';
import { everyRule, isWatched, namesIn, ruleFormulas, watchedBy } from '../contract/interface/walk.ts';
import type { Effect } from '../store/ledger/effects.ts';
import { nextSerial } from '../store/ledger/rows.ts';
import { quoteTable } from '../store/names.ts';
import { slotsOf } from './columns.ts';
import { type Frame, formulaSql } from './formula.ts';
import { openInput } from './input.ts';
import { append, replace } from './insert.ts';
import { noteReliance, tablesFromFiles } from './reliance.ts';
import { remove } from './remove.ts';
import { applyRules, ruleProbe } from './rules.ts';
import type { Done, Run } from './run.ts';
import { valueColumn } from './stage.ts';
import { upsert } from './upsert.ts';
import { countRows, fileRows, firstFile, materialise, type Work } from './work.ts';

export async function applyFileRules(frame: Frame, rules: readonly Rule[]): Promise<void> {
  await frame.work.faults.probe(rules.map((rule) => ruleProbe(frame, rule, fileRows(frame.work), 'true')));
}

function recordRows(work: Work, record: number): string {
  const reads = namesIn(work.kind.rules.flatMap(ruleFormulas));
  const lineage = work.stage.lineage(record).map((column) => `s.${column}`);
  return `(select * from ${work.stage.rows(record, reads)} s where ${work.faults.notIgnored(...lineage)})`;
}

async function applyRecordRules(work: Work): Promise<void> {
  for (const record of work.stage.records) {
    await applyRules(
      { work, record },
      work.kind.rules.filter((rule) => rule.each && rule.record === record),
      {
        from: recordRows(work, record),
        among: 'true',
        substitute: ({ subject }, values) =>
          `update ${work.stage.table(record)} r set ${valueColumn(record, subject!.field!)} = v.value from ${values} v where v._row = r._ordinal`,
      },
    );
  }
}

export async function isDue(work: Work, step: Pick<Step, 'when'>): Promise<boolean> {
  if (!step.when) return true;
  return (await countRows(work.transaction, `${fileRows(work)} s where ${formulaSql({ work }, step.when)}`)) > 0;
}

export async function prepare(
  work: Work,
  step: Step,
  effect: number,
  changes: ReadonlyMap<number, string>,
): Promise<Run> {
  const table = work.tables.get(step.into)!;
  const frame = { work, step, table, record: step.source.of === 'record' ? step.source.record : undefined };
  const slots = slotsOf(step, table, isWatched(work.kind, step));
  return { ...frame, slots, effect, target: quoteTable(table.table), incoming: await openInput(frame, step, changes) };
}

function writerOf({ removes, key, replace: sets }: Step): (run: Run, watched: boolean) => Promise<Done> {
  if (key.length > 0) return removes ? remove : upsert;
  return sets ? replace : append;
}

/** A step that makes missing parents, or copies what was sent, counts as loading a record only if no other step does. */
function isLoading({ steps }: FileKind, step: Step): boolean {
  const isMain = ({ keep, asSent }: Step): boolean => keep !== 'all' && !asSent;
  return isMain(step) || !steps.some((other) => isMain(other) && isDeepStrictEqual(other.source, step.source));
}

/** How many records the faults so far have stopped in these ways. */
function stopped({ transaction, faults }: Work, verdicts: readonly string[]): Promise<number> | number {
  if (faults.size === 0 || verdicts.length === 0) return 0;
  const among = verdicts.map((verdict) => `'${verdict}'`).join(', ');
  return countRows(transaction, `(select distinct target from ${faults.table} where verdict in (${among})) x`);
}

export interface Loaded {
  /** False where a record was stopped after something had been written from it, so that the work must be done again. */
  readonly sound: boolean;
  readonly effects: readonly Effect[];
  /** For each record type that was loaded, the table of ordinals that each step took, or null for all of them. */
  readonly taken: ReadonlyMap<number, readonly (string | null)[]>;
  readonly outdoneBy?: number;
}

/** `changes` has those of the watched steps that have already run. */
export async function runSteps(
  work: Work,
  steps: readonly Step[],
  changes = new Map<number, string>(),
): Promise<Loaded> {
  const { transaction, kind } = work;
  const effects: Effect[] = [];
  const taken = new Map<number, (string | null)[]>();
  const outdone: (number | undefined)[] = [];
  const looksUp = everyRule(kind).some(({ test }) => test.of === 'in');
  const fromFiles = looksUp ? await tablesFromFiles(work) : new Set<string>();
  /** The verdicts that would come too late, given what has been written. */
  const late = new Set<string>();
  let sound = true;

  await applyRecordRules(work);
  for (const step of steps) {
    const watched = watchedBy(step);
    if ((watched !== undefined && !changes.has(watched)) || !(await isDue(work, step))) continue;
    const run = await prepare(work, step, await nextSerial(transaction), changes);
    if (run.record !== undefined && isLoading(kind, step)) {
      const some = step.where
        ? await materialise(transaction, 'taken', `select _ordinal from ${run.incoming()} s`)
        : null;
      taken.set(run.record, [...(taken.get(run.record) ?? []), some]);
    }
    // One round may apply a unit's row before a later round fails another of them.
    if (kind.unit !== null && step.repeats === 'in-order' && run.record !== kind.unit) late.add('reject');
    const before = await stopped(work, [...late]);
    const done = await writerOf(step)(run, isWatched(kind, step));
    if (!done.sound) return { sound: false, effects, taken };
    sound &&= (await stopped(work, [...late])) === before;

    const { mode, counts, undo } = done;
    effects.push({
      id: run.effect,
      act_id: work.act,
      file_id: firstFile(work),
      step: step.index,
      target: run.target,
      mode,
      ...counts,
      undo,
    });
    for (const rule of step.rules) effects.push(...(await noteReliance(run, rule, done.merged, fromFiles)));
    if (done.changes) changes.set(step.index, done.changes);
    if (step.replace && step.newest) outdone.push(done.outdoneBy);
    await applyFileRules(
      { work, counts },
      step.rules.filter((rule) => !rule.each),
    );
    if (step.asSent || counts.added + counts.updated + counts.removed === 0) continue;
    if (kind.unit !== null) late.add('reject');
    if (mode !== 'create') late.add('ignore');
  }
  for (const rule of kind.rules) {
    const rows = rule.each ? recordRows(work, rule.record!) : fileRows(work);
    effects.push(...(await noteReliance({ work, record: rule.record }, rule, rows, fromFiles)));
  }
  return { sound, effects, taken, outdoneBy: outdone.every((holder) => holder !== undefined) ? outdone[0] : undefined };
}
