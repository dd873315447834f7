// After a restore, a file may have gone out although the ledger has no record of that.
import { setStatus } from '../../store/ledger/files.ts';
import type { Transaction } from '../../store/store.ts';

/** Stops the open deliveries of these files until an operator has settled each. */
export async function doubt(transaction: Transaction, act: number, ids: readonly number[], why: string): Promise<void> {
  if (ids.length === 0) return;
  await transaction.run(
    `update waybill.delivery set state = 'unknown', fault = null, error = $1
     where purpose = 'file' and state in ('queued', 'uploading', 'publishing') and file_id in (${ids.join(', ')})`,
    [why],
  );
  await setStatus(transaction, ids, act, 'unknown', why);
}

/** Doubts the files from this id on that have the name or the bytes of one that was sent since the backup. */
export async function doubtRepeats(transaction: Transaction, act: number, first: number): Promise<void> {
  if ((await transaction.query('select 1 from waybill.sent_since_backup limit 1')).length === 0) return;
  const fresh = `waybill.delivery d where d.purpose = 'file' and d.state = 'queued' and d.file_id >= ${first}`;
  for (const [column, what] of [
    ['content', 'these bytes'],
    ['name', 'this name and other bytes'],
  ]) {
    const isTwin = `s.interface = d.interface and s.${column} = d.${column}`;
    const twins = await transaction.query<{ id: number }>(
      `select d.file_id as id from ${fresh} and exists (select 1 from waybill.sent_since_backup s where ${isTwin})`,
    );
    await transaction.run(
      `delete from waybill.sent_since_backup s where exists (select 1 from ${fresh} and ${isTwin})`,
    );
    const why = `a file with ${what} was sent after the backup that this store was restored from`;
    await doubt(
      transaction,
      act,
      twins.map(({ id }) => id),
      why,
    );
  }
}
