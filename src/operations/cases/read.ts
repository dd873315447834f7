import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { type Case, compileCases } from '../../authoring/cases/compile.ts';
import { fileStatuses } from '../../store/ledger/files.ts';
import { contractsIn } from '../../workspace/contract-files.ts';
import { actions } from '../../workspace/declared.ts';
import { readDocument } from '../../workspace/documents.ts';
import { isFile, stemOf } from '../../workspace/folders.ts';
import { Workspace } from '../../workspace/workspace.ts';
import { clockAt } from '../premises/clock.ts';

export const CASES_FOLDER = 'tests';
export const holdsCases = (path: string): boolean => basename(dirname(resolve(path))) === CASES_FOLDER;

export function bytesIn({ directory }: Workspace, path: string): Buffer | undefined {
  return isFile(resolve(directory, path)) ? readFileSync(resolve(directory, path)) : undefined;
}

function isTime(text: string): boolean {
  try {
    clockAt(text, () => 'UTC');
    return true;
  } catch {
    return false;
  }
}

/** By default their names are looked up in the workspace that the file lies in. */
export function casesAt(path: string, workspace = new Workspace(dirname(dirname(resolve(path))), {})): Case[] {
  return compileCases(readDocument(path), {
    interface: workspace.contracts.interfaceNames(),
    endpoint: Object.keys(workspace.settings().endpoints),
    action: contractsIn(workspace.path(actions.folder)).map(stemOf),
    status: fileStatuses,
    isTime,
    bytes: (file) => bytesIn(workspace, file),
  });
}
