import type { Finding } from '../../finding/finding.ts';
import type { Outcome } from '../operation.ts';

/** What every command says of a file, at the least. Scripts rely on these keys. */
export interface FileResult {
  readonly id?: number | string;
  readonly interface: string | null;
  readonly name: string;
  /** Where the caller said that it is, if it was named by a path. */
  readonly path?: string;
  readonly status: string;
  readonly reason?: string | null;
  readonly records: Readonly<Record<string, number>>;
  readonly findings: readonly Finding[];
}

const refusals = new Set(['rejected', 'partial', 'held', 'unknown']);

export function outcomeOfFiles({ files }: { readonly files: readonly FileResult[] }): Outcome {
  // A pending file has a reason only once an attempt to deliver it has failed.
  if (files.some(({ status, reason }) => status === 'pending' && reason)) return 'outside';
  return files.some((file) => refusals.has(file.status)) ? 'refused' : 'well';
}
