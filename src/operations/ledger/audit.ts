import * as z from 'zod';
import { isoDate } from '../../contract/calendar.ts';
import { csvLines } from '../../convert/text/csv.ts';
import { mayHoldSecrets } from '../../engine/inspect/subject.ts';
import { Failure } from '../../finding/failure.ts';
import { audit as note } from '../../store/ledger/acts.ts';
import { zonedTime } from '../../store/ledger/rows.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { sensitiveIn } from '../access/masking.ts';
import { outFile } from '../arguments.ts';
import type { Context } from '../context.ts';
import { openOutput } from '../files/output-file.ts';
import { operation } from '../operation.ts';
import { readLedger, writeLedger } from '../premises/store.ts';
import type { AuditTrail } from '../results/audit.ts';
import { conditionOf, newestFirst, pageOf, paging } from './paging.ts';

const filters = z.strictObject({
  actor: z.string().optional().describe('only what this user or token did').meta({ placeholder: 'name' }),
  action: z.string().optional().describe('only this action, such as backout or download').meta({ placeholder: 'name' }),
  subject: z
    .string()
    .optional()
    .describe('only what was done to this, such as "file 12"')
    .meta({ placeholder: 'text' }),
  from: isoDate.optional().describe('from this day on, in UTC').meta({ placeholder: 'date' }),
  to: isoDate.optional().describe('up to and including this day').meta({ placeholder: 'date' }),
});

const tests = {
  actor: 'actor = ?',
  action: 'action = ?',
  subject: 'subject = ?',
  from: 'made_at >= cast(? as date)',
  to: 'made_at < cast(? as date) + 1',
  before: 'id < ?',
};

/** While a contract is broken, nothing can be ruled out. */
function hasSecrets(workspace: Workspace): boolean {
  try {
    const inFiles = workspace.contracts.interfaces().some((contract) => mayHoldSecrets(contract, undefined));
    return inFiles || sensitiveIn(workspace).size > 0;
  } catch (error) {
    if (error instanceof Failure && error.kind === 'usage') return true;
    throw error;
  }
}

/** A statement, an action's values or an edited row may hold sensitive values, and so may the words of a refusal. */
function trailFor({ caller, workspace }: Context): string {
  if (caller.role !== 'viewer') return 'waybill.audit';
  const named = hasSecrets(workspace)
    ? `action not in ('sql', 'do', 'edit', 'import') and subject not like 'report %'`
    : `action <> 'sql'`;
  return `(select id, made_at, actor, action, reason,
      case when ${named} then subject when action = 'sql' then '***' else split_part(subject, ' ', 1) end as subject,
      case when ${named} then result else '***' end as result
    from waybill.audit) shown`;
}

export const audit = operation({
  summary: 'List who did what, when and why, oldest first.',
  role: 'viewer',
  input: filters.extend(paging),

  run: ({ last, ...given }, context) =>
    readLedger(context, async (transaction): Promise<AuditTrail> => {
      const [condition, parameters] = conditionOf(tests, given);
      const rows = await transaction.query<AuditTrail['entries'][number]>(
        `select id, made_at as "at", actor, action, subject, reason, result from ${trailFor(context)}
         where ${condition} ${newestFirst('id', last)}`,
        parameters,
      );
      const [page, next] = pageOf(rows, last);
      return { entries: page.map((entry) => ({ ...entry, at: zonedTime(entry.at) })), next };
    }),
});

export const exportAudit = operation({
  summary: 'Write the audit trail as CSV, in which no text can be taken for a formula.',
  role: 'viewer',
  input: filters.extend({
    out: outFile,
  }),

  async run({ out, ...given }, context) {
    const [condition, parameters] = conditionOf(tests, given);
    const query = `select id, made_at as at_utc, actor, action, subject, reason, result from ${trailFor(context)}
      where ${condition} order by id`;
    const output = await openOutput(out, context);
    let entries = 0;
    await readLedger(context, async (transaction) => {
      for await (const { columns, rows } of transaction.stream(query, parameters)) {
        await output.write(csvLines(entries === 0 ? [columns, ...rows] : rows));
        entries += rows.length;
      }
    });
    const intent = context.intent('download');
    await writeLedger(context, (transaction) => note(transaction, intent, 'audit trail', `${entries} entries`));
    await output.keep();
    return { path: output.path, entries };
  },
});
