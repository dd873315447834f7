// Finds again the rows that effects wrote, as they wrote them. Each way is one query for any number of files.
import { rowText } from '../../load/conditions.ts';
import type { Effect } from '../../store/ledger/effects.ts';
import { quoteName } from '../../store/names.ts';
import { type History, hashOf, STILL_THERE, versionsOf } from './history.ts';

export interface Found {
  readonly rows: number;
  /** Of their hashes. */
  readonly sum: bigint;
  /** Whether a later step took only some of a set, so that the set as it was cannot be put together. */
  readonly partly?: boolean;
}

interface Total {
  readonly id: number;
  readonly total: number;
  readonly hashes: string;
}

export const NONE: Found = { rows: 0, sum: 0n };

const foundOf = (rows: readonly Total[]): Map<number, Found> =>
  new Map(rows.map(({ id, total, hashes }) => [id, { rows: total, sum: BigInt(hashes) }]));

/** By the first of the parts that were loaded together. `among` is a condition on `t._file_id`. */
export async function foundByFile(history: History, columns: readonly string[], among: string) {
  const rows = await history.transaction.query<Total>(
    `select coalesce(f.group_id, v._file_id) as id, sum(total) as total, cast(sum(hashes) as text) as hashes
     from (select t._file_id, count(*) as total, sum(${hashOf(history, columns)}) as hashes
       from ${versionsOf(history, ['_file_id', ...columns])} t where ${among} group by t._file_id) v
     left join waybill.file f on f.id = v._file_id group by 1`,
  );
  return foundOf(rows);
}

/** By effect, for effects like this one. What followed the writing of a key or a set is the copy of what was written. */
export async function foundByMatch(history: History, { mode, undo }: Effect): Promise<Map<number, Found>> {
  const { shadow, match, fingerprint } = undo;
  const columns = fingerprint?.columns ?? [];
  const keys = match.map((name) => `t.${quoteName(name)}, `).join('');
  const roles = mode === 'replace' ? `'set'` : `'added', 'changed'`;
  const rows = await history.transaction.query<Total & { ended_by: number }>(
    `select _effect as id, ${mode === 'replace' ? 'ended_by' : STILL_THERE} as ended_by,
       coalesce(sum(total), 0) as total, cast(coalesce(sum(hashes), 0) as text) as hashes
     from (select _effect, _written, lead(_effect) over w as ended_by, lead(_total) over w as total, lead(_hashes) over w as hashes
       from (select distinct ${keys} _effect, 1 as _written, 0 as _total, 0 as _hashes from ${shadow} t where _role in (${roles})
         union all select ${keys} _effect, 0, count(*), sum(${hashOf(history, columns)})
         from ${versionsOf(history, [...match, ...columns])} t group by ${keys} _effect) t
       window w as (${keys && `partition by ${keys.slice(0, -2)}`} order by _effect, _written)) e
     where _written = 1 group by 1, 2`,
  );
  const unlike = history.effects.filter((other) => other.mode !== mode || other.undo.match.join() !== match.join());
  const others = new Set(unlike.map(({ id }) => id));
  const found = new Map<number, Found>();
  for (const { id, ended_by, total, hashes } of rows) {
    const { rows: before, sum, partly } = found.get(id) ?? NONE;
    found.set(id, { rows: before + total, sum: sum + BigInt(hashes), partly: partly || others.has(ended_by) });
  }
  return found;
}

/** By effect, for appends whose rows are known by their values. Of rows that are alike, the oldest are the first missed. */
export async function foundByValue(history: History, { undo }: Effect): Promise<Map<number, Found>> {
  const whole = `md5(${rowText(undo.match.map((name) => `t.${quoteName(name)}`))})`;
  const rows = await history.transaction.query<Total>(
    `select _effect as id, sum(greatest(least(added, coalesce(there, 0) - (since - added)), 0)) as total, '0' as hashes
     from (select *, sum(added) over (partition by whole order by _effect desc) as since
       from (select _effect, ${whole} as whole, count(*) as added from ${undo.shadow} t
         where _role = 'added' and _effect in (select id from waybill.effect where mode = 'append') group by 1, 2) a) a
     left join (select ${whole} as whole, count(*) as there from ${versionsOf(history, undo.match)} t group by 1) v
       on v.whole = a.whole group by 1`,
  );
  return foundOf(rows);
}
