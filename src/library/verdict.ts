import type { Report, Total } from '../codec/report.ts';
import { Failure } from '../finding/failure.ts';
import type { Finding } from '../finding/finding.ts';
import { counted } from '../finding/quantity.ts';

/** How a whole file stands against its layout. */
export interface Verdict {
  readonly status: 'accepted' | 'rejected';
  /** Records in the file, by type. */
  readonly records: Readonly<Record<string, number>>;
  readonly errors: number;
  readonly warnings: number;
  readonly totals: readonly Total[];
  /** In the order of their lines. More than ten of one kind fold into one, with its `count`. */
  readonly findings: readonly Finding[];
}

export function verdictOf({ records, errors, warnings, totals, findings }: Report): Verdict {
  return { status: errors > 0 ? 'rejected' : 'accepted', records, errors, warnings, totals, findings };
}

const ERRORS_SHOWN = 5;

/** The data broke its layout. */
export class Rejected extends Failure {
  readonly verdict: Verdict;

  constructor(subject: string, verdict: Verdict) {
    const shown = verdict.findings.filter(({ severity }) => severity === 'error').slice(0, ERRORS_SHOWN);
    const lines = shown.map(({ line, message }) => `  ${line === null ? '' : `line ${line}: `}${message}`);
    const count = counted(verdict.errors, 'error');
    super('refused', [`${subject} is rejected, with ${count}:`, ...lines].join('\n'));
    this.verdict = verdict;
  }
}
