import * as z from 'zod';
import { NOT_CODE } from '../../contract/bound-sql.ts';
import { Failure } from '../../finding/failure.ts';
import { notAQuery } from '../../store/failures.ts';
import { audit } from '../../store/ledger/acts.ts';
import { confinedRead, confinedWrite, needsConfining } from '../../store/postgres/confine.ts';
import type { Page, Plain, Store, Transaction } from '../../store/store.ts';
import { reason } from '../arguments.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { openReadyStore } from '../premises/store.ts';

export type { Page, Plain } from '../../store/store.ts';

async function* read(query: string, store: Store): AsyncIterable<Page> {
  try {
    yield* store.inspect(query);
  } catch (error) {
    if (!(error instanceof Failure) || error.message !== notAQuery().message) throw error;
    throw new Failure('usage', `${error.message}\nTo change the store, add --write`);
  }
}

/** Gives the result, and its summary for the audit trail. */
async function write(query: string, transaction: Transaction): Promise<[Page, string]> {
  const code = query.replace(NOT_CODE, ' ');
  const statements = code.split(';').filter((statement) => statement.trim() !== '').length;
  if (statements !== 1) {
    await transaction.script(query);
    return [{ columns: ['statements'], rows: [[statements]] }, `${statements} statements`];
  }
  if (/^[\s(]*(select|values)\b|\breturning\b/i.test(code)) {
    const rows = await transaction.query(query);
    return [{ columns: Object.keys(rows[0] ?? {}), rows: rows.map(Object.values) }, `${rows.length} rows returned`];
  }
  const changed = await transaction.run(query);
  return [{ columns: ['changed'], rows: [[changed]] }, `${changed} rows changed`];
}

/** The statements that only change tables. The others open files or change the store's settings. */
const onlyTables = /^[\s(]*(select|values|with|insert|update|delete|merge|truncate|comment|create|alter|drop|$)/i;

function refuseOutreach(query: string): void {
  const code = query.replace(NOT_CODE, ' ');
  if (code.split(';').every((statement) => onlyTables.test(statement)) && !/\b(copy|secret)\b/i.test(code)) return;
  throw new Failure('refused', 'over HTTP, SQL may only read and change tables; run this with `waybill sql`');
}

const input = z.strictObject({
  query: z.string().trim().min(1, 'it is empty').describe("one query, in the store's own SQL"),
  write: z.boolean().default(false).describe('allow changes; several statements then run as one transaction'),
  reason,
});

type Pages = AsyncIterable<Page> | Iterable<Page>;

function writeAudited(context: Context, store: Store, asked: z.output<typeof input>, how = write): Promise<Page[]> {
  const work = async (transaction: Transaction): Promise<Page[]> => {
    const [page, summary] = await how(asked.query, transaction);
    const intent = context.intent('sql', asked.reason);
    await audit(transaction, intent, asked.query, summary);
    return [page];
  };
  // A pass may be marking the same rows, and DuckDB does not wait for it.
  return store.transaction(work, { retries: 10 });
}

export const sql = operation({
  summary: 'Query the store. It changes nothing without --write.',
  role: 'admin',
  input,

  async run(asked, context): Promise<Pages> {
    const store = await openReadyStore(context);
    return asked.write ? writeAudited(context, store, asked) : read(asked.query, store);
  },
});

/** For a caller who does not own the machine. DuckDB has no access to files in any case; PostgreSQL's role may. */
export const confinedSql = operation({
  summary: 'Query the store, with no way to reach files. It changes nothing without `write`.',
  role: 'admin',
  input,

  async run(asked, context): Promise<Pages> {
    const store = await openReadyStore(context);
    if (asked.write) refuseOutreach(asked.query);
    const mighty = await store.transaction((transaction) => needsConfining(transaction, asked.write));
    if (!mighty) return asked.write ? writeAudited(context, store, asked) : read(asked.query, store);
    if (!asked.write)
      return store.transaction((transaction) => confinedRead(transaction, asked.query), { mode: 'roll-back' });
    return writeAudited(context, store, asked, async (query, transaction) => {
      const changed = await confinedWrite(transaction, query);
      return [{ columns: ['changed'], rows: [[changed]] }, `${changed} rows changed`];
    });
  },
});

/** PostgreSQL names both columns of `select sum(a), sum(b)` `sum`, and an object would keep only one. */
function distinctKeys(columns: readonly string[]): string[] {
  const keys: string[] = [];
  for (const name of columns) {
    let key = name;
    for (let n = 2; keys.includes(key) || (key !== name && columns.includes(key)); n++) key = `${name}_${n}`;
    keys.push(key);
  }
  return keys;
}

export function objectsOf({ columns, rows }: Page): Record<string, Plain>[] {
  const keys = distinctKeys(columns);
  return rows.map((row) => Object.fromEntries(keys.map((key, at) => [key, row[at]!])));
}
