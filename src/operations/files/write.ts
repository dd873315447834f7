import { createReadStream, createWriteStream } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import type { Rows } from '../../codec/write/write.ts';
import { Failure } from '../../finding/failure.ts';
import { either } from '../../finding/nearest.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { outcomeOfFiles } from '../results/file.ts';
import { type CheckedFile, checkedFile, contractArgument } from './checked-file.ts';
import { type InputFile, inputFile } from './input-file.ts';
import { isFolder } from './output-file.ts';
import { READ_BYTES, type WrittenFile, writeOut } from './written-file.ts';

/** Rows may be read more than once, so those from a pipe are saved first. */
async function rowsOf({ source }: InputFile, context: Context): Promise<Rows> {
  const path = 'path' in source ? source.path : join(context.scratch.folder(), 'rows');
  if (!('path' in source)) await pipeline(source.open(), createWriteStream(path));
  return () => createReadStream(path, { highWaterMark: READ_BYTES });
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
    const given = Object.fromEntries(
      set.map((setting) => [setting.slice(0, setting.indexOf('=')), setting.slice(setting.indexOf('=') + 1)]),
    );
    const onProgress = (done: number): void => context.caller.progress({ label: 'Writing', done, total: file.size });
    const options = { name: '--out', field: '--set FIELD=VALUE' };
    const { report, output } = await writeOut({ layout, rows, out, intoFolder, given, options, onProgress }, context);
    return { files: [checkedFile(contract, layout, file, report)], output };
  },

  outcome: outcomeOfFiles,
});
