import * as z from 'zod';
import { requireFile } from '../../engine/repair/repair.ts';
import { NotFound } from '../../finding/failure.ts';
import type { Finding } from '../../finding/finding.ts';
import { findingsOf } from '../../store/ledger/findings.ts';
import { fileId } from '../arguments.ts';
import { operation } from '../operation.ts';
import { readLedger } from '../premises/store.ts';
import type { Causes } from '../results/finding.ts';

const EXAMPLES = 10;

/** Errors first, and then in the order of their first lines. Each cause has all its findings. */
function causesOf(findings: readonly Finding[]): Causes['causes'] {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    const key = JSON.stringify([finding.severity, finding.code, finding.record, finding.field]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push(finding);
  }
  const sorted = [...groups.values()].sort(([a], [b]) => a!.severity.localeCompare(b!.severity));
  return sorted.map((group, at) => {
    const { severity, code, record, field, line } = group[0]!;
    return {
      cause: at + 1,
      severity,
      code,
      record,
      field,
      count: group.reduce((sum, { count }) => sum + count, 0),
      listed: group.length,
      first_line: line,
      last_line: group.reduce((last, one) => Math.max(last, one.lastLine ?? one.line ?? 0), 0) || null,
      findings: group,
    };
  });
}

export const findings = operation({
  summary: "List a file's findings, grouped by cause.",
  role: 'viewer',
  input: z.strictObject({
    id: fileId,
    cause: z.int().min(1).optional().describe("page through this cause's findings").meta({ placeholder: 'number' }),
    after: z.int().min(0).default(0).describe('pass over so many').meta({ placeholder: 'count' }),
    limit: z.int().min(1).max(1000).default(50).describe('the most to list').meta({ placeholder: 'count' }),
  }),

  run: ({ id, cause, after, limit }, context) =>
    readLedger(context, async (transaction): Promise<Causes> => {
      await requireFile(transaction, id);
      const all = causesOf((await findingsOf(transaction, [id])).get(id) ?? []);
      const end = after + limit;
      if (cause === undefined) {
        const causes = all.slice(after, end).map((one) => ({ ...one, findings: one.findings.slice(0, EXAMPLES) }));
        return { id, causes, next: end < all.length ? end : null };
      }
      const one = all[cause - 1];
      if (!one) throw new NotFound(`file ${id} has no cause ${cause}`);
      return {
        id,
        causes: [{ ...one, findings: one.findings.slice(after, end) }],
        next: end < one.listed ? end : null,
      };
    }),
});
