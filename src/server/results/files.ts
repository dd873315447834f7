// The results that concern files, as the OpenAPI document gives them. A test holds real responses to them.
import * as z from 'zod';
import { findingResult } from '../../operations/results/finding.ts';
import { plainResult, tracedRow } from '../../operations/results/search.ts';

export const text = z.string().nullable();
export const count = z.int();
export const problem = z.object({
  file: z.string(),
  line: count,
  column: count,
  message: z.string(),
  source: z.string(),
});

export const errorResult = z.object({
  error: z
    .object({
      kind: z.enum(['usage', 'refused', 'outside']),
      message: z.string(),
      problems: z.array(problem).optional(),
    })
    .meta({ id: 'Error' }),
});

const fileResult = z.object({
  interface: text,
  name: z.string(),
  status: z.string(),
  records: z.record(z.string(), count).describe('by type'),
  findings: z.array(findingResult),
});
const totals = z.array(z.object({ record: text, field: text, declared: text, computed: text }));
export const changes = z.array(z.object({ table: z.string(), added: count, updated: count, removed: count }));

const judgedFile = fileResult.extend({
  direction: z.enum(['inbound', 'outbound']),
  reason: text,
  kind: text,
  business_date: text,
  sequence: count.nullable(),
  superseded_by: count.nullable(),
  received_at: z.string(),
  size: count,
  sha256: z.string(),
  wrapped_as: z.string().nullable(),
  read: count,
  loaded: count,
  rejected: count,
  ignored: count,
  changes,
});
const withId = judgedFile.extend({ id: count, batch: count });
export const ledgerFiles = z.array(withId.meta({ id: 'File' }));

export const filesResult = z.object({
  files: ledgerFiles,
  next: count.nullable().describe('give this as `before` for the older files'),
});

export const showResult = withId.extend({
  tally: z.array(z.object({ record: z.string(), outcome: z.string(), reason: z.string().optional(), count })),
  totals,
  history: z.array(z.object({ at: z.string(), act: z.string(), actor: z.string(), reason: text, status: z.string() })),
  pruned: z.array(z.object({ what: z.enum(['bytes', 'undo', 'rows', 'findings']), at: z.string() })),
  outcomes: z.array(
    z.object({ record: z.string(), number: count, line: count, status: z.string(), reason: z.string() }),
  ),
});

export const checkedResult = z.object({
  files: z.array(fileResult.extend({ layout: text, errors: count, warnings: count, totals })),
});
export const triedResult = z.object({ files: z.array(judgedFile) });
export const actedResult = z.object({ dry_run: z.boolean(), files: ledgerFiles, affected: ledgerFiles });
export const repairedResult = actedResult.extend({ acted: z.boolean().describe('false if there was nothing to do') });
export const backedOutResult = repairedResult.extend({ undone: changes });

export const importedResult = z.object({
  dry_run: z.boolean(),
  table: z.string(),
  added: count,
  updated: count,
  removed: count,
  files: z.array(fileResult),
});

export const traceResult = z.object({ table: z.string(), rows: z.array(tracedRow) });
export const rowsResult = z.array(z.record(z.string(), plainResult));
