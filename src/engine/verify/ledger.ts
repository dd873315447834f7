// Whether the ledger agrees with itself.
import type { Transaction } from '../../store/store.ts';
import { type Difference, fault } from './difference.ts';

/** Each is true of a file `f` that is at fault, and comes with SQL for its message. */
const FAULTS: readonly (readonly [string, string])[] = [
  [
    'f.read <> f.loaded + f.rejected + f.ignored',
    `concat(f.read, ' records were read, but ', f.loaded, ' loaded, ', f.rejected, ' rejected and ', f.ignored, ' ignored')`,
  ],
  ['not exists (select 1 from waybill.content c where c.hash = f.content)', `'the ledger has no record of its bytes'`],
  [
    `not exists (select 1 from (
       select file_id, status, rank() over (partition by file_id order by act_id desc) as place from waybill.transition) t
     where t.file_id = f.id and t.status = f.status and t.place = 1)`,
    `concat('it is ', f.status, ', which is not how its history ends')`,
  ],
  [
    `f.status = 'backed-out' and exists (select 1 from waybill.effect e where e.file_id = f.id and e.undone_by is null)`,
    `'it is backed out, but some of its steps were not undone'`,
  ],
  [
    `f.status = 'pending' and not exists (select 1 from waybill.delivery d
     where d.file_id = f.id and d.state in ('queued', 'uploading', 'publishing'))`,
    `'it is pending, but is in no queue'`,
  ],
];

export async function checkLedger(transaction: Transaction, wanted: string): Promise<Difference[]> {
  const queries = FAULTS.map(
    ([condition, message]) => `select f.id, ${message} as message from waybill.file f where ${wanted} and ${condition}`,
  );
  const rows = await transaction.query<{ id: number; message: string }>(queries.join(' union all '));
  return rows.map(({ id, message }) => fault('ledger', id, message));
}
