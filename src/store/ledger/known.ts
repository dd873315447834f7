// Finds the loaded files that a new one is judged against.
import type { Transaction } from '../store.ts';
import { type FileEntry, findFile, selectFiles } from './files.ts';

/** Only these use up a name: a rejected, held or backed-out file leaves it free. */
const TAKEN = `f.status in ('accepted', 'partial', 'superseded')`;

export async function fileWithIdentity(
  transaction: Transaction,
  interfaceName: string,
  identity: string,
  except: number,
): Promise<FileEntry | undefined> {
  // Nearly every file is new, and asking for a whole entry took a tenth of a small load on DuckDB.
  const [twin] = await transaction.query<{ id: number | null }>(
    `select min(f.id) as id from waybill.file f where f.interface = $1 and f.identity = $2 and f.id <> $3 and ${TAKEN}`,
    [interfaceName, identity, except],
  );
  return twin!.id === null ? undefined : findFile(transaction, twin!.id);
}

export async function sameContentUnderOtherName(
  transaction: Transaction,
  interfaceName: string,
  hash: string,
  name: string,
): Promise<FileEntry | undefined> {
  const condition = `f.interface = $1 and (f.content = $2 or f.plain = $2) and f.name <> $3 and ${TAKEN}`;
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
