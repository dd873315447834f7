import { builtInFormats, contractsIn } from '../workspace/contract-files.ts';
import { stemOf } from '../workspace/folders.ts';
import { Workspace } from '../workspace/workspace.ts';

const FOLDERS: ReadonlyMap<string, readonly string[]> = new Map([
  ['interface', ['interfaces']],
  ['contract', ['interfaces', 'layouts']],
  ['contracts', ['interfaces', 'layouts']],
  ['action', ['actions']],
  ['report', ['reports']],
]);

/** The names that an input's key can take in a workspace. It opens no store and compiles nothing. */
export function namesOf(key: string, directory: string | undefined): string[] {
  const folders = FOLDERS.get(key);
  if (!folders) return [];
  const workspace = new Workspace(directory, {});
  const own = folders.flatMap((folder) => contractsIn(workspace.path(folder)));
  return [...new Set([...own, ...(key === 'contract' ? builtInFormats() : [])].map(stemOf))];
}
