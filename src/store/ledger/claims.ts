// What the claims on sets say about the files that made them.
import type { Transaction } from '../store.ts';
import { type FileEntry, selectFiles } from './files.ts';

const HOLDS_A_SET = 'exists (select 1 from waybill.claim c where c.file_id = f.group_id and c.replaced_by is null)';

/** The loaded files that have just lost their last set to one of these effects, and have no other rows of their own. */
export function filesLeftEmpty(transaction: Transaction, effectIds: readonly number[]): Promise<FileEntry[]> {
  return selectFiles(
    transaction,
    `f.group_id in (select file_id from waybill.claim where replaced_by in (${effectIds.join(', ')}))
     and f.status in ('accepted', 'partial') and not ${HOLDS_A_SET}
     and not exists (select 1 from waybill.effect e where e.file_id = f.group_id and e.undone_by is null and e.mode in ('append', 'upsert')
       and not exists (select 1 from waybill.claim c where c.file_id = e.file_id and c.effect_id = e.id))`,
  );
}

/** The superseded files that a back-out has given a set again. */
export function filesRestored(transaction: Transaction): Promise<FileEntry[]> {
  return selectFiles(transaction, `f.status = 'superseded' and ${HOLDS_A_SET}`);
}

/** The files that were never loaded because this newer one was there first. */
export function filesPassedOver(transaction: Transaction, groupId: number): Promise<FileEntry[]> {
  return selectFiles(
    transaction,
    `f.status = 'superseded' and f.superseded_by = $1 and not exists (select 1 from waybill.claim c where c.file_id = f.group_id)`,
    [groupId],
  );
}
