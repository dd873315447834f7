// Prunes what files left in tables: their own rows, and the copies of those that they replaced.
import type { Interface } from '../../contract/interface/model.ts';
import { hasLineage } from '../../load/columns.ts';
import { countRows } from '../../load/work.ts';
import { storedTime } from '../../store/ledger/rows.ts';
import { parseTableName, quoteTable, quoteText } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { describeAll, lockAll } from '../tables/bind.ts';
import { dueFiles, olderThan } from './due.ts';

const SHADOW = `(cast(e.undo as json) ->> 'shadow')`;

const targetsNamed = async (transaction: Transaction, names: readonly string[]): Promise<string[]> =>
  [...(await describeAll(transaction, names)).values()].map(({ table }) => quoteTable(table));

/** The tables that the contract names now, and any that its files wrote before. A child comes before its parent. */
async function targetsIn(transaction: Transaction, contract: Interface): Promise<string[]> {
  const written = await transaction.query<{ target: string }>(
    `select e.target from waybill.effect e join waybill.file f on f.id = e.file_id
     where f.interface = $1 and e.undone_by is null group by e.target order by max(e.step) desc`,
    [contract.name],
  );
  const named = await targetsNamed(transaction, contract.tables);
  return [...new Set([...written.map(({ target }) => target), ...named])];
}

/**
 * A back-out looks in the copies of later effects for whatever has built on its rows. So a table's copies go oldest
 * first, and stop at the first file that can still be backed out, whichever interface it belongs to.
 */
function expiredCopies(engine: Engine, contract: Interface, target: string): string {
  const isDue = `case when e.file_id is null then ${olderThan(engine, contract.keep!.undo!)}
    else e.file_id in (${dueFiles(engine, engine.interfaces(), 'undo')}) end`;
  return `with kept as materialized (
      select e.id, e.file_id, e.mode, ${SHADOW} as shadow, ${isDue} as due from waybill.effect e
      join waybill.act a on a.id = e.act_id
      where e.target = ${quoteText(target)} and e.undone_by is null and e.undo_pruned_at is null),
    free as (select * from kept where due and id < (
      select coalesce(min(id), 9e18) from kept where not due and file_id is not null and mode <> 'use'))
    select id, file_id, shadow from free where id <= (select max(id) from free where shadow is not null)`;
}

/**
 * A table that files write by key, or that rules look rows up in, holds the present state of something and stays.
 * So does one that files were ever sent from, even if their sender is gone for now.
 */
function expiredRows(engine: Engine, contract: Interface, target: string): string {
  const standing = `from waybill.effect e where e.target = ${quoteText(target)} and e.undone_by is null`;
  return `select e.id, e.file_id ${standing} and e.rows_pruned_at is null
    and e.file_id in (${dueFiles(engine, [contract], 'rows')})
    and not exists (select 1 from waybill.drawn where target = ${quoteText(target)})
    and not exists (select 1 ${standing} and (e.mode = 'use' or e.file_id is not null and e.mode in ('upsert', 'create')))`;
}

async function dropCopies(transaction: Transaction, expired: string): Promise<number> {
  let rows = 0;
  const shadows = `select distinct shadow from ${expired} where shadow is not null`;
  for (const { shadow } of await transaction.query<{ shadow: string }>(shadows))
    rows += await transaction.run(`delete from ${shadow} where _effect in (select id from ${expired})`);
  return rows;
}

function dropRows(transaction: Transaction, expired: string, target: string): Promise<number> {
  const files = `select id from waybill.file where group_id in (select file_id from ${expired})`;
  return transaction.run(`delete from ${target} where _file_id in (${files})`);
}

const ways = { undo: { find: expiredCopies, drop: dropCopies }, rows: { find: expiredRows, drop: dropRows } };

/** Gives the number of rows that went. Nothing is locked unless something has expired. */
export async function pruneTables(engine: Engine, contract: Interface, what: keyof typeof ways): Promise<number> {
  const { find, drop } = ways[what];
  const targets = await engine.transact(async (transaction) => {
    const found: string[] = [];
    const sources = await targetsNamed(
      transaction,
      engine.interfaces().flatMap(({ send }) => send?.tables ?? []),
    );
    for (const target of await targetsIn(transaction, contract)) {
      const table = await transaction.describe(parseTableName(target));
      if (what === 'rows' && (!table || !hasLineage(table) || sources.includes(target))) continue;
      if ((await countRows(transaction, `(${find(engine, contract, target)}) x`)) > 0) found.push(target);
    }
    return found;
  });
  if (targets.length === 0) return 0;
  return engine.transact(async (transaction) => {
    await lockAll(transaction, contract.name, targets);
    let rows = 0;
    for (const target of targets) {
      const expired = quoteTable(await transaction.temporary('expired', { as: find(engine, contract, target) }));
      rows += await drop(transaction, expired, target);
      await transaction.run(
        `update waybill.effect set ${what}_pruned_at = $1 where id in (select id from ${expired})`,
        [storedTime(engine.now())],
      );
    }
    return rows;
  });
}
