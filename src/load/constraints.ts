// A target's own constraints, tried as rules before anything is written, so that a failure has a line.
import type { Formula } from '../contract/interface/model.ts';
import type { FindingCode } from '../finding/codes.ts';
import type { ForeignKey, Key } from '../store/description.ts';
import { quoteName, quoteTable, quoteText } from '../store/names.ts';
import { isDrawn, type Slot, writtenSql } from './columns.ts';
import { allOf } from './conditions.ts';
import type { Probe } from './faults.ts';
import { invalidSql, MASK, textSql } from './formula.ts';
import { placeOf } from './rules.ts';
import type { Run } from './run.ts';

const formulasOf = (slots: readonly Slot[]): Formula[] => slots.flatMap((slot) => slot.assignment?.value ?? []);

/** Some of the merged row's values, for a message. */
export function valuesSql(slots: readonly Slot[], column: (slot: Slot) => string = (slot) => `s.${slot.next}`): string {
  const shown = (slot: Slot): string =>
    slot.assignment?.value?.sensitive
      ? quoteText(MASK)
      : `coalesce(${textSql(column(slot), slot.column.type)}, 'empty')`;
  return slots.map((slot) => `${quoteText(`${slot.column.name} `)} || ${shown(slot)}`).join(` || ', ' || `);
}

/** A probe that marks the field behind the last of these columns. */
export function slotProbe(
  run: Run,
  slots: readonly Slot[],
  code: FindingCode,
  test: Pick<Probe, 'from' | 'broken' | 'message'>,
): Probe {
  const slot = slots.at(-1);
  const name = slot?.assignment?.value?.only;
  return {
    ...test,
    broken: allOf(test.broken, `not ${invalidSql(run, formulasOf(slots))}`),
    verdict: 'reject',
    code,
    ...placeOf(run, slot?.column.name, name?.of === 'field' ? name.field : undefined),
  };
}

/** Each way in which a value would not fit its column, as a condition and the reason. */
function misfits(slot: Slot): [FindingCode, string, string][] {
  const { type, size, precision, bits, nativeType } = slot.column;
  const value = `s.${slot.next}`;
  const given = (slot.assignment?.value ?? slot.assignment?.default)?.tree.type;
  if (!type || !given) return [];
  if (size !== null) return [['overflow', `length(${value}) > ${size}`, `takes at most ${size} characters`]];
  if (!['integer', 'decimal'].includes(type.kind) || precision === null) return [];
  const limit = bits === null ? 10n ** BigInt(precision - type.scale) : 2n ** BigInt(bits - 1);
  const tooLarge = `(${value} >= ${limit} or ${value} ${bits === null ? '<=' : '<'} -${limit})`;
  const tooFine = `${value} <> round(${value}, ${type.scale})`;
  const found: [FindingCode, string, string][] = [];
  if (limit < 10n ** 20n) found.push(['overflow', tooLarge, `has the type ${nativeType}`]);
  if (given.scale > type.scale) found.push(['too-many-decimals', tooFine, `keeps only ${type.scale} decimals`]);
  return found;
}

function columnProbes(run: Run, slot: Slot, from: string, among: string): Probe[] {
  const { step } = run;
  const { name, nullable } = slot.column;
  const place = `${step.into}.${name}`;
  const probes = misfits(slot).map(([code, broken, reason]) =>
    slotProbe(run, [slot], code, {
      from,
      broken: allOf(among, broken),
      message: `${valuesSql([slot])} || ${quoteText(` does not fit: ${place} ${reason}`)}`,
    }),
  );
  const matches = step.key.includes(name) || step.replace?.columns.includes(name);
  if (matches || (!nullable && isKnown(run, slot))) {
    const source = slot.assignment?.value?.only;
    const field = source?.of === 'field' ? source.field : undefined;
    // The layout's own words for a missing value hold here too, where they are plain text.
    const own = field?.messages.required ?? field?.messages.any;
    const message = own?.every((part) => typeof part === 'string')
      ? own.join('')
      : `${field?.name ?? name} is required, for ${place}`;
    const broken = allOf(among, `s.${slot.next} is null`);
    probes.push(slotProbe(run, [slot], 'required', { from, broken, message: quoteText(message) }));
  }
  return probes;
}

