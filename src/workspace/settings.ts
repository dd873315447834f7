import { type WorkspaceSettings, workspaceSchema } from '../contract/workspace.ts';
import { ContractFailure } from '../finding/failure.ts';
import { readDocument } from './documents.ts';

const password = /(?<=:\/\/[^:/\s]*:)(?!\$\{).*(?=@)|(?<=password=)(?!\$\{)[^&\s]+/gi;

/** Keeps the length, so that a problem's column still holds. */
const masked = (text: string): string => text.replace(password, (secret) => '*'.repeat(secret.length));

/** Reads waybill.yaml. A problem quotes its line, where someone may have written a password out. */
export function readSettings(path: string): WorkspaceSettings {
  try {
    return readDocument(path).parse(workspaceSchema);
  } catch (error) {
    if (!(error instanceof ContractFailure)) throw error;
    throw new ContractFailure(
      error.problems.map((problem) => ({
        ...problem,
        message: masked(problem.message),
        source: masked(problem.source),
      })),
    );
  }
}
