import type { Plain, Transaction } from '../store.ts';
import { insertRows, storable } from './rows.ts';

export const inboundStatuses = [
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
export type FileStatus = (typeof inboundStatuses)[number];

/** Why a file is held. An operator may waive a `rule` or a `conflict`; the others need a repair. */
export type HeldFor = 'rule' | 'conflict' | 'identity' | 'parts' | 'back-out';

/** What became of some of a file's records. A file's tally adds up to the records read. */
export interface TallyLine {
  readonly record: string;
  readonly outcome: 'loaded' | 'rejected' | 'ignored';
  readonly reason?: string;
  readonly count: number;
}

/** What is fixed when a file arrives. */
export interface Arrival {
  readonly id: number;
  readonly interface: string;
  readonly name: string;
  readonly content: string;
  readonly size: number;
  /** The id of the first file that came with it. */
  readonly batch_id: number;
  readonly received_at: string;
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
  readonly act_id: number;
}

export function countOf(tally: readonly TallyLine[], outcome?: TallyLine['outcome']): number {
  return tally.reduce((sum, line) => sum + (outcome === undefined || line.outcome === outcome ? line.count : 0), 0);
}

/** Sets ids aside for files that are about to be judged, and gives the first. Rows need theirs before the entry exists. */
export async function reserveFileIds(transaction: Transaction, count: number): Promise<number> {
  await transaction.lock('counter');
  await transaction.run(`update waybill.counter set value = value + $1 where name = 'file'`, [count]);
  const [row] = await transaction.query<{ value: number }>(`select value from waybill.counter where name = 'file'`);
  return row!.value - count + 1;
}

function rowOf({ size: _, tally, totals, reason, ...columns }: FileEntry): Record<string, Plain> {
  return {
    ...columns,
    reason: reason === null ? null : storable(reason),
    read: countOf(tally),
    loaded: countOf(tally, 'loaded'),
    rejected: countOf(tally, 'rejected'),
    ignored: countOf(tally, 'ignored'),
    tally: JSON.stringify(tally),
    totals: JSON.stringify(totals),
  };
}

function addToHistory(transaction: Transaction, { id, act_id, status, reason }: Record<string, Plain>): Promise<void> {
  return insertRows(transaction, 'transition', [{ file_id: id!, act_id: act_id!, status: status!, reason: reason! }]);
}

export async function addFile(transaction: Transaction, entry: FileEntry): Promise<void> {
  const row = rowOf(entry);
  await insertRows(transaction, 'content', [{ hash: entry.content, size: entry.size }], 'on conflict do nothing');
  await insertRows(transaction, 'file', [{ ...row, direction: 'inbound' }]);
  await addToHistory(transaction, row);
}

/** Changes an entry that the ledger has. */
export async function saveFile(transaction: Transaction, entry: FileEntry): Promise<void> {
  const { id, ...row } = rowOf(entry);
  const changes = Object.keys(row).map((column, at) => `"${column}" = $${at + 2}`);
  await transaction.run(`update waybill.file set ${changes.join(', ')} where id = $1`, [id!, ...Object.values(row)]);
  await addToHistory(transaction, { ...row, id: id! });
}

type StoredFile = Omit<FileEntry, 'tally' | 'totals'> & { tally: string; totals: string };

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
       f.tally, f.totals, f.act_id
     from waybill.file f join waybill.content c on c.hash = f.content where ${condition} ${tail}`,
    parameters,
  );
  return rows.map((row) => ({ ...row, tally: JSON.parse(row.tally), totals: JSON.parse(row.totals) }));
}

export async function findFile(transaction: Transaction, id: number): Promise<FileEntry | undefined> {
  return (await selectFiles(transaction, 'f.id = $1', [id]))[0];
}

/** Only these use up a name: a rejected, held or backed-out file leaves it free. */
const TAKEN = `f.status in ('accepted', 'partial', 'superseded')`;

export async function fileWithIdentity(
  transaction: Transaction,
  interfaceName: string,
  identity: string,
  except: number,
): Promise<FileEntry | undefined> {
  const condition = `f.interface = $1 and f.identity = $2 and f.id <> $3 and ${TAKEN}`;
  return (await selectFiles(transaction, condition, [interfaceName, identity, except]))[0];
}

export async function sameContentUnderOtherName(
  transaction: Transaction,
  interfaceName: string,
  hash: string,
  name: string,
): Promise<FileEntry | undefined> {
  const condition = `f.interface = $1 and f.content = $2 and f.name <> $3 and ${TAKEN}`;
  return (await selectFiles(transaction, condition, [interfaceName, hash, name], 'order by f.id limit 1'))[0];
}

/** The loaded file of this kind that is furthest on by business date, then by sequence, then by arrival. */
export async function lastFile(
  transaction: Transaction,
  interfaceName: string,
  kind: string,
  except: number,
): Promise<FileEntry | undefined> {
  const order = 'order by f.business_date desc nulls last, f.sequence desc nulls last, f.id desc limit 1';
  const condition = `f.interface = $1 and f.kind = $2 and f.id <> $3 and ${TAKEN}`;
  return (await selectFiles(transaction, condition, [interfaceName, kind, except], order))[0];
}

/** A file with the parts that were judged with it. */
export const groupOf = (transaction: Transaction, { group_id }: FileEntry): Promise<FileEntry[]> =>
  selectFiles(transaction, 'f.group_id = $1', [group_id], 'order by f.part, f.id');
