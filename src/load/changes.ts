// What a step changed, as rows for a later step to read.
import { assigned, storedSql, writtenSql } from './columns.ts';
import { rowText } from './conditions.ts';
import { inputColumn } from './formula.ts';
import type { Run } from './run.ts';
import { sameKey } from './statements.ts';
import { firstFile, materialise } from './work.ts';

const PLACE = ['_ordinal', '_unit', '_line'];

/** `fresh` is a `from` clause of merged rows `s` beside their stored rows `t`, and `gone` one of stored rows alone. */
function changes(run: Run, fresh: string, gone: string, hasOld: boolean): Promise<string> {
  const sides = (next: boolean, prior: boolean): string[] =>
    run.slots.flatMap((slot) => {
      const nothing = `cast(null as ${slot.asText ? 'text' : slot.column.nativeType})`;
      return [
        `${next ? `s.${slot.next}` : nothing} as ${inputColumn('new', run.table, slot.column.name)}`,
        `${prior ? storedSql(slot, 't') : nothing} as ${inputColumn('old', run.table, slot.column.name)}`,
      ];
    });
  const kept = [...PLACE.map((column) => `s.${column}`), 's._file_id, false as _removed', ...sides(true, hasOld)];
  const lost = [...PLACE.map(() => 'cast(null as bigint)'), firstFile(run.work), 'true', ...sides(false, true)];
  return materialise(
    run.work.transaction,
    'changes',
    `select row_number() over (order by _ordinal nulls last) as _row, c.*
     from (select ${kept.join(', ')} from ${fresh} union all select ${lost.join(', ')} from ${gone}) c`,
  );
}

export function keyedChanges(run: Run, net: string, stored: string, removed: string): Promise<string> {
  return changes(
    run,
    `${net} s left join ${stored} t on ${sameKey(run)} where s._change <> 'kept'`,
    `${removed} t`,
    true,
  );
}

/** With no key, a row that was removed and added again with the same values has not changed. */
export function unkeyedChanges(run: Run, added: string, removed: string): Promise<string> {
  const slots = assigned(run.slots);
  const next = rowText(slots.map((slot) => writtenSql(slot, 's')));
  const prior = rowText(slots.map((slot) => `t.${slot.quoted}`));
  const fresh = `${added} s where not exists (select 1 from ${removed} t where ${prior} = ${next})`;
  return changes(
    run,
    fresh,
    `${removed} t where not exists (select 1 from ${added} s where ${prior} = ${next})`,
    false,
  );
}
