// The table of faults, read back as findings.
import type { Finding } from '../finding/finding.ts';
import type { Fault } from './faults.ts';
import type { Work } from './work.ts';

/** A rule's faults are listed up to here, or to `max_findings`, and the last entry counts the rest. Each failed record's outcome has them all. */
const LISTED = 100;

export type FiledFinding = Finding & { readonly file: number };

/** `layout` says whether to include the layout's own faults, which its report also has. */
export async function findingsFromFaults(work: Work, layout: boolean): Promise<FiledFinding[]> {
  const { transaction, faults } = work;
  if (faults.size === 0) return [];
  const listed = Math.max(LISTED, work.kind.layout.limits.findings);
  // An attempt that starts from known faults finds most of them again.
  const same = 'file_id, ordinal, line, verdict, code, record, field, message, found, detail';
  const kind = 'partition by file_id, code, record, field, rule';
  const rows = await transaction.query<Fault & { nth: number; total: number; last_line: number }>(
    `select * from (
       select x.*, row_number() over (${kind} order by ordinal) as nth, count(*) over (${kind}) as total,
         max(line) over (${kind}) as last_line
       from (select ${same}, min(rule) as rule from ${faults.table} where ${layout ? 'true' : 'rule > 0'} group by ${same}) x
     ) x where nth <= ${listed} order by file_id, line nulls first, rule`,
  );
  return rows.map(
    ({ file_id, ordinal, line, verdict, code, record, field, message, found, detail, nth, total, last_line }) => ({
      file: file_id,
      severity: verdict === 'reject' || verdict === 'hold' ? 'error' : 'warning',
      code,
      line,
      record,
      field,
      message,
      ...JSON.parse(detail),
      ...(found !== null && { found }),
      ...(ordinal !== null && { ordinal }),
      ...(nth === listed && total > listed ? { count: total - listed + 1, lastLine: last_line } : { count: 1 }),
    }),
  );
}

/** What the faults say of the file as a whole. Each is a message, or null. */
export interface FileVerdicts {
  readonly reject: string | null;
  readonly ignore: string | null;
  readonly hold: string | null;
}

export async function fileVerdicts({ transaction, faults, kind }: Work): Promise<FileVerdicts> {
  if (faults.size === 0) return { reject: null, ignore: null, hold: null };
  const [verdicts] = await transaction.query<FileVerdicts>(
    `select min(message) filter (where verdict = 'reject' and ${kind.unit === null ? 'true' : 'target is null'}) as "reject",
       min(message) filter (where verdict = 'ignore' and target is null) as "ignore",
       min(message) filter (where verdict = 'hold') as "hold" from ${faults.table}`,
  );
  return verdicts!;
}

/** The faults by which rules stopped records, for an attempt that must know them from its start. */
export function stoppingFaults({ transaction, faults }: Work): Promise<Fault[]> {
  return transaction.query<Fault>(
    `select distinct * from ${faults.table} where rule > 0 and verdict in ('reject', 'ignore')`,
  );
}
