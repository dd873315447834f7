import type { Transaction } from '../store.ts';
import type { FileStatus } from './files.ts';
import { insertRows, nextSerial, storedTime } from './rows.ts';

/** Who is doing what, and why. */
export interface Intent {
  /** The command, such as `load` or `replay`. */
  readonly kind: string;
  readonly actor: string;
  readonly reason: string | null;
}

/** Records one transaction's worth of work, and gives its id. `contract` is the hash of the contract in force. */
export async function recordAct(
  transaction: Transaction,
  intent: Intent,
  contract: string | null,
  now: Date,
): Promise<number> {
  const id = await nextSerial(transaction);
  const { kind, actor, reason } = intent;
  await insertRows(transaction, 'act', [{ id, kind, actor, reason, contract, made_at: storedTime(now) }]);
  return id;
}

/** Adds to the audit trail, which takes the store's own time so that no caller's clock can bend it. */
export async function audit(
  transaction: Transaction,
  intent: Intent,
  subject: string,
  result: string,
  actId: number | null = null,
): Promise<void> {
  await transaction.run(
    `insert into waybill.audit (id, made_at, actor, action, subject, reason, result, act_id)
     values (nextval('waybill.serial'), timezone('UTC', now()), $1, $2, $3, $4, $5, $6)`,
    [intent.actor, intent.kind, subject, intent.reason, result, actId],
  );
}

/** Whether an act of this kind and with this reason has already changed the file's status, to `status` if that is given. */
export async function wasDone(
  transaction: Transaction,
  fileId: number,
  { kind, reason }: Intent,
  status?: FileStatus,
): Promise<boolean> {
  return (await historyOf(transaction, fileId)).some(
    (line) => line.act === kind && line.reason === reason && (status === undefined || line.status === status),
  );
}

export interface HistoryLine {
  readonly at: string;
  readonly act: Intent['kind'];
  readonly actor: string;
  /** The actor's. */
  readonly reason: string | null;
  readonly status: FileStatus;
}

export function historyOf(transaction: Transaction, fileId: number): Promise<HistoryLine[]> {
  return transaction.query<HistoryLine>(
    `select a.made_at as "at", a.kind as act, a.actor, a.reason, t.status
     from waybill.transition t join waybill.act a on a.id = t.act_id where t.file_id = $1 order by a.id`,
    [fileId],
  );
}
