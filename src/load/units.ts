// Where records fail alone: which one a fault belongs to, and each one's outcome in the ledger.
import { quoteText } from '../store/names.ts';
import { analyse, countRows, firstFile, materialise, type Work } from './work.ts';

/** The layout blames a record. What fails is the unit around it. */
export async function blameUnits({ transaction, faults, stage }: Work): Promise<void> {
  if (faults.size === 0) return;
  await analyse(transaction, faults.table);
  for (const record of stage.records) {
    await transaction.run(
      `update ${faults.table} x set target = s._unit from ${stage.rows(record)} s where s._ordinal = x.ordinal and x.rule = 0`,
    );
  }
}

/** Numbers the units. Unlike an ordinal, such a number still holds after the layout has gained a record type. */
export function numberUnits({ transaction, stage, kind }: Work): Promise<string> {
  const numbered = `select _ordinal, _line, row_number() over (order by _ordinal) as number from ${stage.table(kind.unit!)}`;
  return materialise(transaction, 'units', numbered);
}

export const isInUnit = ({ kind }: Pick<Work, 'kind'>, record: number): boolean =>
  record === kind.unit || kind.nesting[record]!.ancestors.includes(kind.unit!);

/** Takes the units that an earlier act loaded or ignored off the stage. */
export async function keepFailedUnits(work: Work, units: string): Promise<void> {
  const { transaction, stage, faults, kind } = work;
  const failed = `(select u._ordinal from ${units} u join waybill.outcome o on o.number = u.number
    where o.file_id = ${firstFile(work)} and o.status = 'rejected')`;
  const settled = (ordinal: string): string => `not exists (select 1 from ${failed} f where f._ordinal = ${ordinal})`;
  if (faults.size > 0)
    await transaction.run(`delete from ${faults.table} x where x.target is not null and ${settled('x.target')}`);
  // Children go first, since they find their unit through their parents.
  const depth = (record: number): number => kind.nesting[record]!.ancestors.length;
  for (const record of stage.records.filter((type) => isInUnit(work, type)).sort((a, b) => depth(b) - depth(a))) {
    await transaction.run(
      `delete from ${stage.table(record)} where _ordinal in (select _ordinal from ${stage.rows(record)} s where ${settled('s._unit')})`,
    );
  }
}

/** A unit that is ignored, as one that is not newer is, does not also fail. */
export async function pardonIgnored({ transaction, faults }: Work): Promise<void> {
  if (faults.size === 0) return;
  await transaction.run(
    `delete from ${faults.table} f where f.verdict <> 'ignore' and not ${faults.notIgnored('f.target', 'f.ordinal')}`,
  );
}

export function countFailedUnits({ transaction, faults }: Work): Promise<number> | number {
  if (faults.size === 0) return 0;
  return countRows(transaction, `(select distinct target from ${faults.table} where verdict = 'reject') x`);
}

export async function saveOutcomes(work: Work, units: string): Promise<void> {
  const { transaction, faults, kind } = work;
  const file = firstFile(work);
  await transaction.run(
    `delete from waybill.outcome where file_id = ${file} ${work.resumed ? `and status = 'rejected'` : ''}`,
  );
  if (faults.size === 0) return;
  await transaction.run(
    `insert into waybill.outcome (file_id, record, number, line, status, reason)
     select ${file}, ${quoteText(kind.layout.records[kind.unit!]!.name)}, u.number, u._line,
       case when x.verdict = 'reject' then 'rejected' else 'ignored' end, string_agg(x.message, '; ' order by x.rule, x.line, x.message)
     from (select target, verdict, message, line, min(rule) as rule from ${faults.table}
       where verdict in ('reject', 'ignore') group by target, verdict, field, line, message) x
     join ${units} u on u._ordinal = x.target group by u.number, u._line, x.verdict`,
  );
}
