// Steps with no key: an append, and a replace, which first removes the sets that it brings.
import type { FileKind, Step } from '../contract/interface/model.ts';
import type { TableDescription } from '../store/description.ts';
import type { UndoNote } from '../store/ledger/effects.ts';
import { unkeyedChanges } from './changes.ts';
import { hasLineage, slotsNamed } from './columns.ts';
import { allOf } from './conditions.ts';
import { uniqueProbes } from './constraints.ts';
import { project } from './merge.ts';
import { noteOrigins } from './origins.ts';
import { writeOrBlame } from './refusals.ts';
import type { Done, Run } from './run.ts';
import { claim, dropFailedSets, inSets, openSets, ownClaim, resumesSets } from './sets.ts';
import { fingerprint, openShadow, shadowRows } from './shadow.ts';
import { insertSql, noteSql, preserveSql, steadyColumns, undoNote, written } from './statements.ts';

function passing({ step, work }: Run, merged: string): string {
  return `(select * from ${merged} s where ${allOf(!step.asSent && work.faults.live('s'))})`;
}

/** Whether `_file_id` alone finds the rows that a file's appends gave this table. */
export function isFoundByFile(kind: FileKind, step: Step, table: TableDescription): boolean {
  return (
    hasLineage(table) &&
    kind.steps.every((other) => other.into !== step.into || (other.key.length === 0 && !other.replace))
  );
}

/** The insert itself gives back its rows, with defaults and triggers' work: finding them later would search the table. */
async function appendRows(run: Run, rows: string): Promise<{ added: number; undo: UndoNote }> {
  const { transaction, kind } = run.work;
  const writes = written(run).map(({ name }) => name);
  const columns = steadyColumns(run.table, writes);
  const inserted = `with inserted as (${insertSql(run, rows)} returning *)`;
  if (isFoundByFile(kind, run.step, run.table)) {
    const print = await fingerprint(transaction, columns, 'inserted t', inserted);
    return { added: print.rows, undo: { match: [], written: writes, fingerprint: print } };
  }
  const shadow = await openShadow(transaction, run.table);
  const added = await transaction.run(`${inserted} ${preserveSql(run, shadow, 'added', 'inserted t')}`);
  return { added, undo: { shadow, match: columns, written: writes } };
}

export async function append(run: Run, watched: boolean): Promise<Done> {
  const merged = await project(run);
  await run.work.faults.probe(uniqueProbes(run, passing(run, merged), 'false'));
  const rows = passing(run, merged);
  const done = await writeOrBlame(run, rows, (some) => appendRows(run, some));
  if (done === undefined) return { sound: false };
  return {
    sound: true,
    mode: 'append',
    merged,
    counts: { added: done.added, updated: 0, removed: 0 },
    undo: { ...done.undo, traced: await noteOrigins(run, rows) },
    changes: watched ? await unkeyedChanges(run, rows, `(select * from ${run.target} where false)`) : undefined,
  };
}

export async function replace(run: Run, watched: boolean): Promise<Done> {
  const { transaction, faults } = run.work;
  const { columns } = run.step.replace!;
  const { table: sets, outdoneBy } = await openSets(run);
  const merged = await project(run);
  const emptied = resumesSets(run) ? `(select * from ${sets} z where not ${ownClaim(run, 'z')})` : sets;
  await faults.probe(uniqueProbes(run, passing(run, merged), inSets(run, emptied)));
  await dropFailedSets(run, sets);

  const shadow = await openShadow(transaction, run.table);
  await transaction.run(noteSql(run, shadow, `'set'`, slotsNamed(run.slots, columns), sets));
  // An undo empties the sets and puts these back, so the rows that a resumed file keeps are among them.
  const found = await transaction.run(
    preserveSql(run, shadow, 'removed', `${run.target} t where ${inSets(run, sets)}`),
  );
  const removed = found === 0 ? 0 : await transaction.run(`delete from ${run.target} t where ${inSets(run, emptied)}`);
  const rows = passing(run, merged);
  const added = await writeOrBlame(run, rows, (some) => transaction.run(insertSql(run, some)));
  if (added === undefined) return { sound: false };
  await claim(run, sets);
  return {
    sound: true,
    mode: 'replace',
    merged,
    counts: { added, updated: 0, removed },
    undo: { ...(await undoNote(run, shadow, columns, ['set'])), traced: await noteOrigins(run, rows) },
    changes: watched ? await unkeyedChanges(run, rows, shadowRows(shadow, run.effect, ['removed'])) : undefined,
    outdoneBy,
  };
}
