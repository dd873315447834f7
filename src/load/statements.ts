// The statements that write a step's target and its shadow.
import type { TableDescription } from '../store/description.ts';
import type { UndoNote } from '../store/ledger/effects.ts';
import { quoteName } from '../store/names.ts';
import { assigned, isLineage, type Slot, slotsNamed, writtenSql } from './columns.ts';
import { allOf } from './conditions.ts';
import type { Run } from './run.ts';
import { fingerprint, matchedBy, type Role, shadowRows } from './shadow.ts';

/** Each column that the step writes, with its value in the merged row `s`. */
export function written(run: Run): { readonly name: string; readonly sql: string }[] {
  const lineage = run.table.columns.filter(isLineage).map(({ name }) => ({ name, sql: `coalesce(s.${name}, 0)` }));
  return [...assigned(run.slots).map((slot) => ({ name: slot.column.name, sql: writtenSql(slot, 's') })), ...lineage];
}

export function insertSql(run: Run, rows: string): string {
  const columns = written(run);
  return `insert into ${run.target} (${columns.map(({ name }) => quoteName(name)).join(', ')})
    select ${columns.map(({ sql }) => sql).join(', ')} from ${rows} s`;
}

/** That the stored row `t` has the key of the merged row `s`. */
export function sameKey(run: Run): string {
  return allOf(...slotsNamed(run.slots, run.step.key).map((slot) => `t.${slot.quoted} = s.${slot.next}`));
}

export function updateSql(run: Run, rows: string): string {
  const changes = written(run).flatMap(({ name, sql }) =>
    run.step.key.includes(name) ? [] : `${quoteName(name)} = ${sql}`,
  );
  return `update ${run.target} t set ${changes.join(', ')} from ${rows} s where ${sameKey(run)}`;
}

/** Notes some columns of merged rows. `role` is SQL. */
export function noteSql(run: Run, shadow: string, role: string, slots: readonly Slot[], rows: string): string {
  return `insert into ${shadow} (${['_effect, _role', ...slots.map((slot) => slot.quoted)].join(', ')})
    select ${[run.effect, role, ...slots.map((slot) => writtenSql(slot, 's'))].join(', ')} from ${rows} s`;
}

/** Copies stored rows whole. `from` calls them `t`, and may end in a `where`. */
export function preserveSql(run: Run, shadow: string, role: Role, from: string): string {
  const columns = run.table.columns.map(({ name }) => `t.${quoteName(name)}`);
  return `insert into ${shadow} select ${run.effect}, '${role}', ${columns.join(', ')} from ${from}`;
}

/** Where an effect's rows are now, as a `from` clause that calls them `t`. */
function ownRows(
  target: string,
  shadow: string,
  effect: number,
  match: readonly string[],
  roles: readonly Role[],
): string {
  return `${target} t where ${matchedBy(shadowRows(shadow, effect, roles), match)}`;
}

/** A trigger may stamp the time on every write, an undo's included, and that is nobody's edit. */
export function steadyColumns(table: TableDescription, writes: readonly string[]): string[] {
  const stamped = ({ name, nativeType }: TableDescription['columns'][number]): boolean =>
    table.triggers.length > 0 && /^timestamp/i.test(nativeType) && !writes.includes(name);
  return table.columns.filter((column) => !stamped(column)).map(({ name }) => name);
}

/** Reads the step's rows back, so that defaults and triggers' work are in the fingerprint. */
export async function undoNote(
  run: Run,
  shadow: string,
  match: readonly string[],
  roles: readonly Role[],
): Promise<UndoNote> {
  const writes = written(run).map(({ name }) => name);
  const rows = ownRows(run.target, shadow, run.effect, match, roles);
  const print = await fingerprint(run.work.transaction, steadyColumns(run.table, writes), rows);
  return { shadow, match, written: writes, fingerprint: print };
}
