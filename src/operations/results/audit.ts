import * as z from 'zod';

export const auditResult = z.object({
  entries: z.array(
    z.object({
      id: z.int(),
      at: z.string().describe('the real time, in UTC'),
      actor: z.string(),
      action: z.string(),
      subject: z.string().describe('such as `file 12`'),
      reason: z.string().nullable(),
      result: z.string(),
    }),
  ),
  next: z.int().nullable().describe('give this as `before` for the older entries'),
});

export type AuditTrail = z.output<typeof auditResult>;
