import * as z from 'zod';

/** A viewer changes nothing. */
export const writingRole = z.enum(['operator', 'admin']).default('operator');

const columns = z.array(z.string().min(1));

const editable = z.strictObject({
  title: z.string().optional().describe('Its name in the console.'),
  description: z.string().optional().describe('Shown above it.'),
  key: columns
    .min(1)
    .optional()
    .describe(
      'The columns that find one row, which are never edited. By default, the primary key or else a unique one.',
    ),
  columns: columns
    .optional()
    .describe('Those that may be changed. By default, all but the key. A new row takes these and the key.'),
  add: z.boolean().default(false).describe('Whether rows may be added.'),
  remove: z.boolean().default(false).describe('Whether rows may be removed.'),
  role: writingRole.describe('The least role that may change it. Viewers can read it.'),
  sensitive: columns
    .default([])
    .describe('Columns to mask for viewers and in the audit trail, beside those that sensitive fields fill.'),
});

export const editableTables = z
  .record(z.string(), editable)
  .default({})
  .describe('The reference tables that `waybill table` and the console may edit, by name.');

export type Editable = z.output<typeof editable>;
