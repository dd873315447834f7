// What a step with a key does to its merged rows by comparing them with the stored ones.
import { assigned, mergedSql, type Slot, slotsNamed, storedSql } from './columns.ts';
import { allOf, anyOf } from './conditions.ts';
import { formulaSql } from './formula.ts';
import { ruleProbe } from './rules.ts';
import type { Run } from './run.ts';
import { sameKey } from './statements.ts';

/** That the merged row `s` alters any of these columns of a row that was there. */
const alters = (slots: readonly Slot[]): string =>
  allOf('s._exists', anyOf(...slots.map((slot) => `s.${slot.next} is distinct from s.${slot.prior}`)));

/** Applies the rules that leave a stored row as it is. */
export async function keepStored(run: Run, merged: string, among: string): Promise<void> {
  const slots = assigned(run.slots);
  for (const rule of run.step.rules.filter(({ keeps }) => keeps)) {
    const probe = ruleProbe(run, rule, merged, allOf(among, alters(slots)));
    if ((await run.work.faults.probe([probe])) === 0) continue;
    await run.work.transaction.run(
      `update ${merged} set ${slots.map((slot) => `${slot.next} = ${slot.prior}`).join(', ')}
       where _row in (select s._row from ${probe.from} s where ${probe.broken})`,
    );
  }
}

/** A row that is added has these values already. */
export async function markChanged(run: Run, merged: string, among: string): Promise<void> {
  const { step } = run;
  if (!step.onChange) return;
  const { columns, except } = step.onChange;
  const watched = assigned(run.slots).filter(({ column }) => !except.includes(column.name));
  const marks = slotsNamed(run.slots, columns).map((slot) => `${slot.next} = ${mergedSql(run, step, slot)}`);
  await run.work.transaction.run(`update ${merged} s set ${marks.join(', ')} where ${allOf(among, alters(watched))}`);
}

/** `rows` are those of `merged` that will be written. A row whose group has a null is in no group, and gets 1. */
export async function numberRows(run: Run, merged: string, rows: string, stored: string): Promise<void> {
  if (!run.step.numbering) return;
  const { column, within, by, afresh } = run.step.numbering;
  const [slot] = slotsNamed(run.slots, [column]) as [Slot];
  const group = slotsNamed(run.slots, within);
  const moved = group.map((part) => `s.${part.next} is distinct from ${storedSql(part, 't')}`);
  const joining = afresh
    ? rows
    : `(select s.* from ${rows} s left join ${stored} t on ${sameKey(run)} where ${anyOf('t._matches is null', ...moved)})`;
  const order = by.map(
    (formula) => `${formulaSql(run, formula)}${formula.tree.type.kind === 'text' ? ' collate "C"' : ''} nulls last`,
  );
  const values = group.map((part) => `s.${part.next}`).join(', ');
  const place = `row_number() over (${values && `partition by ${values}`} order by ${[...order, 's._row'].join(', ')})`;
  const inGroup = allOf(...group.map((part) => `${storedSql(part, 't')} = s.${part.next}`));
  const last = afresh ? '0' : `coalesce((select max(t.${slot.quoted}) from ${run.target} t where ${inGroup}), 0)`;
  // Each group's last number is looked up once, however many rows join it.
  const whole = allOf(...group.map((part) => `s.${part.next} is not null`));
  const groups = `select s.*, ${last} as last from (select distinct ${values || 1} from ${joining} s where ${whole}) s`;
  const same = allOf(...group.map((part) => `g.${part.next} = s.${part.next}`));
  await run.work.transaction.run(
    `with g as materialized (${groups})
     update ${merged} m set ${slot.next} = n.number
     from (select s._row, coalesce(g.last + ${place}, 1) as number from ${joining} s left join g on ${same}) n
     where n._row = m._row`,
  );
}
