import type { Plain, Transaction } from '../store.ts';
import { appendRecords, insertRows, storable, tableOf } from './rows.ts';
import type { Wrapping } from './wrapping.ts';

const inboundStatuses = [
  'accepted',
  'partial',
  'rejected',
  'held',
  'waiting',
  'duplicate',
  'ignored',
  'superseded',
  'backed-out',
] as const;
/** An outbound file that was cancelled is `ignored`. */
const outboundStatuses = ['pending', 'delivered', 'acknowledged', 'refused', 'unknown'] as const;
export const fileStatuses = [...inboundStatuses, ...outboundStatuses] as const;
export type FileStatus = (typeof fileStatuses)[number];
export type Direction = 'inbound' | 'outbound';

/** Why a file is held. An operator may waive a `rule` or a `conflict`; the others need a repair. */
export type HeldFor = 'rule' | 'conflict' | 'identity' | 'parts' | 'back-out';

/**
 * What became of some of a file's records. A file's tally adds up to the records read. For an outbound file, `loaded`
 * is what it holds, `rejected` what was withheld from it, and `ignored` what was left out by design.
 */
export interface TallyLine {
  readonly record: string;
  readonly outcome: 'loaded' | 'rejected' | 'ignored';
  readonly reason?: string;
  readonly count: number;
}

/** How an amount in an outbound file's source is accounted for: `total` is the sum of its `parts`. */
export interface Balance {
  readonly name: string;
  readonly total: string;
  readonly parts: readonly { readonly name: string; readonly total: string; readonly count?: number }[];
}

/** What is fixed when a file arrives, or is made. */
interface Arrival {
  readonly id: number;
  readonly interface: string;
  readonly name: string;
  readonly content: string;
  readonly size: number;
  /** The id of the first file that came with it. */
  readonly batch_id: number;
  readonly received_at: string;
  readonly wrapping?: Wrapping;
  /** Set while its bytes are pruned. */
  readonly pruned_at?: string | null;
}

/** What the latest act made of it. */
export interface Standing {
  readonly status: FileStatus;
  readonly reason: string | null;
  readonly held_for: HeldFor | null;
  readonly kind: string | null;
  readonly identity: string | null;
  readonly business_date: string | null;
  readonly sequence: number | null;
  /** The type that `expect` counts it as, where that is not its kind. */
  readonly counted_as?: string | null;
  /** The name that its parts share. */
  readonly part_of: string | null;
  readonly part: number | null;
  readonly parts: number | null;
  /** The id of the first of the parts that were judged with it, and otherwise its own. */
  readonly group_id: number;
  /** The file whose sets took the place of its own. */
  readonly superseded_by: number | null;
  readonly tally: readonly TallyLine[];
  readonly totals: readonly Readonly<Record<'record' | 'field' | 'declared' | 'computed', string | null>>[];
}

export interface FileEntry extends Arrival, Standing {
  readonly direction: Direction;
  readonly balances: readonly Balance[];
  readonly act_id: number;
}

/** What judging an inbound file gives. */
export type Judged = Omit<FileEntry, 'direction' | 'balances'>;

export function countOf(tally: readonly TallyLine[], outcome?: TallyLine['outcome']): number {
  return tally.reduce((sum, line) => sum + (outcome === undefined || line.outcome === outcome ? line.count : 0), 0);
}

/** Sets ids aside, and gives the first. The lock is held until the transaction ends. */
export async function reserveIds(transaction: Transaction, of: 'file' | 'delivery', count: number): Promise<number> {
  await transaction.lock('counter');
  await transaction.run(`update waybill.counter set value = value + $1 where name = $2`, [count, of]);
  const [row] = await transaction.query<{ value: number }>(`select value from waybill.counter where name = $1`, [of]);
  return row!.value - count + 1;
}

function rowOf({
  size: _,
  pruned_at: __,
  tally,
  totals,
  balances,
  wrapping,
  reason,
  ...columns
}: Judged & Partial<FileEntry>) {
  return {
    ...columns,
    reason: reason === null ? null : storable(reason),
    read: countOf(tally),
    loaded: countOf(tally, 'loaded'),
    rejected: countOf(tally, 'rejected'),
    ignored: countOf(tally, 'ignored'),
    tally: JSON.stringify(tally),
    totals: JSON.stringify(totals),
    balances: balances?.length ? JSON.stringify(balances) : null,
    wrapping: wrapping ? JSON.stringify(wrapping) : null,
    plain: wrapping?.plain?.hash ?? null,
  };
}

