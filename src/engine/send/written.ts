// What the ledger says of a file that has been written.
import type { Report } from '../../codec/report.ts';
import type { MessageType } from '../../contract/send/model.ts';
import type { Account } from '../../extract/accounts.ts';
import { describeRows } from '../../extract/describe.ts';
import type { Stage } from '../../extract/stage.ts';
import type { Finding } from '../../finding/finding.ts';
import type { Outgoing } from '../deliver/queue.ts';
import type { Naming } from './naming.ts';

export interface Written {
  readonly number: number;
  readonly naming: Naming;
  readonly report: Report;
}

type Place = (finding: Finding) => Finding;

/** Says in each of these findings which row it is about, in place of a line that no file has. */
export async function placing(due: Stage, message: MessageType, findings: readonly Finding[]): Promise<Place> {
  const numbers = [...new Set(findings.flatMap(({ line }) => line || []))];
  const rows = numbers.length > 0 ? await describeRows(due, message, numbers) : [];
  const names = new Map(rows.map(({ number, name }) => [number, name]));
  return ({ excerpt: _, lastLine: __, ordinal: ___, ...finding }) => {
    const words = finding.line ? `${names.get(finding.line)}: ${finding.message}` : finding.message;
    return { ...finding, line: null, column: null, message: words };
  };
}

export function contentsOf(
  { naming, report }: Written,
  place: Place,
  account?: Account,
): Pick<Outgoing, 'name' | 'tally' | 'totals' | 'balances' | 'findings'> {
  const held = Object.entries(report.records).map(([record, count]) => ({ record, outcome: 'loaded' as const, count }));
  return {
    name: naming.name,
    tally: [...held, ...(account?.tally ?? [])],
    totals: report.totals,
    balances: account?.balances,
    findings: [...naming.warnings, ...report.findings.map(place), ...(account?.findings ?? [])],
  };
}
