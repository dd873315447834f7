// Looks at the store and the endpoints after a step.
import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import {
  compareContents,
  compareLists,
  described,
  fitsFact,
  listed,
  type Mismatch,
} from '../../authoring/cases/compare.ts';
import type { Step } from '../../authoring/cases/compile.ts';
import type { CaseFailure } from '../../authoring/cases/result.ts';
import type { ExpectedContents, ExpectedFile } from '../../authoring/cases/schema.ts';
import type { Path } from '../../contract/document.ts';
import { globs } from '../../contract/glob.ts';
import { isFile } from '../../workspace/folders.ts';
import type { Context } from '../context.ts';
import { perform } from '../operation.ts';
import { readLedger } from '../premises/store.ts';
import { ledgerFiles } from '../results/ledger.ts';
import { alerts } from '../watch/alerts.ts';
import { bytesIn } from './read.ts';
import { compareRows } from './rows.ts';
import type { Sandbox } from './sandbox.ts';
import { everyFile, newestNamed } from './steps.ts';

const FINDING_KEYS = ['code', 'line', 'field', 'message'];

async function compareFile(context: Context, name: string, { findings, ...facts }: ExpectedFile): Promise<Mismatch[]> {
  const all = await everyFile(context);
  const entry = newestNamed(
    all.filter((file) => (facts.interface ?? file.interface) === file.interface),
    name,
  );
  if (!entry) {
    const found = listed(all.map((file) => `${file.name} (${file.interface}, ${file.status})`));
    return [{ subject: 'files in the ledger', expected: [name], found }];
  }
  const [file] = await readLedger(context, (transaction) => ledgerFiles(transaction, [entry]));
  const found: Record<string, unknown> = { ...file };
  const wrong = Object.entries(facts).flatMap(([key, value]) => (fitsFact(key, value, found[key]) ? [] : key));
  const why = wrong.includes('status') && entry.reason && !wrong.includes('reason') ? [`because: ${entry.reason}`] : [];
  const mismatch = {
    subject: entry.name,
    expected: [described(facts, wrong)],
    found: [described(found, wrong), ...why],
  };
  const noted = file!.findings.map((finding) => ({ ...finding }));
  return [
    ...(wrong.length > 0 ? [mismatch] : []),
    ...(findings ? compareLists(`findings of ${entry.name}`, findings, noted, { keys: FINDING_KEYS }) : []),
  ];
}

function compareFolder(
  sandbox: Sandbox,
  endpoint: string,
  expected: Record<string, ExpectedContents | null>,
): Mismatch[] {
  const folder = sandbox.folderOf(endpoint);
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => isFile(join(folder, name)))
    .map((name) => name.replaceAll(sep, '/'))
    .sort();
  const patterns = Object.keys(expected);
  const named = (pattern: string): string[] => names.filter((name) => globs([pattern]).test(name));
  const claimed = new Set(patterns.flatMap(named));
  if (claimed.size < names.length || patterns.some((pattern) => named(pattern).length === 0))
    return [{ subject: `files in ${endpoint}`, expected: listed(patterns), found: listed(names) }];
  return Object.entries(expected).flatMap(([pattern, contents]) => {
    const twin = contents?.same_as === undefined ? undefined : bytesIn(sandbox, contents.same_as);
    return named(pattern).flatMap((name) =>
      compareContents(`${name} in ${endpoint}`, contents ?? {}, readFileSync(join(folder, name)), twin),
    );
  });
}

export async function unmetBy(context: Context, sandbox: Sandbox, step: Step): Promise<CaseFailure[]> {
  const { files = {}, rows = {}, out = {}, alerts: expectedAlerts } = step.expect ?? {};
  const failures: CaseFailure[] = [];
  const note = (path: Path, mismatches: readonly Mismatch[]): void =>
    void failures.push(...mismatches.map((mismatch) => ({ line: step.lineOf('expect', ...path), ...mismatch })));
  for (const [name, file] of Object.entries(files)) note(['files', name], await compareFile(context, name, file));
  for (const [source, expected] of Object.entries(rows))
    note(['rows', source], await compareRows(context, source, expected));
  if (expectedAlerts) {
    const open = (await perform(alerts, {}, context)).alerts.map((alert) => ({ ...alert }));
    note(['alerts'], compareLists('open alerts', expectedAlerts, open, { keys: ['kind', 'interface', 'message'] }));
  }
  for (const [endpoint, expected] of Object.entries(out))
    note(['out', endpoint], compareFolder(sandbox, endpoint, expected));
  return failures;
}
