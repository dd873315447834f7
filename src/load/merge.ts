// Makes the rows that a step would write, and judges them. Nothing is written to the target here.
import { mergedFormulas, namesIn } from '../contract/interface/walk.ts';
import { mergedSql } from './columns.ts';
import { allOf } from './conditions.ts';
import { fitProbes, tableProbes } from './constraints.ts';
import type { Probe } from './faults.ts';
import { inputColumns, mergedColumn } from './formula.ts';
import { keepStored } from './marks.ts';
import { applyRules } from './rules.ts';
import type { Run } from './run.ts';
import { stateColumn, valueColumn } from './stage.ts';
import { materialise } from './work.ts';

/** What the merged row keeps of the incoming one: its place, what rules read, and which fields were invalid. */
export function carried(run: Run): string[] {
  const { step, work } = run;
  const states = namesIn(step.assignments.flatMap(({ value }) => value ?? [])).flatMap((name) =>
    name.of === 'field' ? stateColumn(name.record, name.field) : [],
  );
  const read = namesIn(mergedFormulas(step)).flatMap((name) => {
    if (name.of === 'input') return [...inputColumns(run, name), ...(name.side === 'either' ? ['_removed'] : [])];
    return name.of === 'field' ? [valueColumn(name.record, name.field), stateColumn(name.record, name.field)] : [];
  });
  const lineage = run.record === undefined ? ['_ordinal'] : work.stage.lineage(run.record);
  return [...new Set(['_row', '_unit', '_line', '_file_id', ...lineage, ...states, ...read])].map(
    (column) => `s.${column}`,
  );
}

export async function judge(run: Run, merged: string, among: string, more: readonly Probe[]): Promise<void> {
  const { faults } = run.work;
  await keepStored(run, merged, among);
  await applyRules(
    run,
    run.step.rules.filter((rule) => rule.each && !rule.keeps),
    {
      from: merged,
      among,
      substitute: (rule, values) =>
        `update ${merged} m set ${mergedColumn('new', run.table, rule.subject!.name)} = v.value from ${values} v where v._row = m._row`,
    },
    [...more, ...fitProbes(run, merged, among)],
  );
  await faults.probe(tableProbes(run, merged, allOf(among, !run.step.asSent && faults.live('s'))));
}

/** For a step with no key. Gives the new rows, as a table only where a rule must change them. */
export async function project(run: Run): Promise<string> {
  const values = run.slots.map((slot) => `${mergedSql(run, run.step, slot)} as ${slot.next}`);
  const query = `select ${[...carried(run), ...values].join(', ')} from ${run.incoming()} s`;
  // A look-up or a default must be worked out once: it may read the target, or draw from a sequence.
  const unsteady = run.step.assignments.some(({ value }) =>
    value?.reads.some(({ of }) => of === 'aggregate' || of === 'lookup'),
  );
  const kept = unsteady || run.step.rules.some(({ use }) => use);
  const merged = kept ? await materialise(run.work.transaction, 'merged', query) : `(${query})`;
  await judge(run, merged, 'true', []);
  return merged;
}
