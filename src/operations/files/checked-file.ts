import * as z from 'zod';
import type { Report } from '../../codec/report.ts';
import type { Layout } from '../../contract/model.ts';
import type { Finding } from '../../finding/finding.ts';
import { fileFinding } from '../../finding/finding.ts';
import { either } from '../../finding/nearest.ts';
import type { Contract } from '../../workspace/contract.ts';
import type { FileResult } from '../results/file.ts';
import type { InputFile } from './input-file.ts';

export const contractArgument = z
  .string()
  .min(1)
  .describe('an interface or layout of the workspace, a built-in format, or the path of a YAML file');

/** A file as its layout alone judges it. */
export interface CheckedFile extends FileResult, Pick<Report, 'errors' | 'warnings' | 'totals'> {
  readonly layout: string | null;
  readonly status: 'accepted' | 'rejected';
}

export function checkedFile(contract: Contract, layout: Layout | null, file: InputFile, report: Verdict): CheckedFile {
  const { records, errors, warnings, totals, findings } = report;
  const status = errors > 0 ? 'rejected' : 'accepted';
  const names = {
    interface: contract.interface,
    layout: layout?.name ?? null,
    name: file.source.name,
    path: file.path,
  };
  return { ...names, status, records, errors, warnings, totals, findings };
}

type Verdict = Pick<Report, 'records' | 'errors' | 'warnings' | 'totals' | 'findings'>;

/** A file that no layout reads: it could not be unwrapped, or its name fits none of its interface's kinds. */
export function unclaimedFile(contract: Contract, file: InputFile & { readonly refusal?: Finding }): CheckedFile {
  const finding: Finding = file.refusal ?? {
    ...fileFinding('file-name', `${contract.interface} takes no file of this name`),
    expected: either(contract.matches),
    found: file.source.name,
  };
  return checkedFile(contract, null, file, { records: {}, errors: 1, warnings: 0, totals: [], findings: [finding] });
}
