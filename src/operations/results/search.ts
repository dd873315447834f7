import * as z from 'zod';

export const plainResult = z.union([z.string(), z.number(), z.boolean(), z.null()]);

export const tracedRow = z.object({
  file: z.int().nullable().describe('null for a row that no file wrote'),
  name: z.string().nullable(),
  line: z.int().nullable(),
  row: z.record(z.string(), plainResult),
});

export const searchResult = z.object({
  text: z.string(),
  files: z.array(
    z.object({
      id: z.int(),
      interface: z.string(),
      direction: z.string(),
      name: z.string(),
      status: z.string(),
      business_date: z.string().nullable(),
      received_at: z.string(),
    }),
  ),
  more_files: z.boolean(),
  tables: z.array(
    z.object({
      table: z.string(),
      columns: z.array(z.string()).describe('those that were searched'),
      rows: z.array(tracedRow),
      more: z.boolean(),
    }),
  ),
});

export type Found = z.output<typeof searchResult>;
export type TracedRow = z.output<typeof tracedRow>;
