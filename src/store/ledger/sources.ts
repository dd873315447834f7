// What was last seen under each name of the folders that interfaces collect from.
import type { Transaction } from '../store.ts';
import type { FileStatus, Judged } from './files.ts';
import type { LedgerPart } from './part.ts';
import { appendRecords, tableOf } from './rows.ts';

export const sourceTables: LedgerPart = {
  tables: `
create table waybill.source (
  interface text not null,
  endpoint text not null,
  name text not null,
  version bigint not null,
  state text not null,
  size bigint not null,
  modified text,
  companions text not null,
  seen_at timestamp not null,
  confirmed_at timestamp,
  former_name text,
  content text,
  stamp text,
  file_id bigint,
  member text,
  members integer
);`,
  indexes: `
create index on waybill.source (endpoint, name);
create index on waybill.source (endpoint, interface) where state <> 'gone';
create index on waybill.source (version);`,
};

/** One interface's view of one endpoint. */
export interface Folder {
  readonly interface: string;
  readonly endpoint: string;
}

/** A source has one row for each file that it gave, which is more than one only for a zip. */
export interface SourceRow {
  readonly name: string;
  /** New for each sighting that is recorded, so that a process with a stale view can change nothing. */
  readonly version: number;
  /** One that is `seen` was passed over at cut-over. One that is `unmarked` or `cut-short` is not yet whole. */
  readonly state: 'taken' | 'seen' | 'unmarked' | 'cut-short' | 'gone';
  readonly size: number;
  readonly modified: string | null;
  /** The sizes and times of the marker and the sidecars that were used up. */
  readonly companions: string;
  readonly seen_at: string;
  /** When it was hashed for the last time, where its time is not precise. */
  readonly confirmed_at?: string | null;
  /** The name that it came with, once Waybill has renamed it. */
  readonly former_name?: string | null;
  readonly content?: string | null;
  /** For a file on this machine, what `stampOf` gave while it had that content. */
  readonly stamp?: string | null;
  readonly file_id?: number | null;
  readonly member?: string | null;
  readonly members?: number | null;
}

export interface KnownSource extends SourceRow {
  /** Those of its files that the ledger has. */
  readonly files: { readonly member: string; readonly status: FileStatus }[];
}

/** What a source's row says of an entry that it gave. */
export function takenAs({ id, content, wrapping }: Judged) {
  return {
    state: 'taken',
    content,
    file_id: id,
    member: wrapping?.member ?? '',
    members: wrapping?.members ?? 1,
  } as const;
}

const HERE = 's.interface = $1 and s.endpoint = $2';

/** A condition on `s.name`, for any number of names but none. */
export async function namedAmong(transaction: Transaction, names: readonly string[]): Promise<string> {
  const rows = names.map((name) => ({ name }));
  return `in (select name from ${await tableOf(transaction, rows)})`;
}

/** By name. Without `names`, those that are thought to be there; with them, those that have gone too. */
export async function sourcesIn(
  transaction: Transaction,
  folder: Folder,
  names?: readonly string[],
): Promise<Map<string, KnownSource>> {
  const sources = new Map<string, KnownSource>();
  if (names?.length === 0) return sources;
  // An idle pass reads one row for each file in the folder, and one column of JSON is quicker to fetch than fifteen.
  const rows = await transaction.query<{ json: string }>(
    `select cast(to_json(t) as text) as json from (select s.name, s.version, s.state, s.size, s.modified, s.companions, s.seen_at, s.confirmed_at, s.former_name,
       s.content, s.stamp, s.file_id, s.member, s.members, f.status
     from waybill.source s left join waybill.file f on f.id = s.file_id
     where ${HERE} and ${names ? `s.name ${await namedAmong(transaction, names)}` : `s.state <> 'gone'`}) t`,
    [folder.interface, folder.endpoint],
  );
  for (const { json } of rows) {
    const row: SourceRow & { status: FileStatus | null } = JSON.parse(json);
    if (!sources.has(row.name)) sources.set(row.name, Object.assign(row, { files: [] }));
    if (row.status) sources.get(row.name)!.files.push({ member: row.member!, status: row.status });
  }
  return sources;
}

/** What any interface has taken from the endpoint under these names, and is thought to be there still. */
export async function takenFrom(transaction: Transaction, endpoint: string, names: readonly string[]) {
  if (names.length === 0) return [];
  return transaction.query<SourceRow & Pick<Folder, 'interface'>>(
    `select s.* from waybill.source s where s.endpoint = $1 and s.state = 'taken' and s.name ${await namedAmong(transaction, names)}`,
    [endpoint],
  );
}

export async function versionOf(transaction: Transaction, folder: Folder, name: string): Promise<number | null> {
  const [row] = await transaction.query<{ version: number }>(
    `select s.version from waybill.source s where ${HERE} and s.name = $3 limit 1`,
    [folder.interface, folder.endpoint, name],
  );
  return row?.version ?? null;
}

/** Takes the place of any other version under its name. */
export async function saveSource(transaction: Transaction, folder: Folder, row: SourceRow): Promise<void> {
  await dropOthers(transaction, folder, row.name, row.version);
  await addSources(transaction, folder, [row]);
}

export const addSources = (transaction: Transaction, folder: Folder, rows: readonly SourceRow[]): Promise<void> =>
  appendRecords(
    transaction,
    'source',
    rows.map((row) => ({ ...folder, ...row })),
  );

function dropOthers(transaction: Transaction, folder: Folder, name: string, version: number): Promise<number> {
  return transaction.run(`delete from waybill.source s where ${HERE} and s.name = $3 and s.version <> $4`, [
    folder.interface,
    folder.endpoint,
    name,
    version,
  ]);
}

const versionsOf = (rows: readonly SourceRow[]): string => `version in (${rows.map((row) => row.version).join(', ')})`;

export async function dropSources(transaction: Transaction, rows: readonly SourceRow[]): Promise<void> {
  if (rows.length > 0) await transaction.run(`delete from waybill.source where ${versionsOf(rows)}`);
}

/** Whatever next has one of their names is a new delivery. */
export async function markGone(transaction: Transaction, rows: readonly SourceRow[]): Promise<void> {
  if (rows.length > 0) await transaction.run(`update waybill.source set state = 'gone' where ${versionsOf(rows)}`);
}

export async function markConfirmed(transaction: Transaction, rows: readonly SourceRow[], at: string): Promise<void> {
  if (rows.length > 0)
    await transaction.run(`update waybill.source set confirmed_at = $1 where ${versionsOf(rows)}`, [at]);
}

export interface Renaming {
  readonly source: KnownSource;
  readonly name: string;
  readonly stamp: string | null;
}

export async function markRenamed(transaction: Transaction, folder: Folder, renaming: Renaming): Promise<void> {
  const { source, name, stamp } = renaming;
  const renamed = await transaction.run(
    'update waybill.source set name = $1, former_name = $2, stamp = $3, modified = $6 where version = $4 and name = $5',
    [name, source.former_name ?? source.name, stamp, source.version, source.name, source.modified],
  );
  if (renamed > 0) await dropOthers(transaction, folder, name, source.version);
}
