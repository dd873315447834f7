import type { Finding, Severity } from '../../finding/finding.ts';
import type { Report } from '../report.ts';

/** Kinds past this many are told as one, for each severity. */
const MAX_KINDS = 1000;

interface Kind {
  readonly findings: Finding[];
  count: number;
  lastLine: number;
}

/** Counts every fault of a file, and words only those that someone will read. */
export class Collector {
  /** Every finding since this was last taken, where each is wanted. */
  each: Finding[] | undefined;
  private readonly report: Report;
  /** Up to this many faults of one kind are listed each; more fold into the first. */
  private readonly listed: number;
  private readonly kinds = new Map<number | string, Kind>();

  constructor(report: Report, each: boolean, listed: number) {
    this.listed = listed;
    this.report = report;
    this.each = each ? [] : undefined;
  }

  /** Counts a fault of the kind `key`. If it gives true, `add` must follow with the finding. */
  wants(key: number | string, severity: Severity, line: number): boolean {
    this.report[severity === 'error' ? 'errors' : 'warnings']++;
    const kind = this.kindOf(key, severity);
    kind.lastLine = line;
    return ++kind.count <= this.listed || this.each !== undefined;
  }

  add(key: number | string, finding: Finding): void {
    const { findings } = this.kindOf(key, finding.severity);
    if (findings.length < this.listed) findings.push({ ...finding });
    this.each?.push(finding);
    if (finding.severity === 'error' && finding.ordinal === undefined) this.report.broken = true;
  }

  /** A finding that is already worded. */
  put(finding: Finding, key: number | string = finding.message): void {
    if (this.wants(key, finding.severity, finding.line ?? 0)) this.add(key, finding);
  }

  private kindOf(key: number | string, severity: Severity): Kind {
    const own = typeof key === 'number' || this.kinds.size < MAX_KINDS || this.kinds.has(key) ? key : severity;
    let kind = this.kinds.get(own);
    if (!kind) {
      kind = { findings: [], count: 0, lastLine: 0 };
      this.kinds.set(own, kind);
    }
    return kind;
  }

  finish(): void {
    const folded = [...this.kinds.values()].flatMap(({ findings, count, lastLine }) =>
      count > this.listed ? [{ ...findings[0]!, count, lastLine }] : findings,
    );
    folded.sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
    this.report.findings.length = 0;
    for (const finding of folded) this.report.findings.push(finding);
  }
}
