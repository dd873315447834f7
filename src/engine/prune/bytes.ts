// Removes archived bytes that every file which shares them is done with.
import type { Interface } from '../../contract/interface/model.ts';
import { contentsOfFiles } from '../../store/ledger/contents.ts';
import { storedTime, tableOf } from '../../store/ledger/rows.ts';
import type { Transaction } from '../../store/store.ts';
import { severalAtOnce } from '../../transport/several.ts';
import type { Engine } from '../engine.ts';
import { extractLock } from '../send/snapshot.ts';
import { dueFiles } from './due.ts';

/** So that no load waits long. */
const AT_ONCE = 5000;
const UNREMOVED = 'pruned_at is not null and removed is null';

/** Any interface may be entering the same bytes. Each does so under one of these locks, and then calls `reclaim`. */
async function lockOutEntries(transaction: Transaction, engine: Engine): Promise<void> {
  const names = engine
    .interfaces()
    .map(({ name }) => name)
    .sort();
  // These come first, since an extract that holds one may yet wait for `counter`.
  for (const name of engine.dryRun ? [] : names) await transaction.lock(extractLock(name));
  for (const name of names) await transaction.lock(`interface ${name}`);
  await transaction.lock('counter');
}

function expiredContents(engine: Engine, contract: Interface): string {
  const held = (condition: string): string => `select hash from (${contentsOfFiles(condition)}) h`;
  const isKept = 'not exists (select 1 from due where due.id = f.id)';
  return `with due as materialized (${dueFiles(engine, engine.interfaces(), 'bytes')})
    ${held(`f.id in (${dueFiles(engine, [contract], 'bytes')})`)}
    except select hash from waybill.content where pruned_at is not null
    except ${held(isKept)}
    except select content from waybill.delivery where purpose = 'answer'
    except select content from waybill.verdict`;
}

/** Gives how many contents it marked, and their size. */
async function condemn(transaction: Transaction, engine: Engine, contract: Interface): Promise<[number, number]> {
  await lockOutEntries(transaction, engine);
  const { name } = await transaction.temporary('expired', { as: expiredContents(engine, contract) });
  const these = `in (select hash from "${name}")`;
  await transaction.run(
    `insert into waybill.content (hash, size)
     select plain, max(cast((cast(wrapping as json) -> 'plain' ->> 'size') as bigint)) from waybill.file
     where plain ${these} group by plain on conflict do nothing`,
  );
  await transaction.run(`update waybill.content set pruned_at = $1 where hash ${these}`, [storedTime(engine.now())]);
  const [marked] = await transaction.query<{ total: number; size: number }>(
    `select count(*) as total, coalesce(sum(size), 0) as size from waybill.content where hash ${these}`,
  );
  return [marked!.total, marked!.size];
}

const listOf = (transaction: Transaction, hashes: readonly string[]): Promise<string> =>
  tableOf(
    transaction,
    hashes.map((hash) => ({ hash })),
  );

async function areAllPruned(transaction: Transaction, hashes: readonly string[]): Promise<boolean> {
  const kept = await transaction.query(
    `select 1 from ${await listOf(transaction, hashes)} m left join waybill.content c on c.hash = m.hash
     where c.pruned_at is null limit 1`,
  );
  return kept.length === 0;
}

/** Says whether there may be more. */
async function removeSome(transaction: Transaction, engine: Engine): Promise<boolean> {
  await lockOutEntries(transaction, engine);
  const rows = await transaction.query<{ hash: string }>(
    `select hash from waybill.content where ${UNREMOVED} limit ${AT_ONCE + 1}`,
  );
  const hashes = rows.slice(0, AT_ONCE).map(({ hash }) => hash);
  if (hashes.length === 0) return false;
  await severalAtOnce(hashes, (hash) => engine.archive.remove(hash));
  if (rows.length <= AT_ONCE) await engine.archive.removeBundles((members) => areAllPruned(transaction, members));
  const these = await listOf(transaction, hashes);
  await transaction.run(`update waybill.content set removed = true where hash in (select hash from ${these})`);
  return rows.length > AT_ONCE;
}

export async function pruneBytes(engine: Engine, contract: Interface): Promise<{ contents: number; bytes: number }> {
  const hasRows = async (query: string): Promise<boolean> =>
    (await engine.transact((transaction) => transaction.query(`select 1 from (${query}) q limit 1`))).length > 0;
  const [contents, bytes] = (await hasRows(expiredContents(engine, contract)))
    ? await engine.transact((transaction) => condemn(transaction, engine, contract))
    : [0, 0];
  let more = !engine.dryRun && (await hasRows(`select 1 from waybill.content where ${UNREMOVED}`));
  while (more && !engine.signal.aborted) more = await engine.transact((transaction) => removeSome(transaction, engine));
  return { contents, bytes };
}