/** Whether the merged row has the value that the table will hold. A trigger may fill a column that the step does not. */
function isKnown(run: Run, slot: Slot): boolean {
  return slot.assignment !== undefined || (!isDrawn(slot.column) && run.table.triggers.length === 0);
}

export const fitProbes = (run: Run, from: string, among: string): Probe[] =>
  run.slots.flatMap((slot) => columnProbes(run, slot, from, among));

/** Undefined where only the store can judge the constraint. */
function slotsFor(run: Run, { columns }: Key): Slot[] | undefined {
  const slots = columns.map((name) => run.slots.find((slot) => slot.column.name === name));
  return slots.length > 0 && slots.every((slot) => slot && !slot.asText && isKnown(run, slot))
    ? (slots as Slot[])
    : undefined;
}

function foreignBroken(key: ForeignKey, slots: readonly Slot[]): string {
  const same = slots.map((slot, at) => `t.${quoteName(key.referencedColumns[at]!)} = s.${slot.next}`);
  const found = `exists (select 1 from ${quoteTable(key.references)} t where ${allOf(...same)})`;
  return allOf(...slots.map((slot) => `s.${slot.next} is not null`), `not ${found}`);
}

/**
 * The checks and foreign keys. They are tried on rows with no other fault, whose values are known to fit their columns
 * and whose parents were written.
 */
export function tableProbes(run: Run, from: string, among: string): Probe[] {
  const { table, step } = run;
  const checks = table.checks.flatMap((check) => {
    const slots = slotsFor(run, check);
    if (!slots) return [];
    const named = slots.map((slot) => `${writtenSql(slot, 's')} as ${slot.quoted}`).join(', ');
    const inner = slots.map((slot) => `case when ${among} then s.${slot.next} end as ${slot.next}`).join(', ');
    const broken = `select _row from (select s._row, ${named} from (select s._row, ${inner} from ${from} s) s) c
      where not (${check.expression})`;
    const message = `${valuesSql(slots)} || ${quoteText(` breaks the check ${check.name} of ${step.into}`)}`;
    return slotProbe(run, slots, 'constraint', { from, broken: allOf(among, `s._row in (${broken})`), message });
  });
  const foreign = table.foreignKeys.flatMap((key) => {
    const slots = slotsFor(run, key);
    // A row may refer to another that comes with it.
    if (!slots || quoteTable(key.references) === run.target) return [];
    const message = `${valuesSql(slots)} || ${quoteText(` is not in ${key.references.name}, as ${key.name} requires`)}`;
    return slotProbe(run, slots, 'constraint', { from, broken: allOf(among, foreignBroken(key, slots)), message });
  });
  return [...checks, ...foreign];
}

/** The unique keys, tried on the rows about to be written. `leaving` is true of a stored row `t` that makes way for them. */
export function uniqueProbes(run: Run, from: string, leaving: string): Probe[] {
  const { table, step } = run;
  return [...(table.primaryKey ? [table.primaryKey] : []), ...table.uniqueKeys].flatMap((key) => {
    const slots = slotsFor(run, key);
    if (!slots || (step.key.length > 0 && step.key.every((column) => key.columns.includes(column)))) return [];
    const values = slots.map((slot) => slot.next);
    const stored = allOf(...slots.map((slot) => `t.${slot.quoted} = s.${slot.next}`), `not ${leaving}`);
    const twins = `select ${values.join(', ')}, min(_row) as first_row from ${from} m group by ${values.join(', ')} having count(*) > 1`;
    const twin = allOf(...values.map((value) => `u.${value} = s.${value}`), 'u.first_row < s._row');
    const message = (where: string): string =>
      `${valuesSql(slots)} || ${quoteText(` is already ${where}, and ${key.name} allows it once`)}`;
    return [
      { from, broken: `exists (select 1 from ${run.target} t where ${stored})`, message: message(`in ${step.into}`) },
      { from, broken: `exists (select 1 from (${twins}) u where ${twin})`, message: message('on an earlier line') },
    ].map((test) => slotProbe(run, slots, 'constraint', test));
  });
}
