import * as z from 'zod';

const entry = z.object({
  kind: z.enum(['total', 'difference']).describe('a total, less the differences under it, gives the next total'),
  name: z
    .string()
    .describe('a total is `source`, `file`, `loaded` or `target`; a difference is such as `withheld` or `rejected`'),
  label: z.string().describe('the same, for a person'),
  count: z.int(),
  sums: z.array(z.string().nullable()).describe('one for each measure; null where it is not known'),
  files: z.array(z.int()).describe('the first few files that it comes from'),
});

const account = z.object({
  interface: z.string(),
  direction: z.enum(['inbound', 'outbound']),
  record: z.string().describe('the record type that is counted'),
  table: z.string().nullable().describe('where its rows come from or go'),
  measures: z.array(z.string()).describe('the fields that are summed'),
  entries: z.array(entry),
  balanced: z.boolean().describe('false if rows were changed outside Waybill, or a difference is unexplained'),
});

export const reconciliationResult = z.object({ date: z.string(), balanced: z.boolean(), accounts: z.array(account) });

export type Reconciliation = z.output<typeof reconciliationResult>;
export type Account = z.output<typeof account>;
export type AccountEntry = z.output<typeof entry>;
