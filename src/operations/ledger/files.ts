import * as z from 'zod';
import { isoDate } from '../../contract/calendar.ts';
import { fileStatuses, selectFiles } from '../../store/ledger/files.ts';
import { withShownSums } from '../access/sums.ts';
import { operation } from '../operation.ts';
import { readLedger } from '../premises/store.ts';
import { ledgerFiles } from '../results/ledger.ts';
import { conditionOf, newestFirst, pageOf, paging } from './paging.ts';

const tests = {
  interface: 'f.interface = ?',
  status: 'f.status = ?',
  direction: 'f.direction = ?',
  date: 'f.business_date = cast(? as date)',
  name: 'strpos(lower(f.name), lower(?)) > 0',
  before: 'f.id < ?',
};

export const files = operation({
  summary: "List the ledger's files, oldest first.",
  role: 'viewer',
  input: z.strictObject({
    interface: z.string().optional().describe("only this interface's files"),
    status: z.enum(fileStatuses).optional().describe('only files with this status'),
    direction: z.enum(['inbound', 'outbound']).optional().describe('only files that came, or that went'),
    date: isoDate.optional().describe('only files for this business date'),
    name: z.string().optional().describe('only files whose names hold this text').meta({ placeholder: 'text' }),
    ...paging,
  }),

  run: ({ last, ...filters }, context) =>
    readLedger(context, async (transaction) => {
      const [condition, parameters] = conditionOf(tests, filters);
      // The ids come first, so that only the page's rows are joined and read whole.
      const query = `select f.id from waybill.file f where ${condition} ${newestFirst('f.id', last)}`;
      const [page, next] = pageOf(await transaction.query<{ id: number }>(query, parameters), last);
      const between = `${condition} and f.id between ${page[0]?.id ?? 0} and ${page.at(-1)?.id ?? 0}`;
      const entries = withShownSums(context, await selectFiles(transaction, between, parameters));
      return { files: await ledgerFiles(transaction, entries), next };
    }),
});
