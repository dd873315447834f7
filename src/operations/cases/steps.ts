// Each step of a case is the operation that a user would run.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { GivenFile, Step } from '../../authoring/cases/compile.ts';
import type { Row } from '../../authoring/cases/schema.ts';
import { globs } from '../../contract/glob.ts';
import { Failure } from '../../finding/failure.ts';
import { type FileEntry, selectFiles } from '../../store/ledger/files.ts';
import { parseTableName, quoteName, quoteTable, quoteText } from '../../store/names.ts';
import type { Context } from '../context.ts';
import { load } from '../exchange/load.ts';
import type { Fault } from '../exchange/pass.ts';
import * as repairs from '../exchange/repairs.ts';
import { run } from '../exchange/run.ts';
import { send } from '../exchange/send.ts';
import { perform } from '../operation.ts';
import { readLedger, writeLedger } from '../premises/store.ts';
import { doAction } from '../tables/do.ts';
import type { Sandbox } from './sandbox.ts';

export const everyFile = (context: Context): Promise<FileEntry[]> =>
  readLedger(context, (transaction) => selectFiles(transaction, 'true'));

export const newestNamed = (files: readonly FileEntry[], pattern: string): FileEntry | undefined =>
  files.findLast(({ name }) => globs([pattern]).test(name));

/** Values go as bare literals, which each store reads as its column's type. */
function insertSql(table: string, rows: readonly Row[]): string {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const literal = (value?: string | null): string =>
    value === undefined ? 'default' : value === null ? 'null' : quoteText(value);
  const values = rows.map((row) => `(${columns.map((column) => literal(row[column])).join(', ')})`);
  return `insert into ${quoteTable(parseTableName(table))} (${columns.map(quoteName).join(', ')}) values ${values.join(', ')}`;
}

async function written({ name, bytes }: GivenFile, folder: string): Promise<string> {
  await writeFile(join(folder, name), bytes);
  return join(folder, name);
}

async function idOf(context: Context, name: string): Promise<number> {
  const file = newestNamed(await everyFile(context), name);
  if (!file) throw new Failure('usage', `the ledger has no file named ${name}`);
  return file.id;
}

function raise({ faults }: { readonly faults: readonly Fault[] }): void {
  const lines = faults.map((fault) => `${fault.interface ?? 'Waybill'} could not ${fault.task}: ${fault.message}`);
  if (faults[0]) throw new Failure(faults[0].kind, lines.join('\n'));
}

/** Throws where the command would have failed. A file that it rejects is no failure of the step. */
export async function takeStep(context: Context, sandbox: Sandbox, step: Step): Promise<void> {
  for (const [table, rows] of Object.entries(step.rows ?? {}))
    await writeLedger(context, (transaction) => transaction.run(insertSql(table, rows)));
  if (step.sql) await writeLedger(context, (transaction) => transaction.script(step.sql!));
  if (step.put) for (const file of step.files) await written(file, sandbox.folderOf(step.put));
  if (step.load) {
    const files = await Promise.all(step.files.map((file) => written(file, context.scratch.folder())));
    await perform(load, { interface: step.load, files }, context);
  }
  if (step.run) raise(await perform(run, { interface: step.run === true ? undefined : step.run }, context));
  if (step.send) raise(await perform(send, { interface: step.send, date: step.date }, context));
  if (step.do) {
    const values = Object.entries(step.with ?? {}).flatMap(([key, given]) => given.map((value) => `${key}=${value}`));
    await perform(doAction, { action: step.do, values }, context);
  }
  if (step.replay) await perform(repairs.replay, { id: await idOf(context, step.replay) }, context);
  if (step.backout) await perform(repairs.backout, { id: await idOf(context, step.backout) }, context);
  if (step.redeliver) await perform(repairs.redeliver, { id: await idOf(context, step.redeliver) }, context);
  if (step.resolve) await perform(repairs.resolve, { id: await idOf(context, step.resolve), as: step.as }, context);
}
