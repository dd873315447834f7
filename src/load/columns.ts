// A step's target columns, and how each one's value is merged from the incoming row, the stored row and the defaults.
import { ABSENT, EMPTY } from '../codec/batch.ts';
import type { Assignment, Formula, Step } from '../contract/interface/model.ts';
import { namesIn, stepFormulas } from '../contract/interface/walk.ts';
import type { ColumnDescription, TableDescription } from '../store/description.ts';
import { quoteName } from '../store/names.ts';
import { allOf, anyOf } from './conditions.ts';
import { type Frame, formulaSql, invalidSql, mergedColumn, plainSql } from './formula.ts';
import { sentColumn, stateColumn } from './stage.ts';

export interface Slot {
  readonly column: ColumnDescription;
  readonly quoted: string;
  /** The merged row's columns for its new value and its old one. */
  readonly next: string;
  readonly prior: string;
  /** Without one, the column is only carried along, for a rule or a constraint to read. */
  readonly assignment?: Assignment;
  /** Text for a column of the store's own type stays text until it is written, where a bad value can be given its line. */
  readonly asText: boolean;
}

export const hasLineage = (table: TableDescription): boolean => table.columns.some(({ name }) => name === '_file_id');

/** Whether the store gives the column a value that cannot be told beforehand. */
export const isDrawn = (column: ColumnDescription): boolean =>
  column.generated || column.identity || /nextval\(/i.test(column.default ?? '');

export const isLineage = ({ name }: { readonly name: string }): boolean => name === '_file_id' || name === '_line';

/** `watched` carries every column, for a later step that reads this one's changes. */
export function slotsOf(step: Step, table: TableDescription, watched: boolean): Slot[] {
  const read = namesIn(stepFormulas(step)).flatMap((name) =>
    name.of === 'old' || name.of === 'new' ? name.column : [],
  );
  const constrained = [...table.checks, ...table.uniqueKeys, ...table.foreignKeys].flatMap(({ columns }) => columns);
  const grouping = step.numbering?.within ?? [];
  const matched = [...step.key, ...(step.replace?.columns ?? [])];
  return table.columns.flatMap((column) => {
    const { name } = column;
    const assignment = step.assignments.find((candidate) => candidate.column === name);
    const needed = !column.nullable && column.default === null && !isDrawn(column);
    const carried =
      watched ||
      read.includes(name) ||
      grouping.includes(name) ||
      (!isLineage(column) && (needed || constrained.includes(name)));
    if (!assignment && !carried) return [];
    const kind = (assignment?.value ?? assignment?.default)?.tree.type.kind;
    return {
      column,
      quoted: quoteName(name),
      next: mergedColumn('new', table, name),
      prior: mergedColumn('old', table, name),
      assignment,
      asText: column.type === null && kind === 'text' && !matched.includes(name),
    };
  });
}

export const slotsNamed = (slots: readonly Slot[], names: readonly string[]): Slot[] =>
  names.map((name) => slots.find(({ column }) => column.name === name)!);

export const assigned = (slots: readonly Slot[]): Slot[] => slots.filter((slot) => slot.assignment);

/** A stored row's value, as the merged row holds it. */
export const storedSql = (slot: Slot, row: string): string =>
  slot.asText ? `cast(${row}.${slot.quoted} as text)` : `${row}.${slot.quoted}`;

/** A merged row's value, as the table takes it. Text is never cast, since a cast to `varchar(n)` cuts it silently. */
export const writtenSql = (slot: Slot, row: string): string =>
  slot.column.type?.kind === 'text' ? `${row}.${slot.next}` : `cast(${row}.${slot.next} as ${slot.column.nativeType})`;

function valueSql(frame: Frame, slot: Slot, formula: Formula): string {
  const sql = formulaSql(frame, formula);
  const { type, nativeType } = slot.column;
  if (type?.kind === 'text') return plainSql(frame, formula);
  // A number keeps its own digits, so that one too large or too fine for its column is seen and not rounded.
  const keepsType = slot.asText || (type !== null && ['integer', 'decimal'].includes(formula.tree.type.kind));
  return keepsType ? sql : `cast(${sql} as ${nativeType})`;
}

/** That the record sent none of the fields that a formula reads. */
function absentSql(formula: Formula): string | false {
  const states = formula.reads.flatMap((name) => (name.of === 'field' ? stateColumn(name.record, name.field) : []));
  return states.length > 0 && allOf(...states.map((state) => `coalesce(s.${state}, ${ABSENT}) = ${ABSENT}`));
}

function sentSql(frame: Frame, step: Step, slot: Slot, formula: Formula): string {
  const value = valueSql(frame, slot, formula);
  const name = formula.only;
  if (!step.asSent || name?.of !== 'field' || slot.column.type?.kind !== 'text') return value;
  const [sent, state] = [sentColumn(name.record, name.field), stateColumn(name.record, name.field)];
  return `coalesce(${value}, s.${sent}, case when s.${state} = ${EMPTY} then '' end)`;
}

/** A column's new value. `exists` is the condition that a stored row matched, where the step has a key. */
export function mergedSql(frame: Frame, step: Step, slot: Slot, exists?: string): string {
  const { column, assignment } = slot;
  const typed = (sql: string): string => `cast(${sql} as ${slot.asText ? 'text' : column.nativeType})`;
  const own = column.default === null || (isDrawn(column) && !assignment) ? undefined : typed(column.default);
  const old = exists && frame.old!(column.name);
  const unless = (keeps: string | false, value: string): string =>
    exists && keeps ? `case when ${allOf(exists, keeps)} then ${old} else ${value} end` : value;
  const fallback = assignment?.default && valueSql(frame, slot, assignment.default);
  if (!assignment?.value) return unless('true', fallback ?? own ?? typed('null'));

  const sent = sentSql(frame, step, slot, assignment.value);
  const absent = absentSql(assignment.value);
  const blank = allOf(`${sent} is null`, `not ${invalidSql(frame, [assignment.value])}`);
  const defaults = [
    fallback && `when ${blank} then ${fallback}`,
    own && `when ${allOf(blank, anyOf(absent, !column.nullable && 'true'))} then ${own}`,
  ].filter(Boolean);
  const value = defaults.length === 0 ? sent : `case ${defaults.join(' ')} else ${sent} end`;
  if (step.key.includes(column.name)) return value;
  return unless({ none: false as const, absent, empty: blank, all: 'true' }[step.keep], value);
}
