import * as z from 'zod';
import type { Finding } from '../../finding/finding.ts';

/** Loose, since a finding may say more than this. */
export const findingResult = z
  .looseObject({
    severity: z.enum(['error', 'warning']),
    code: z.string(),
    line: z.int().nullable().describe("from 1; null where the fault is the whole file's"),
    column: z.int().nullable(),
    record: z.string().nullable(),
    field: z.string().nullable(),
    message: z.string(),
    expected: z.string().optional(),
    found: z.string().optional(),
    cause: z.string().optional(),
    count: z.int().describe('how many faults it stands for'),
  })
  .meta({ id: 'Finding' }) as unknown as z.ZodType<Finding>;

export const causesResult = z.object({
  id: z.int(),
  causes: z.array(
    z.object({
      cause: z.int().describe('its number, by which its findings are asked for'),
      severity: z.enum(['error', 'warning']),
      code: z.string(),
      record: z.string().nullable(),
      field: z.string().nullable(),
      count: z.int().describe('faults, folded ones included'),
      listed: z.int().describe('how many findings the ledger keeps for it'),
      first_line: z.int().nullable(),
      last_line: z.int().nullable(),
      findings: z.array(findingResult).describe('the first few, or a page where one cause was asked for'),
    }),
  ),
  next: z.int().nullable().describe('give this as `after` for the next page'),
});

export type Causes = z.output<typeof causesResult>;
