import * as z from 'zod';
import { Failure } from '../finding/failure.ts';
import { notAQuery } from '../store/failures.ts';
import { audit } from '../store/ledger/acts.ts';
import type { Page, Store, Transaction } from '../store/store.ts';
import { operation } from './operation.ts';
import { openReadyStore } from './store.ts';

export type { Page, Plain } from '../store/store.ts';

/** Comments, quoted text and names, and function bodies: the places where a word is not a keyword. */
const notCode = /--.*|\/\*[\s\S]*?\*\/|'[^']*'|"[^"]*"|(\$\w*\$)[\s\S]*?\1/g;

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
  const code = query.replace(notCode, ' ');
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

export const sql = operation({
  summary: 'Query the store. It changes nothing without --write.',
  role: 'admin',
  input: z.strictObject({
    query: z.string().trim().min(1, 'it is empty').describe("one query, in the store's own SQL"),
    write: z.boolean().default(false).describe('allow changes; several statements then run as one transaction'),
    reason: z.string().optional().describe('why it writes, for the audit trail').meta({ placeholder: 'text' }),
  }),

  async run({ query, reason = null, ...input }, context): Promise<AsyncIterable<Page> | Iterable<Page>> {
    const store = await openReadyStore(context);
    if (!input.write) return read(query, store);
    return store.transaction(async (transaction) => {
      const [page, summary] = await write(query, transaction);
      await audit(transaction, { kind: 'sql', actor: context.caller.actor, reason }, query, summary);
      return [page];
    });
  },
});
