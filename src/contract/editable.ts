import * as z from 'zod';

/** A viewer changes nothing. */
export const writingRole = z.enum(['operator', 'admin']).default('operator');

const columns = z.array(z.string().min(1));

const editable = z.strictObject({
  title: z.string().optional(),
  description: z.string().optional(),
  key: columns.min(1).optional().describe("The columns that find one row. By default, the table's own key."),
  columns: columns.optional().describe('Those that may be changed. By default, all but the key.'),
  add: z.boolean().default(false).describe('Whether rows may be added.'),
  remove: z.boolean().default(false).describe('Whether rows may be removed.'),
  role: writingRole.describe('The least role that may change it.'),
  sensitive: columns.default([]).describe('Columns to mask for viewers, beside those that sensitive fields fill.'),
});

export const editableTables = z
  .record(z.string(), editable)
  .default({})
  .describe('The reference tables that `waybill table` and the console may edit, by name.');

export type Editable = z.output<typeof editable>;
