// Notes the rows that a file's `in` rules found, so that the file which brought them cannot be backed out from under it.
import type { Rule } from '../contract/interface/model.ts';
import type { Effect } from '../store/ledger/effects.ts';
import { nextSerial } from '../store/ledger/rows.ts';
import { quoteName, quoteTable } from '../store/names.ts';
import { allOf } from './conditions.ts';
import { type Frame, formulaSql } from './formula.ts';
import { appliesSql, foundSql } from './rules.ts';
import { openShadow } from './shadow.ts';
import { firstFile, type Work } from './work.ts';

/** Of the work's tables, those that a file has written. The others hold nothing that can be backed out. */
export async function tablesFromFiles(work: Work): Promise<Set<string>> {
  const names = [...work.tables.values()].map(({ table }) => quoteTable(table));
  const probes = names.map(
    (_, at) => `select cast($${at + 1} as text) as target where exists (select 1 from waybill.effect
      where target = $${at + 1} and file_id is not null and mode <> 'use' and undone_by is null)`,
  );
  const rows = await work.transaction.query<{ target: string }>(probes.join(' union all '), names);
  return new Set(rows.map(({ target }) => target));
}

/** `rows` are those that the rule was judged on. */
export async function noteReliance(
  frame: Frame,
  rule: Pick<Rule, 'test' | 'when'>,
  rows: string,
  fromFiles: ReadonlySet<string>,
): Promise<Effect[]> {
  const { work } = frame;
  const { test } = rule;
  if (test.of !== 'in') return [];
  const table = work.tables.get(test.table)!;
  const target = quoteTable(table.table);
  if (!fromFiles.has(target)) return [];
  const [id, shadow] = [await nextSerial(work.transaction), await openShadow(work.transaction, table)];
  const match = test.match.map(({ column }) => column);
  const used = await work.transaction.run(
    `insert into ${shadow} (_effect, _role, ${match.map(quoteName).join(', ')})
     select distinct ${id}, 'used', ${test.match.map(({ value }) => formulaSql(frame, value)).join(', ')} from ${rows} s
     where ${allOf(appliesSql(frame, rule), work.faults.live('s'), foundSql(frame, test.table, test.match))}`,
  );
  const effect = { id, act_id: work.act, file_id: firstFile(work), step: -1, target, added: 0, updated: 0, removed: 0 };
  return used === 0 ? [] : [{ ...effect, mode: 'use', undo: { shadow, match, written: [] } }];
}
