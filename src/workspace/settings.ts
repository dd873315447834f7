import { placeKeys, type WorkspaceSettings, type WorkspaceSource, workspaceSchema } from '../contract/workspace.ts';
import { ContractFailure, Failure } from '../finding/failure.ts';
import { readDocument } from './documents.ts';

const spellings = [
  /(?<=:\/\/[^:/\s]*:)(?!\$\{).*(?=@)/,
  /(?<=password=)(?!\$\{)[^&\s]+/,
  /(?<=\b(?:pas+[wp]\w*|pass|pwd|\w*secr\w*|private_key)["']?: +)(?!['"]?\$\{|expected )\S.*/,
];
const password = new RegExp(spellings.map(({ source }) => source).join('|'), 'gi');

/** Keeps the length, so that a problem's column still holds. */
const masked = (text: string): string => text.replace(password, (secret) => '*'.repeat(secret.length));

/** Reads waybill.yaml. A problem quotes its line, where someone may have written a password out. */
export function readSettings(path: string): WorkspaceSource {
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

/** An environment inherits no place from the top of the file, so that a test cannot touch production by omission. */
export function inEnvironment({ environments, ...settings }: WorkspaceSource, name?: string): WorkspaceSettings {
  if (name === undefined) return settings;
  if (!Object.hasOwn(environments, name)) {
    const known = Object.keys(environments).join(', ') || 'none';
    throw new Failure('usage', `waybill.yaml has no environment named \`${name}\`; it has ${known}`);
  }
  const shared = Object.entries(settings).filter(([key]) => !placeKeys.includes(key));
  return { ...Object.fromEntries(shared), ...environments[name] } as WorkspaceSettings;
}
