import type { Interface } from '../../contract/interface/model.ts';
import { countRows } from '../../load/work.ts';
import { storedTime } from '../../store/ledger/rows.ts';
import { quoteTable } from '../../store/names.ts';
import type { Engine } from '../engine.ts';
import { lockAll } from '../tables/bind.ts';
import { dueFiles } from './due.ts';

const GONE = `'(pruned)'`;

/** Gives the number of findings and records' reasons that went. */
export async function pruneFindings(engine: Engine, contract: Interface): Promise<number> {
  const expired = `select file_id from (select file_id from waybill.finding union select file_id from waybill.left_out
      union select file_id from waybill.outcome where reason <> ${GONE}) x
    where file_id in (${dueFiles(engine, [contract], 'findings')})`;
  if ((await engine.transact((transaction) => countRows(transaction, `(${expired}) x`))) === 0) return 0;
  return engine.transact(async (transaction) => {
    await lockAll(transaction, contract.name, []);
    await transaction.lock('counter');
    const these = `in (select file_id from ${quoteTable(await transaction.temporary('expired', { as: expired }))})`;
    // A replay of a partial file must know which of its records failed.
    const isNeeded = `status = 'rejected' and file_id in (select id from waybill.file where status = 'partial')`;
    let rows = 0;
    for (const statement of [
      `delete from waybill.finding where file_id ${these}`,
      `delete from waybill.left_out where file_id ${these}`,
      `delete from waybill.outcome where file_id ${these} and not (${isNeeded})`,
      `update waybill.outcome set reason = ${GONE} where file_id ${these}`,
    ])
      rows += await transaction.run(statement);
    await transaction.run(`update waybill.file set findings_pruned_at = $1 where id ${these}`, [
      storedTime(engine.now()),
    ]);
    return rows;
  });
}
