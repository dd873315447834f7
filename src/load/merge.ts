// Merges incoming rows with stored ones and judges the result. Nothing is written to the target here.
import { mergedFormulas, namesIn, stepFormulas } from '../contract/interface/walk.ts';
import { quoteText } from '../store/names.ts';
import { mergedSql, type Slot, slotsNamed, storedSql } from './columns.ts';
import { allOf } from './conditions.ts';
import { fitProbes, slotProbe, tableProbes, valuesSql } from './constraints.ts';
import type { Probe } from './faults.ts';
import { formulaSql, inputColumns, mergedColumn, textSql } from './formula.ts';
import type { Keys } from './keys.ts';
import { keepStored, markChanged } from './marks.ts';
import { applyRules } from './rules.ts';
import type { Run } from './run.ts';
import { stateColumn, valueColumn } from './stage.ts';
import { analyse, materialise } from './work.ts';

/** What the merged row keeps of the incoming one: its place, what rules read, and which fields were invalid. */
function carried(run: Run): string[] {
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

async function judge(run: Run, merged: string, among: string, more: readonly Probe[]): Promise<void> {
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

/** Whether what the step writes rests on the stored values, so that another's change to them could be lost. */
function readsStored({ step }: Run): boolean {
  if (step.keep !== 'none') return step.keep !== 'all';
  const readsOld = namesIn(stepFormulas(step)).some(({ of }) => of === 'old');
  return readsOld || step.source.of !== 'record' || step.removes || Boolean(step.onChange ?? step.numbering);
}

/** The stored rows that have these keys, whole. This is the only time that the step searches its target. */
export function fetchStored(run: Run, keys: Keys): Promise<string> {
  const same = allOf(...keys.slots.map((slot, at) => `t.${slot.quoted} = k.${keys.columns[at]}`));
  const lock = run.work.transaction.dialect.rowLocks && readsStored(run) ? 'for no key update' : '';
  const rows = `from (select * from ${run.target} t where exists (select 1 from ${keys.table} k where ${same}) ${lock}) t`;
  const key = keys.slots.map((slot) => `t.${slot.quoted}`).join(', ');
  const unique = [run.table.primaryKey, ...run.table.uniqueKeys].some((candidate) =>
    candidate?.columns.every((column) => run.step.key.includes(column)),
  );
  const query = unique
    ? `select t.*, 1 as _matches ${rows}`
    : `select distinct on (${key}) t.*, count(*) over (partition by ${key}) as _matches ${rows}`;
  return materialise(run.work.transaction, 'stored', query);
}

/** The faults that come of matching by key. */
function matchProbes(run: Run, keys: Keys, from: string, round: string): Probe[] {
  const { step } = run;
  const key = valuesSql(keys.slots);
  const probes: Probe[] = [];
  const add = (
    slots: readonly Slot[],
    code: Probe['code'],
    verdict: Probe['verdict'],
    broken: string,
    message: string,
  ): void => {
    probes.push({ ...slotProbe(run, slots, code, { from, broken: allOf(round, broken), message }), verdict });
  };
  if (step.keep !== 'all') {
    const message = `${key} || ' matches ' || cast(s._matches as text) || ${quoteText(` rows of ${step.into}, and a key must match one`)}`;
    add(keys.slots, 'repeated', 'reject', 's._matches > 1', message);
  }
  if (step.missing !== 'insert' && (step.source.of === 'record' || step.missing === 'reject')) {
    add(keys.slots, 'not-found', step.missing, 'not s._exists', `${key} || ${quoteText(` is not in ${step.into}`)}`);
  }
  if (step.newest) {
    const slot = versionSlot(run);
    const [sent, stored] = [slot.next, slot.prior].map((column) => textSql(`s.${column}`, slot.column.type));
    const name = quoteText(`${slot.column.name} `);
    const message = `${name} || coalesce(${sent}, '') || ' is not newer than ' || ${stored} || ', which is loaded for ' || ${key}`;
    add([slot], 'not-newer', 'ignore', 's._stale', message);
    const missing = `${formulaSql(run, step.newest)} is null`;
    add([slot], 'required', 'reject', missing, `${name} || 'is required, to tell which version is the newest'`);
  }
  return probes;
}

function versionSlot(run: Run): Slot {
  return slotsNamed(run.slots, [run.step.versionColumn!])[0]!;
}

/**
 * Gives a table of every incoming row merged with the state before it. A key's first row meets the stored one, and each
 * later row meets what the one before it left: its new values if it passed, and otherwise the old values that it saw.
 */
export async function mergeByKey(run: Run, keys: Keys, stored: string): Promise<string> {
  const { step, work } = run;
  let merged = '';
  for (let number = 1; number <= keys.rounds; number++) {
    const before =
      number === 1
        ? `select true as _exists, t._matches, ${run.slots.map((slot) => `${storedSql(slot, 't')} as ${slot.prior}`).join(', ')} from ${stored} t`
        : `select p._row, p._exists or p._live as _exists, p._matches,
             ${run.slots.map((slot) => `case when p._live then p.${slot.next} else p.${slot.prior} end as ${slot.prior}`).join(', ')}
           from (select p.*, ${work.faults.live('p')} as _live from ${merged} p
             where p._row in (select _previous from ${keys.round(number)} r)) p`;
    const on =
      number === 1
        ? allOf(...keys.slots.map((slot, at) => `o.${slot.prior} = s.${keys.columns[at]}`))
        : 'o._row = s._previous';
    const exists = 'coalesce(o._exists, false)';
    const frame = { ...run, old: (column: string) => `o.${mergedColumn('old', run.table, column)}` };
    const stale = step.newest && `${formulaSql(run, step.newest)} <= o.${versionSlot(run).prior}`;
    const columns = [
      ...carried(run),
      `${number} as _round, ${exists} as _exists, o._matches, coalesce(${stale ?? 'false'}, false) as _stale`,
      ...run.slots.flatMap((slot) => [`${mergedSql(frame, step, slot, exists)} as ${slot.next}`, `o.${slot.prior}`]),
    ];
    const query = `select ${columns.join(', ')} from ${keys.round(number)} s left join (${before}) o on ${on}`;
    if (number === 1) merged = await materialise(work.transaction, 'merged', query);
    else await work.transaction.run(`insert into ${merged} ${query}`);
    // Later rounds are small, and without these each of their rules would read every row of the first.
    if (number === 2 && work.transaction.dialect.needsIndexes) {
      await work.transaction.script(`create index on ${merged} (_round); create index on ${merged} (_row)`);
      await analyse(work.transaction, merged);
    }
    const round = `s._round = ${number}`;
    const judged = allOf(
      round,
      'not s._stale',
      step.missing !== 'insert' && 's._exists',
      step.keep === 'all' && 'not s._exists',
    );
    await judge(run, merged, judged, matchProbes(run, keys, merged, round));
    await markChanged(run, merged, round);
  }
  return merged;
}