function addToHistory(transaction: Transaction, { id, act_id, status, reason }: Record<string, Plain>): Promise<void> {
  return insertRows(transaction, 'transition', [{ file_id: id!, act_id: act_id!, status: status!, reason: reason! }]);
}

export async function addFile(transaction: Transaction, entry: Judged): Promise<void> {
  const row = rowOf(entry);
  await insertRows(transaction, 'content', [{ hash: entry.content, size: entry.size }], 'on conflict do nothing');
  await insertRows(transaction, 'file', [{ ...row, direction: 'inbound' }]);
  await addToHistory(transaction, row);
}

/** Enters many files in a few statements. */
export async function addFiles(transaction: Transaction, entries: readonly FileEntry[]): Promise<void> {
  const contents = await tableOf(
    transaction,
    entries.map(({ content, size }) => ({ hash: content, size })),
  );
  await transaction.run(
    `insert into waybill.content (hash, size) select distinct hash, size from ${contents} on conflict do nothing`,
  );
  await appendRecords(transaction, 'file', entries.map(rowOf));
  const history = entries.map(({ id, act_id, status, reason }) => ({ file_id: id, act_id, status, reason }));
  await appendRecords(transaction, 'transition', history);
}

/** Gives files one status under an act. Only those whose status it changes gain a line of history. */
export async function setStatus(
  transaction: Transaction,
  ids: readonly number[],
  act: number,
  status: FileStatus,
  reason: string | null,
): Promise<void> {
  if (ids.length === 0) return;
  const [these, values] = [`id in (${ids.join(', ')})`, [act, status, reason && storable(reason)]];
  await transaction.run(
    `insert into waybill.transition (file_id, act_id, status, reason)
     select id, cast($1 as bigint), cast($2 as text), cast($3 as text) from waybill.file where ${these} and status <> $2`,
    values,
  );
  await transaction.run(`update waybill.file set act_id = $1, status = $2, reason = $3 where ${these}`, values);
}

/** Changes an entry that the ledger has. */
export async function saveFile(transaction: Transaction, entry: Judged): Promise<void> {
  const { id, ...row } = rowOf(entry);
  const changes = Object.keys(row).map((column, at) => `"${column}" = $${at + 2}`);
  await transaction.run(`update waybill.file set ${changes.join(', ')} where id = $1`, [id!, ...Object.values(row)]);
  await addToHistory(transaction, { ...row, id: id! });
}

type StoredFile = Omit<FileEntry, 'tally' | 'totals' | 'balances' | 'wrapping'> & {
  wrapping: string | null;
  tally: string;
  totals: string;
  balances: string | null;
};

/** The entries that meet an SQL condition on `f`, oldest first unless `tail` orders them. */
export async function selectFiles(
  transaction: Transaction,
  condition: string,
  parameters: readonly Plain[] = [],
  tail = 'order by f.id',
): Promise<FileEntry[]> {
  const rows = await transaction.query<StoredFile>(
    `select f.id, f.interface, f.name, f.content, c.size, f.batch_id, f.received_at, f.status, f.reason, f.held_for,
       f.kind, f.identity, f.business_date, f.sequence, f.part_of, f.part, f.parts, f.group_id, f.superseded_by,
       f.tally, f.totals, f.balances, f.wrapping, f.direction, f.act_id, c.pruned_at
     from waybill.file f join waybill.content c on c.hash = f.content where ${condition} ${tail}`,
    parameters,
  );
  return rows.map((row) => ({
    ...row,
    tally: JSON.parse(row.tally),
    totals: JSON.parse(row.totals),
    balances: JSON.parse(row.balances ?? '[]'),
    wrapping: row.wrapping === null ? undefined : JSON.parse(row.wrapping),
  }));
}

export async function findFile(transaction: Transaction, id: number): Promise<FileEntry | undefined> {
  return (await selectFiles(transaction, 'f.id = $1', [id]))[0];
}

/** A file with the parts that were judged with it. */
export const groupOf = (transaction: Transaction, { group_id }: FileEntry): Promise<FileEntry[]> =>
  selectFiles(transaction, 'f.group_id = $1', [group_id], 'order by f.part, f.id');
