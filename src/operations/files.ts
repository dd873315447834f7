import * as z from 'zod';
import { parseValue, typeOf } from '../expression/value.ts';
import { fileStatuses, selectFiles } from '../store/ledger/files.ts';
import { ledgerFiles } from './ledger-result.ts';
import { operation } from './operation.ts';
import { openLedger } from './store.ts';

const isDate = (text: string): boolean => parseValue(text, typeOf('date')) !== undefined;

export const files = operation({
  summary: "List the ledger's files, oldest first.",
  role: 'viewer',
  input: z.strictObject({
    interface: z.string().optional().describe("only this interface's files"),
    status: z.enum(fileStatuses).optional().describe('only files with this status'),
    date: z
      .string()
      .refine(isDate, 'expected a real date, such as 2027-03-01')
      .optional()
      .describe('only files for this business date'),
    name: z.string().optional().describe('only files whose names hold this text').meta({ placeholder: 'text' }),
    last: z.int().min(1).optional().describe('only the newest so many').meta({ placeholder: 'count' }),
  }),

  async run({ last, ...filters }, context) {
    const store = await openLedger(context);
    const tests = {
      interface: 'f.interface = ?',
      status: 'f.status = ?',
      date: 'f.business_date = cast(? as date)',
      name: 'strpos(lower(f.name), lower(?)) > 0',
    };
    const given = (Object.keys(tests) as (keyof typeof tests)[]).filter((key) => filters[key] !== undefined);
    const condition = given.map((key, at) => tests[key].replace('?', () => `$${at + 1}`)).join(' and ') || 'true';
    return store.transaction(
      async (transaction) => {
        const tail = `order by f.id desc ${last ? `limit ${last}` : ''}`;
        const entries = await selectFiles(
          transaction,
          condition,
          given.map((key) => filters[key]!),
          tail,
        );
        return { files: await ledgerFiles(transaction, entries.reverse()) };
      },
      { mode: 'read-only' },
    );
  },
});
