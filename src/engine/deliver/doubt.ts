// After a restore, a file may have gone out although the ledger has no record of that.
import { selectDeliveries } from '../../store/ledger/deliveries.ts';
import { anySentSince, strikeOff } from '../../store/ledger/dispatched.ts';
import { type FileEntry, findFile, setStatus } from '../../store/ledger/files.ts';
import { quoteText } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';

const TWINS = [
  ['content', 'a file with these bytes went'],
  ['name', 'a file with this name and other bytes went'],
] as const;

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

const sentSince = (what: string): string => `${what} after the backup that this store was restored from`;

/** Doubts an interface's new files from this id on. */
async function doubtFrom(transaction: Transaction, act: number, owner: string, first: number, why: string) {
  const condition = `d.interface = $1 and d.purpose = 'file' and d.state = 'queued' and d.file_id >= $2`;
  const queued = await selectDeliveries(transaction, condition, [owner, first]);
  const ids = queued.map(({ file_id }) => file_id);
  await doubt(transaction, act, ids, why);
}

/** Doubts those of one message type's new files that have the bytes, the name or the day of one sent since the backup. */
export async function doubtRepeats(transaction: Transaction, act: number, first: FileEntry): Promise<void> {
  const { interface: owner, id, kind, business_date } = first;
  if (!(await anySentSince(transaction, owner))) return;
  const fresh = `waybill.delivery d where d.interface = $1 and d.purpose = 'file' and d.file_id >= ${id}`;
  for (const [trait, what] of TWINS) {
    const twins = await transaction.query<{ id: number }>(
      `select d.file_id as id from ${fresh} and d.state = 'queued'
       and d.${trait} in (select value from waybill.sent_since_backup where interface = $1 and trait = $2)`,
      [owner, trait],
    );
    await strikeOff(transaction, owner, trait, `select d.${trait} from ${fresh}`);
    const ids = twins.map((twin) => twin.id);
    await doubt(transaction, act, ids, sentSince(what));
  }
  if (
    business_date &&
    (await strikeOff(transaction, owner, `day of ${kind}`, `select ${quoteText(business_date)}`)) > 0
  )
    await doubtFrom(transaction, act, owner, id, sentSince(`a file for ${business_date} may have gone`));
}

/** Doubts the files from this id on, which were made of nothing but rows of `table` that may have gone already. */
export async function doubtRows(transaction: Transaction, first: number, table: string): Promise<void> {
  const { interface: owner, kind, act_id } = (await findFile(transaction, first))!;
  const keys = `select key from waybill.covered where file_id >= ${first} and source = ${quoteText(table)}`;
  await strikeOff(transaction, owner, `row of ${kind}`, keys);
  await doubtFrom(transaction, act_id, owner, first, sentSince(`its rows of ${table} may have gone`));
}
