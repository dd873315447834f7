import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import type { Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import { judgingExpressions } from '../../contract/uses.ts';
import { calleesOf } from '../../expression/tree.ts';
import { functionOf } from '../../expression/user-function.ts';
import { ContractFailure, Failure, type Problem } from '../../finding/failure.ts';
import { contractNamed, contractsIn } from '../../workspace/contract-files.ts';
import { shelfOf, shelves } from '../../workspace/declared.ts';
import { locate, SETTINGS_FILE, shownPath } from '../../workspace/folders.ts';
import { checkReferences } from '../../workspace/references.ts';
import { readSettings } from '../../workspace/settings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { CASES_FOLDER, casesAt, holdsCases } from '../cases/read.ts';
import { operation } from '../operation.ts';

/** A workspace's contracts, or those that lie in any other folder. */
function contractsUnder(folder: string): string[] {
  const loose = contractsIn(folder);
  const settings = loose.filter((path) => basename(path) === SETTINGS_FILE);
  const filed = ['layouts', 'interfaces', ...shelves.map((shelf) => shelf.folder), CASES_FOLDER].flatMap((part) =>
    contractsIn(join(folder, part)),
  );
  const paths = [...(settings.length > 0 ? settings : loose), ...filed];
  if (paths.length === 0) throw new Failure('usage', `${shownPath(folder)} holds no contracts`);
  return paths;
}

function pathsOf(reference: string, workspace: Workspace): string[] {
  const path = locate(reference, workspace.directory);
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (isFolder) return contractsUnder(path);
  return [
    contractNamed(
      reference,
      shelves.map(({ folder }) => workspace.path(folder)),
    ) ?? workspace.contracts.find(reference),
  ];
}

/** Other commands look for a layout's functions only when a file comes. */
function findFunctions(contract: Layout | Interface): void {
  if ('records' in contract) for (const callee of judgingExpressions(contract).flatMap(calleesOf)) functionOf(callee);
}

function problemsOf(path: string, workspace: Workspace): readonly Problem[] {
  try {
    if (basename(path) === SETTINGS_FILE) readSettings(path);
    else if (holdsCases(path)) casesAt(path);
    else if (!shelfOf(path)?.at(path)) findFunctions(workspace.contracts.compile(path));
    checkReferences(workspace, path);
    return [];
  } catch (error) {
    if (error instanceof ContractFailure) return error.problems;
    throw error;
  }
}

export const lint = operation({
  summary: 'Report every mistake in contracts. It needs no database and no secrets.',
  role: 'viewer',
  input: z.strictObject({
    contracts: z.array(z.string()).default([]).describe('names, files or folders (default: the whole workspace)'),
  }),

  async run({ contracts }, { workspace }) {
    if (contracts.length === 0) workspace.require();
    const named =
      contracts.length === 0
        ? contractsUnder(workspace.directory)
        : contracts.flatMap((each) => pathsOf(each, workspace));
    const paths = [...new Set(named.map(shownPath))];
    // A layout's problem is met again by each contract that uses the layout.
    const problems = new Map(
      paths.flatMap((path) => problemsOf(path, workspace)).map((problem) => [JSON.stringify(problem), problem]),
    );
    return { contracts: paths, problems: [...problems.values()] };
  },

  outcome: ({ problems }) => (problems.length === 0 ? 'well' : 'usage'),
});
