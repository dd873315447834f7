import { keyedChanges } from './changes.ts';
import { openKeys } from './keys.ts';
import { fetchStored, mergeByKey } from './rounds.ts';
import type { Done, Run } from './run.ts';
import { openShadow, shadowRows } from './shadow.ts';
import { preserveSql, sameKey, undoNote } from './statements.ts';
import { finalRows } from './upsert.ts';

/** Removes the rows that a step's keys find, and that pass its rules. */
export async function remove(run: Run, watched: boolean): Promise<Done> {
  const { transaction } = run.work;
  const keys = await openKeys(run);
  const stored = await fetchStored(run, keys);
  const merged = await mergeByKey(run, keys, stored);
  const found = `${run.target} t where exists (select 1 from ${finalRows(run, keys, merged)} s where ${sameKey(run)})`;
  const shadow = await openShadow(transaction, run.table);
  await transaction.run(preserveSql(run, shadow, 'removed', found));
  const removed = await transaction.run(`delete from ${found}`);
  const none = `(select *, 'kept' as _change from ${merged})`;
  return {
    sound: true,
    mode: 'upsert',
    merged,
    counts: { added: 0, updated: 0, removed },
    undo: await undoNote(run, shadow, run.step.key, ['removed']),
    changes: watched ? await keyedChanges(run, none, stored, shadowRows(shadow, run.effect, ['removed'])) : undefined,
  };
}
