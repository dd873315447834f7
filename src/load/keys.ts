// The keys that a step's rows have, and what becomes of rows that share one.
import { quoteText } from '../store/names.ts';
import { mergedSql, type Slot, slotsNamed } from './columns.ts';
import { allOf, anyOf, sameOn } from './conditions.ts';
import { slotProbe, valuesSql } from './constraints.ts';
import type { Probe } from './faults.ts';
import { MASK } from './formula.ts';
import type { Run } from './run.ts';
import { stateColumn, valueColumn } from './stage.ts';
import { materialise } from './work.ts';

export interface Keys {
  readonly slots: readonly Slot[];
  /** The columns that hold the key, in `table` and in every round. */
  readonly columns: readonly string[];
  /** Has each key once. */
  readonly table: string;
  readonly rounds: number;
  /** A subquery of the rows that apply in a round, from 1. After the first, `_previous` is the `_row` before it with that key. */
  round(number: number): string;
}

/** Whether the rows only stand for their keys, so that a repeat or an empty key says nothing about a record. */
const isIncidental = ({ step }: Run): boolean => step.keep === 'all' || step.source.of !== 'record';

/** Two different codes that a recorded cut has made equal. The uncut text is in the layout's finding. */
async function cutProbes(run: Run, slots: readonly Slot[], rows: string, columns: readonly string[]): Promise<Probe[]> {
  const { faults, transaction } = run.work;
  const cuttable = slots.flatMap((slot, at) => {
    const name = slot.assignment?.value?.only;
    return name?.of === 'field' && name.field.cut && name.record === run.record ? { slot, field: name.field, at } : [];
  });
  if (faults.size === 0 || cuttable.length === 0) return [];
  const cut = await transaction.query<{ field: string }>(
    `select distinct field from ${faults.table} where code = 'cut'`,
  );
  return cuttable
    .filter(({ field }) => cut.some((row) => row.field === field.name))
    .map(({ slot, field, at }) => {
      const whole = `select s.*, coalesce(c.found, s.${columns[at]}) as whole from ${rows} s
        left join ${faults.table} c on c.ordinal = s._ordinal and c.code = 'cut' and c.field = ${quoteText(field.name!)}`;
      const first = (column: string): string =>
        `first_value(${column}) over (partition by ${columns.join(', ')} order by _row)`;
      const shown = (column: string): string => (field.sensitive ? quoteText(MASK) : `s.${column}`);
      return slotProbe(run, [slot], 'cut-collision', {
        from: `(select w.*, ${first('whole')} as first_whole, ${first('_line')} as first_line from (${whole}) w)`,
        broken: 's.whole <> s.first_whole',
        message: `${quoteText(`${field.name} `)} || ${shown('whole')} || ' and ' || ${shown('first_whole')} || ' on line '
          || cast(s.first_line as text) || ' differ, but both would be stored as ' || ${shown(columns[at]!)}`,
      });
    });
}

/** Refuses or ignores the later rows of a key, where they do not apply in turn. */
function repeatProbes(run: Run, slots: readonly Slot[], columns: readonly string[], repeated: string): Probe[] {
  const { step, work } = run;
  const compared = step.assignments
    .flatMap(({ value }) => value?.reads ?? [])
    .flatMap((name) =>
      name.of === 'field' ? [valueColumn(name.record, name.field), stateColumn(name.record, name.field)] : [],
    );
  const differs = anyOf(...compared.map((column) => `s.${column} is distinct from f.${column}`));
  const from = `(select s.*, f._line as first_line, ${differs} as differs
    from ${repeated} s join ${repeated} f on f._round = 1 and s._round > 1 and ${sameOn(columns, 's', 'f')})`;
  const key = valuesSql(slots, (slot) => `s.${columns[slots.indexOf(slot)]}`);
  const probe = (broken: string, ending: string): Probe =>
    slotProbe(run, slots, 'repeated', {
      from,
      broken,
      message: `${key} || ' is also on line ' || cast(s.first_line as text) || ${quoteText(ending)}`,
    });
  const ignore = (broken: string, ending: string): Probe => ({
    ...probe(allOf(broken, work.faults.live('s')), ending),
    verdict: 'ignore',
  });
  if (step.repeats === 'reject') return [probe('true', '')];
  if (step.repeats !== 'identical') return [ignore('true', ', which is the one loaded')];
  return [probe('s.differs', ', with other values'), ignore('not s.differs', ', with the same values')];
}

export async function openKeys(run: Run): Promise<Keys> {
  const { step, work } = run;
  const slots = slotsNamed(run.slots, step.key);
  const columns = slots.map((_, at) => `k${at}`);
  const values = slots.map((slot, at) => `${mergedSql(run, step, slot)} as k${at}`);
  const whole = allOf(...columns.map((column) => `s.${column} is not null`));
  // A missing parent is made for the first row that needs it and will itself be loaded.
  const needed = step.keep === 'all' && work.kind.unit !== null && work.faults.live('s');
  const rows = (): string => `(select s.*, ${values.join(', ')} from ${run.incoming()} s where ${allOf(needed)})`;
  const table = await materialise(
    work.transaction,
    'keys',
    `select ${columns.join(', ')}, ${step.repeats === 'last' ? 'max' : 'min'}(_row) as _chosen, count(*) as _count
     from ${rows()} s where ${whole} group by ${columns.join(', ')}`,
  );
  await work.faults.probe(await cutProbes(run, slots, rows(), columns));
  const once = { slots, columns, table, rounds: 1 };
  if (isIncidental(run) && step.repeats !== 'in-order') {
    return { ...once, round: () => `(select * from ${rows()} s where s._row in (select _chosen from ${table}))` };
  }

  const [{ most }] = (await work.transaction.query(`select max(_count) as most from ${table}`)) as [
    { most: number | null },
  ];
  if ((most ?? 1) === 1) return { ...once, round: rows };
  const window = `over (partition by ${columns.join(', ')} order by _row ${step.repeats === 'last' ? 'desc' : ''})`;
  const repeated = await materialise(
    work.transaction,
    'repeated',
    `select s.*, row_number() ${window} as _round, lag(_row) ${window} as _previous from ${rows()} s
     where exists (select 1 from ${table} k where k._count > 1 and ${sameOn(columns, 'k', 's')})`,
  );
  const later = `exists (select 1 from ${repeated} r where r._row = s._row and r._round > 1)`;
  const first = (): string => `(select * from ${rows()} s where not ${later})`;
  if (step.repeats !== 'in-order') {
    await work.faults.probe(repeatProbes(run, slots, columns, repeated));
    return { ...once, round: first };
  }
  return {
    ...once,
    rounds: most!,
    round: (number) => (number === 1 ? first() : `(select * from ${repeated} where _round = ${number})`),
  };
}
