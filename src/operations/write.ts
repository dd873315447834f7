import { createReadStream, createWriteStream, existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { readFileName } from '../codec/file-name.ts';
import { Fault } from '../codec/types/field-type.ts';
import { nameOfRows, type Rows, writeRows } from '../codec/write/write.ts';
import { usesName } from '../codec/write/writer.ts';
import type { Layout } from '../contract/model.ts';
import { Failure } from '../finding/failure.ts';
import { either } from '../finding/nearest.ts';
import { type CheckedFile, checkedFile, contractArgument } from './checked-file.ts';
import type { Context } from './context.ts';
import { outcomeOfFiles } from './file-result.ts';
import { type InputFile, inputFile } from './input-file.ts';
import { operation } from './operation.ts';
import { isFolder, openOutput } from './output-file.ts';

export interface WrittenFile {
  /** The name that the file must have for its partner, where the layout gives one. */
  readonly name: string | null;
  readonly path: string | null;
}

const READ_BYTES = 1 << 20;

/** Rows may be read more than once, so those from a pipe are saved first. */
async function rowsOf({ source }: InputFile, context: Context): Promise<Rows> {
  const path = 'path' in source ? source.path : join(context.scratch.folder(), 'rows');
  if (!('path' in source)) await pipeline(source.open(), createWriteStream(path));
  return () => createReadStream(path, { highWaterMark: READ_BYTES });
}

async function chooseName(
  layout: Layout,
  rows: Rows,
  settings: readonly string[],
  named: string | undefined,
  needed: boolean,
): Promise<string | null> {
  if (named !== undefined && settings.length === 0 && !readFileName(layout, named).finding) return named;
  const given = Object.fromEntries(
    settings.map((setting) => [setting.slice(0, setting.indexOf('=')), setting.slice(setting.indexOf('=') + 1)]),
  );
  const name = await nameOfRows(layout, rows, given);
  if (!(name instanceof Fault)) return name;
  if (!needed && settings.length === 0) return null;
  const advice = layout.fileName
    ? `give --out a name that fits ${layout.fileName.text}, or use --set FIELD=VALUE`
    : 'name the file with --out';
  throw new Failure('usage', `the file's name cannot be worked out, since ${name.cause}; ${advice}`);
}

export const write = operation({
  summary: 'Write JSONL rows as a file in a layout, with its padding, counts, totals and name worked out.',
  role: 'operator',
  input: z.strictObject({
    contract: contractArgument,
    rows: z.string().describe('the JSONL rows, as convert gives them'),
    out: z
      .string()
      .min(1)
      .optional()
      .describe("the file to write, or a folder/ to write it in under the layout's name (default: stdout)")
      .meta({ placeholder: 'path' }),
    set: z
      .array(z.string().regex(/^\w+=/, 'expected FIELD=VALUE'))
      .default([])
      .describe("a field of the file's name that the rows do not give")
      .meta({ placeholder: 'field=value' }),
  }),

  async run({ out, set, ...input }, context): Promise<{ files: CheckedFile[]; output: WrittenFile | null }> {
    const contract = context.workspace.contracts.resolve(input.contract);
    const file = inputFile(input.rows, context.workspace.directory);
    const intoFolder = out !== undefined && isFolder(out, file);
    const named = out === undefined || intoFolder ? undefined : basename(out);
    const layout = contract.layoutFor(named ?? '');
    if (!layout)
      throw new Failure(
        'usage',
        `${contract.interface} has several layouts; name one, or give --out a name like ${either(contract.matches)}`,
      );

    const rows = await rowsOf(file, context);
    const name = await chooseName(layout, rows, set, named, intoFolder || usesName(layout));
    const path = intoFolder ? join(out, name!) : out;
    if (intoFolder && existsSync(path!))
      throw new Failure(
        'refused',
        `${path} already exists; give the name another field with --set, or name the file with --out`,
      );
    if (intoFolder) mkdirSync(out, { recursive: true });

    // Half a file must never reach a pipe, so what is printed is written whole first.
    const draft = path ?? join(context.scratch.folder(), 'file');
    const output = await openOutput(draft, context);
    const onProgress = (done: number): void => context.caller.progress({ label: 'Writing', done, total: file.size });
    const report = await writeRows(layout, name ?? named ?? '', rows, output.write, { onProgress });
    const files = [checkedFile(contract, layout, file, report)];
    if (report.errors > 0) return { files, output: null };
    await output.keep();
    if (path === undefined)
      for await (const piece of createReadStream(draft, { highWaterMark: READ_BYTES }))
        await context.caller.output(piece);
    return { files, output: { name, path: path ?? null } };
  },

  outcome: outcomeOfFiles,
});
