import { resolve } from 'node:path';
import * as z from 'zod';
import type { Case } from '../../authoring/cases/compile.ts';
import { junitXml } from '../../authoring/cases/junit.ts';
import type { CaseResult } from '../../authoring/cases/result.ts';
import { Failure } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { contractsIn } from '../../workspace/contract-files.ts';
import { locate, shownPath, stemOf } from '../../workspace/folders.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { openOutput } from '../files/output-file.ts';
import { operation } from '../operation.ts';
import { CASES_FOLDER, casesAt } from './read.ts';
import { runCase } from './run.ts';
import { duckdbCopies, postgresCopies } from './stores.ts';

export { type CaseResult, sideBySide } from '../../authoring/cases/result.ts';

export interface Tested {
  readonly store: 'duckdb' | 'postgres';
  readonly passed: number;
  readonly failed: number;
  readonly cases: readonly CaseResult[];
}

function chosenCases(workspace: Workspace, names: readonly string[]): Case[] {
  const paths = contractsIn(workspace.path(CASES_FOLDER));
  if (paths.length === 0)
    throw new Failure('usage', `there are no cases: ${shownPath(workspace.path(CASES_FOLDER))} has no YAML files`);
  const read = new Map<string, Case[]>();
  const casesIn = (path: string): Case[] => read.get(path) ?? read.set(path, casesAt(path, workspace)).get(path)!;
  const named = (name: string): Case[] => {
    const file = paths.find((path) => stemOf(path) === name || path === resolve(locate(name, workspace.directory)));
    if (file) return casesIn(file);
    const cases = paths.flatMap(casesIn).filter((each) => each.name.toLowerCase().includes(name.toLowerCase()));
    if (cases.length > 0) return cases;
    throw new Failure(
      'usage',
      `no file of cases, and no case, is named \`${name}\`${suggestion(name, paths.map(stemOf))}`,
    );
  };
  return names.length === 0 ? paths.flatMap(casesIn) : [...new Set(names.flatMap(named))];
}

export const test = operation({
  summary: "Run the workspace's own cases on a throwaway store. It touches no real store, endpoint or channel.",
  role: 'admin',
  input: z.strictObject({
    names: z.array(z.string().min(1)).default([]).describe("files in tests/, or words of cases' names (default: all)"),
    junit: z.string().min(1).optional().describe('also write the results as JUnit XML').meta({ placeholder: 'file' }),
    postgres: z
      .string()
      .optional()
      .describe('run on this PostgreSQL server, in databases that are made and dropped')
      .meta({ placeholder: 'url' }),
  }),

  async run({ names, junit, postgres }, context): Promise<Tested> {
    context.workspace.require();
    const chosen = chosenCases(context.workspace, names);
    // A mistake in a contract is told once, and not as the failure of every case.
    context.workspace.contracts.interfaces();
    const output = junit === undefined ? undefined : await openOutput(junit, context);
    const copyStore = await (postgres === undefined ? duckdbCopies(context) : postgresCopies(context, postgres));
    const cases: CaseResult[] = [];
    for (const each of chosen) cases.push(await runCase(context, copyStore, each));
    await output?.write(Buffer.from(junitXml(cases)));
    await output?.keep();
    const failed = cases.filter(({ passed }) => !passed).length;
    return { store: postgres === undefined ? 'duckdb' : 'postgres', passed: cases.length - failed, failed, cases };
  },

  outcome: ({ failed }) => (failed === 0 ? 'well' : 'refused'),
});
