// Puts files in line to be delivered.
import type { Content } from '../../archive/archive.ts';
import type { Finding } from '../../finding/finding.ts';
import type { Delivery } from '../../store/ledger/deliveries.ts';
import { addFiles, type Balance, type FileEntry, reserveIds } from '../../store/ledger/files.ts';
import { addFindings } from '../../store/ledger/findings.ts';
import { appendRecords, storedTime } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';
import { reclaim } from '../prune/pruned.ts';
import { doubtRepeats } from './doubt.ts';

export interface Outgoing
  extends Pick<
    FileEntry,
    'interface' | 'kind' | 'name' | 'business_date' | 'sequence' | 'tally' | 'totals' | 'wrapping'
  > {
  /** Already in the archive. */
  readonly content: Content;
  readonly balances?: readonly Balance[];
  readonly findings: readonly Finding[];
}

export type Order = Pick<Delivery, 'interface' | 'purpose' | 'file_id' | 'name' | 'content' | 'size'>;

/** Sets ids aside, and gives the first. */
export type Reserve = (of: 'file' | 'delivery', count: number) => Promise<number>;

/** It takes the lock `counter`, so a transaction that works on a snapshot should take that first, or be ready to start again. */
export const reserveIn =
  (transaction: Transaction): Reserve =>
  (of, count) =>
    reserveIds(transaction, of, count);

export async function queueDeliveries(
  transaction: Transaction,
  act: number,
  orders: readonly Order[],
  reserve = reserveIn(transaction),
): Promise<void> {
  if (orders.length === 0) return;
  const first = await reserve('delivery', orders.length);
  const rows = orders.map((order, at) => ({ ...order, id: first + at, act_id: act, state: 'queued', attempt: 0 }));
  await appendRecords(transaction, 'delivery', rows);
}

export function orderFor(file: FileEntry): Order {
  const { id, content, size } = file;
  const name = file.wrapping?.outer ?? file.name;
  return { interface: file.interface, purpose: 'file', file_id: id, name, content, size };
}

/** Enters files as `pending`, to be delivered in this order, and gives their ids. */
export async function queueFiles(
  transaction: Transaction,
  engine: Engine,
  act: number,
  files: readonly Outgoing[],
  reserve = reserveIn(transaction),
): Promise<number[]> {
  if (files.length === 0) return [];
  const first = await reserve('file', files.length);
  const received_at = storedTime(engine.now());
  const entries = files.map(
    (file, at): FileEntry => ({
      id: first + at,
      direction: 'outbound',
      interface: file.interface,
      kind: file.kind,
      name: file.name,
      content: file.content.hash,
      size: file.content.size,
      wrapping: file.wrapping,
      batch_id: first,
      received_at,
      status: 'pending',
      reason: null,
      held_for: null,
      identity: null,
      business_date: file.business_date,
      sequence: file.sequence,
      part_of: null,
      part: null,
      parts: null,
      group_id: first + at,
      superseded_by: null,
      tally: file.tally,
      totals: file.totals,
      balances: file.balances ?? [],
      act_id: act,
    }),
  );
  await addFiles(transaction, entries);
  await reclaim(transaction, engine, first, first + files.length - 1);
  await addFindings(transaction, new Map(files.map(({ findings }, at) => [first + at, findings])));
  await queueDeliveries(transaction, act, entries.map(orderFor), reserve);
  await doubtRepeats(transaction, act, entries[0]!);
  return entries.map(({ id }) => id);
}
