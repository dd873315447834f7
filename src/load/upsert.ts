// A step with a key writes the net difference: a row that comes out as it was is not touched.
import { keyedChanges } from './changes.ts';
import { assigned, storedSql } from './columns.ts';
import { allOf, anyOf } from './conditions.ts';
import { uniqueProbes } from './constraints.ts';
import { type Keys, openKeys } from './keys.ts';
import { numberRows } from './marks.ts';
import { noteOrigins } from './origins.ts';
import { writeOrBlame } from './refusals.ts';
import { fetchStored, mergeByKey } from './rounds.ts';
import type { Done, Run } from './run.ts';
import { claim, dropFailedSets, inSets, openSets, resumesSets } from './sets.ts';
import { openShadow, type Role, shadowRows } from './shadow.ts';
import { insertSql, noteSql, preserveSql, sameKey, undoNote, updateSql } from './statements.ts';
import { index, materialise } from './work.ts';

export const UPSERT_ROLES: readonly Role[] = ['added', 'changed', 'removed'];

/** For each key, the last of its rows that passed. */
export function finalRows(run: Run, keys: Keys, merged: string): string {
  const passed = allOf(run.work.faults.live('s'), run.step.missing !== 'insert' && 's._exists');
  if (keys.rounds === 1) return `(select * from ${merged} s where ${passed})`;
  const last = `select max(s._row) from ${merged} s where ${passed} group by ${keys.slots.map((slot) => `s.${slot.next}`).join(', ')}`;
  return `(select * from ${merged} s where s._row in (${last}))`;
}

/** Gives a table of each final row's key and its `_change`, which is added, changed or kept. */
async function compare(
  run: Run,
  keys: Keys,
  merged: string,
  stored: string,
): Promise<{ verdicts: string; added: number; updated: number }> {
  const { transaction } = run.work;
  const differs = assigned(run.slots).map((slot) => `s.${slot.next} is distinct from ${storedSql(slot, 't')}`);
  const verdicts = await materialise(
    transaction,
    'net',
    `select s._row, ${keys.slots.map((slot) => `s.${slot.next}`).join(', ')},
       case when t._matches is null then 'added' when ${anyOf(...differs)} then 'changed' else 'kept' end as _change
     from ${finalRows(run, keys, merged)} s left join ${stored} t on ${sameKey(run)}`,
  );
  const [counts] = await transaction.query<{ added: number; updated: number }>(
    `select count(*) filter (where _change = 'added') as added, count(*) filter (where _change = 'changed') as updated
     from ${verdicts}`,
  );
  return { verdicts, ...counts! };
}

export async function upsert(run: Run, watched: boolean): Promise<Done> {
  const { step, work } = run;
  const { transaction, faults } = work;
  const sets = step.replace && (await openSets(run)).table;
  const keys = await openKeys(run);
  if (sets) await index(transaction, keys.table, keys.columns);
  const stored = await fetchStored(run, keys);
  const merged = await mergeByKey(run, keys, stored);
  if (sets) await dropFailedSets(run, sets);
  await numberRows(run, merged, finalRows(run, keys, merged), stored);
  // A row whose successor failed stays, so every key that came counts here.
  const sent = `exists (select 1 from ${keys.table} k where ${allOf(...keys.slots.map((slot, at) => `t.${slot.quoted} = k.k${at}`))})`;
  const surplus = sets && !resumesSets(run) ? allOf(inSets(run, sets), `not ${sent}`) : 'false';
  const unique = uniqueProbes(run, finalRows(run, keys, merged), anyOf(surplus, sameKey(run)));
  // The key's earlier rows would now apply in the failed one's place, and they have not been tried.
  if ((await faults.probe(unique)) > 0 && keys.rounds > 1) return { sound: false };

  const { verdicts, added, updated } = await compare(run, keys, merged, stored);
  const net = `(select m.*, n._change from ${merged} m join ${verdicts} n on n._row = m._row)`;
  const only = (condition: string): string => `(select * from ${net} s where s._change ${condition})`;

  const shadow = await openShadow(transaction, run.table);
  const role = step.keep === 'all' ? `case when s._change = 'kept' then 'used' else s._change end` : 's._change';
  await transaction.run(
    noteSql(run, shadow, role, keys.slots, `(select * from ${verdicts} where _change <> 'changed')`),
  );
  const changed = only(`= 'changed'`);
  if (updated > 0)
    await transaction.run(preserveSql(run, shadow, 'changed', `${stored} t join ${changed} s on ${sameKey(run)}`));
  const gone = shadowRows(shadow, run.effect, ['removed']);
  const removed =
    surplus === 'false'
      ? 0
      : await transaction.run(preserveSql(run, shadow, 'removed', `${run.target} t where ${surplus}`));
  if (removed > 0) await transaction.run(`delete from ${run.target} t where ${surplus}`);
  const updates = updated && (await writeOrBlame(run, changed, (rows) => transaction.run(updateSql(run, rows))));
  const inserts =
    added && (await writeOrBlame(run, only(`= 'added'`), (rows) => transaction.run(insertSql(run, rows))));
  if (updates === undefined || inserts === undefined) return { sound: false };
  if (sets) await claim(run, sets);

  const touched = added + updated + removed > 0;
  return {
    sound: true,
    mode: step.keep === 'all' ? 'create' : 'upsert',
    merged,
    counts: { added, updated, removed },
    undo: touched
      ? { ...(await undoNote(run, shadow, step.key, UPSERT_ROLES)), traced: await noteOrigins(run, only(`<> 'kept'`)) }
      : { shadow, match: step.key, written: [] },
    changes: watched ? await keyedChanges(run, net, stored, gone) : undefined,
  };
}
