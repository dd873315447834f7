import { readFileSync, statSync } from 'node:fs';
import * as z from 'zod';
import { sketchCopybook } from '../authoring/copybook/infer.ts';
import { GUESS, layoutText } from '../authoring/sketch.ts';
import { Document } from '../contract/document.ts';
import { compileLayout } from '../contract/layout/compile.ts';
import { Failure } from '../finding/failure.ts';
import { stemOf } from '../workspace/folders.ts';
import { inputFile } from './input-file.ts';
import { operation } from './operation.ts';
import { openOutput } from './output-file.ts';

/** Anything larger is the data, given by mistake. */
const MAX_COPYBOOK_BYTES = 8 << 20;

function holdsOtherWork(path: string, text: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.size > 0 && readFileSync(path, 'utf8') !== text;
}

export const infer = operation({
  summary: 'Write a layout from a COBOL copybook.',
  role: 'admin',
  input: z.strictObject({
    file: z.string().min(1).describe('the copybook'),
    out: z.string().min(1).describe('the layout to write').meta({ placeholder: 'layout' }),
    encoding: z
      .string()
      .optional()
      .describe('that of the data files; cp037 (EBCDIC) unless set')
      .meta({ placeholder: 'name' }),
    framing: z
      .enum(['fixed', 'lines', 'rdw'])
      .optional()
      .describe('what parts records: nothing, line ends, or z/OS record descriptor words'),
    occurs: z
      .enum(['reserved', 'variable'])
      .optional()
      .describe('whether OCCURS DEPENDING ON always takes the room for its maximum'),
    record: z.string().optional().describe('keep only this 01 level').meta({ placeholder: 'name' }),
    force: z.boolean().optional().describe('replace a layout that is there'),
  }),

  async run({ file, out, force, ...options }, context) {
    const { path, size } = inputFile(file, context.workspace.directory);
    if (size > MAX_COPYBOOK_BYTES) throw new Failure('usage', `${path} is too large to be a COBOL copybook`);
    const source = readFileSync(path, 'utf8');
    if (source.includes('\0')) throw new Failure('usage', `${path} is not text; infer reads a COBOL copybook`);
    const text = layoutText(sketchCopybook(path, source, options));
    const { records } = compileLayout(new Document(out, text), stemOf(out));
    if (!force && holdsOtherWork(out, text))
      throw new Failure('usage', `${out} already exists; name another file, or replace it with --force`);
    const output = await openOutput(out, context);
    await output.write(Buffer.from(text));
    await output.keep();
    return {
      layout: out,
      records: records.map(({ name, fields, length }) => ({ name, fields: fields.length, length: length ?? null })),
      guesses: text.split('\n').filter((line) => line.trimStart().startsWith(GUESS)).length,
    };
  },
});
