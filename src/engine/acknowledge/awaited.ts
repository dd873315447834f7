// The files that were delivered and have not been accepted, each with the key that its answer will have.

import type { Interface } from '../../contract/interface/model.ts';
import { inForce } from '../../contract/versions.ts';
import { type FileEntry, selectFiles } from '../../store/ledger/files.ts';
import { appendRecords } from '../../store/ledger/rows.ts';
import { NO_SIDECAR } from '../../store/ledger/wrapping.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { contractHash } from '../tables/bind.ts';
import { lockAnswers } from './listen.ts';
import { reckon } from './reckoning.ts';
import { fileValues } from './values.ts';
import { keyOf } from './verdicts.ts';

/** A condition on `f`, whose parameter is the interface. */
export const AWAITED = `f.interface = $1 and f.status in ('delivered', 'refused') and ${NO_SIDECAR}`;

export interface Awaited
  extends Pick<FileEntry, 'id' | 'name' | 'content' | 'status' | 'business_date' | 'received_at'> {
  /** When it came to its status. */
  readonly since: string;
  readonly contract: string | null;
  readonly key: string | null;
  /** The verdict that it has been given, and the name of the answer that held that. */
  readonly verdict_id: number | null;
  readonly answer: string | null;
}

export function awaitedFiles(transaction: Transaction, name: string): Promise<Awaited[]> {
  return transaction.query<Awaited>(
    `select f.id, f.name, f.content, f.status, f.business_date, f.received_at, a.made_at as since, w.contract, w.key,
       w.verdict_id, v.name as answer
     from waybill.file f join waybill.act a on a.id = f.act_id left join waybill.awaited w on w.file_id = f.id
       left join waybill.verdict v on v.id = w.verdict_id
     where ${AWAITED} order by f.id`,
    [name],
  );
}

async function keyFor(engine: Engine, { send, answers }: Interface, file: FileEntry): Promise<string | null> {
  const messages = inForce(send!.messages, file.business_date);
  const { layout } = messages.find(({ name }) => name === file.kind) ?? messages[0]!;
  // A dry run has not archived the files that it made.
  const isArchived = !engine.dryRun || (await engine.archive.has(file.content));
  const values = new Map([
    ...fileValues(layout, file),
    ...(isArchived ? await reckon(engine, layout, file, answers!.ourNeeds) : []),
  ]);
  return keyOf(
    answers!.key.map(({ ours }) => ours),
    values,
  );
}

/** A key may need the file to be read, so each is worked out once, and again only when the contract changes. */
export async function giveKeys(engine: Engine, contract: Interface, awaited: readonly Awaited[]): Promise<void> {
  const hash = contractHash(contract.answers!);
  const lacking = new Map(awaited.filter((file) => file.contract !== hash).map((file) => [file.id, file.verdict_id]));
  if (lacking.size === 0) return;
  const ids = [...lacking.keys()].join(', ');
  const rows: Record<string, string | number | null>[] = [];
  for (const file of await engine.transact((transaction) => selectFiles(transaction, `f.id in (${ids})`)))
    rows.push({
      file_id: file.id,
      contract: hash,
      key: await keyFor(engine, contract, file),
      verdict_id: lacking.get(file.id)!,
    });
  await engine.transact(async (transaction) => {
    await lockAnswers(transaction, contract.name);
    await transaction.run(`delete from waybill.awaited where file_id in (${ids})`);
    await appendRecords(transaction, 'awaited', rows);
  });
}
