// Merges the rows of a step that has a key with the stored ones, and with each other in turn.
import { namesIn, stepFormulas } from '../contract/interface/walk.ts';
import { quoteText } from '../store/names.ts';
import { mergedSql, type Slot, slotsNamed, storedSql } from './columns.ts';
import { allOf } from './conditions.ts';
import { slotProbe, valuesSql } from './constraints.ts';
import type { Probe } from './faults.ts';
import { formulaSql, mergedColumn, textSql } from './formula.ts';
import type { Keys } from './keys.ts';
import { markChanged } from './marks.ts';
import { carried, judge } from './merge.ts';
import type { Run } from './run.ts';
import { analyse, index, materialise } from './work.ts';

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

/** The state `o` that a key's first row meets, and how the two are joined. */
function storedState(run: Run, keys: Keys, stored: string): string {
  const values = run.slots.map((slot) => `${storedSql(slot, 't')} as ${slot.prior}`);
  const same = keys.slots.map((slot, at) => `o.${slot.prior} = s.${keys.columns[at]}`);
  return `(select true as _exists, t._matches, ${values.join(', ')} from ${stored} t) o on ${allOf(...same)}`;
}

/** A later row meets what the one before it left: its new values if it passed, and otherwise the old values that it saw. */
function leftState(run: Run, rows: string, merged: string): string {
  const values = run.slots.map(({ next, prior }) => `case when p._live then p.${next} else p.${prior} end as ${prior}`);
  // Without the offset, PostgreSQL searches the faults again for each column.
  const earlier = `select p.*, ${run.work.faults.live('p')} as _live from ${merged} p
    where p._row in (select _previous from ${rows} r) offset 0`;
  return `(select p._row, p._exists or p._live as _exists, p._matches, ${values.join(', ')} from (${earlier}) p) o
    on o._row = s._previous`;
}

function roundSql(run: Run, number: number, rows: string, state: string): string {
  const { step } = run;
  const exists = 'coalesce(o._exists, false)';
  const frame = { ...run, old: (column: string) => `o.${mergedColumn('old', run.table, column)}` };
  const stale = step.newest ? `${formulaSql(run, step.newest)} <= o.${versionSlot(run).prior}` : 'false';
  const columns = [
    ...carried(run),
    `${number} as _round, ${exists} as _exists, o._matches, coalesce(${stale}, false) as _stale`,
    ...run.slots.flatMap((slot) => [`${mergedSql(frame, step, slot, exists)} as ${slot.next}`, `o.${slot.prior}`]),
  ];
  return `select ${columns.join(', ')} from ${rows} s left join ${state}`;
}

async function judgeRound(run: Run, keys: Keys, merged: string, number: number): Promise<void> {
  const { missing, keep } = run.step;
  const round = `s._round = ${number}`;
  const judged = allOf(round, 'not s._stale', missing !== 'insert' && 's._exists', keep === 'all' && 'not s._exists');
  await judge(run, merged, judged, matchProbes(run, keys, merged, round));
  await markChanged(run, merged, round);
}

/** Gives a table of every incoming row merged with the state before it. Each key's nth row applies in round n. */
export async function mergeByKey(run: Run, keys: Keys, stored: string): Promise<string> {
  const { transaction } = run.work;
  const merged = await materialise(
    transaction,
    'merged',
    roundSql(run, 1, keys.round(1), storedState(run, keys, stored)),
  );
  await judgeRound(run, keys, merged, 1);
  // Later rounds are small, and without these each of their rules would read every row of the first.
  if (keys.rounds > 1) for (const column of ['_round', '_row']) await index(transaction, merged, [column]);
  for (let number = 2; number <= keys.rounds; number++) {
    const rows = keys.round(number);
    await transaction.run(`insert into ${merged} ${roundSql(run, number, rows, leftState(run, rows, merged))}`);
    if (number === 2) await analyse(transaction, merged);
    await judgeRound(run, keys, merged, number);
  }
  return merged;
}
