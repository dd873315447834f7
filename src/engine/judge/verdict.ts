// Rulings that stop a whole file.

import { hasSecrets } from '../../codec/fields.ts';
import type { Finding } from '../../finding/finding.ts';
import { fileFinding } from '../../finding/finding.ts';
import { counted } from '../../finding/quantity.ts';
import { type FiledFinding, fileVerdicts, findingsFromFaults } from '../../load/findings.ts';
import type { Work } from '../../load/work.ts';
import type { ConstraintFailure } from '../../store/failures.ts';
import type { Incoming } from '../receive/incoming.ts';
import type { Candidate } from './candidate.ts';
import type { Known } from './identity.ts';
import { plainRuling, type Ruling } from './ruling.ts';

export function knownRuling(files: readonly Incoming[], { earlier, same }: Known): Ruling {
  if (same) return { status: 'duplicate', reason: `the same as file ${earlier.id}`, findings: [] };
  const day = earlier.business_date ? ` for ${earlier.business_date}` : '';
  const message = `${earlier.name}${day} came before, as file ${earlier.id}, with other bytes. To load this one, back that one out and replay this`;
  return plainRuling(files, 'held', fileFinding('known-file', message), 'identity');
}

const reported = (candidates: readonly Candidate[]): FiledFinding[] =>
  candidates.flatMap(({ file, report }) => (report?.findings ?? []).map((finding) => ({ ...finding, file: file.id })));

/** Where records fail alone, the faults say which of the layout's findings still count. Otherwise its report does. */
export async function allFindings(
  work: Work,
  candidates: readonly Candidate[],
  byRecord: boolean,
): Promise<FiledFinding[]> {
  const layout = reported(candidates).filter(({ ordinal }) => !byRecord || ordinal === undefined);
  return [...layout, ...(await findingsFromFaults(work, byRecord))];
}

export function errorSummary(findings: readonly Finding[]): string {
  const errors = findings.filter(({ severity }) => severity === 'error').sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const more = errors.reduce((sum, { count }) => sum + count, 0) - 1;
  const { line, message } = errors[0]!;
  return `${line ? `line ${line}: ` : ''}${message}${more > 0 ? ` (and ${counted(more, 'more error')})` : ''}`;
}

function rejection(candidates: readonly Candidate[], found: readonly FiledFinding[]): Ruling {
  // A hold is about a file that could be loaded, and its counts mean little where rows have failed.
  const findings = found.filter(({ code }) => code !== 'held');
  const hasError = ({ file }: Candidate): boolean =>
    findings.some((finding) => finding.file === file.id && finding.severity === 'error');
  const message = `${candidates.find(hasError)!.file.source.name} has errors, and the parts load as one or not at all`;
  const others = candidates
    .filter((candidate) => !hasError(candidate))
    .map(({ file }) => ({ ...fileFinding('parts', message), file: file.id }));
  return { status: 'rejected', reason: errorSummary(findings), findings: [...findings, ...others] };
}

/** The store refused something that no rule foresaw, and cannot say which line. */
export function refusalRuling(
  work: Pick<Work, 'kind'>,
  candidates: readonly Candidate[],
  failure: ConstraintFailure,
): Ruling {
  const message = `The store refused the file's rows: ${failure.words(hasSecrets(work.kind.layout))}`;
  return rejection(candidates, [
    ...reported(candidates),
    { ...fileFinding('constraint', message), file: candidates[0]!.file.id },
  ]);
}

export interface Weighing {
  /** Whether the layout's errors reject the file, whatever the rules say. */
  readonly failed: boolean;
  readonly holds: boolean;
}

/** What the faults so far make of the whole file, if anything. An error outranks `ignore`, which outranks `hold`. */
export async function wholeFileRuling(
  work: Work,
  candidates: readonly Candidate[],
  { failed, holds }: Weighing,
): Promise<Ruling | undefined> {
  const { reject, ignore, hold } = await fileVerdicts(work);
  const findings = (): Promise<FiledFinding[]> => allFindings(work, candidates, work.kind.unit !== null && !failed);
  if (failed || reject !== null) return rejection(candidates, await findings());
  if (ignore !== null)
    return { status: 'ignored', reason: ignore, findings: (await findings()).filter(({ code }) => code !== 'held') };
  return holds && hold !== null
    ? { status: 'held', reason: hold, heldFor: 'rule', findings: await findings() }
    : undefined;
}
