import { readFileSync, statSync } from 'node:fs';
import * as z from 'zod';
import { GUESS, layoutText } from '../../authoring/sketch.ts';
import { Document } from '../../contract/document.ts';
import { compileLayout } from '../../contract/layout/compile.ts';
import { Failure } from '../../finding/failure.ts';
import { stemOf } from '../../workspace/folders.ts';
import { inputFile } from '../files/input-file.ts';
import { isFolder, writeText } from '../files/output-file.ts';
import { operation } from '../operation.ts';
import { openReader } from '../premises/reader.ts';
import { sketchOf, sourceKinds } from './infer-sources.ts';

function holdsOtherWork(path: string, text: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.size > 0 && readFileSync(path, 'utf8') !== text;
}

export const infer = operation({
  summary: 'Draft a layout from a field table, from sample CSV or XML files, or from a COBOL copybook.',
  role: 'admin',
  input: z.strictObject({
    files: z
      .array(z.string().min(1))
      .min(1)
      .describe('a field table as text, CSV or xlsx; samples of one kind; or a copybook'),
    out: z.string().min(1).describe('the layout to write').meta({ placeholder: 'layout' }),
    from: z.enum(sourceKinds).optional().describe('what the files are, where their contents mislead'),
    dateOrder: z.enum(['day-first', 'month-first']).optional().describe('settles a date such as 03/04/2026 in samples'),
    encoding: z
      .string()
      .optional()
      .describe('that of the data files; for a copybook, cp037 (EBCDIC) unless set')
      .meta({ placeholder: 'name' }),
    framing: z
      .enum(['fixed', 'lines', 'rdw'])
      .optional()
      .describe('copybooks: what parts records: nothing, line ends, or z/OS record descriptor words'),
    occurs: z
      .enum(['reserved', 'variable'])
      .optional()
      .describe('copybooks: whether OCCURS DEPENDING ON always takes the room for its maximum'),
    record: z.string().optional().describe('copybooks: keep only this 01 level').meta({ placeholder: 'name' }),
    force: z.boolean().optional().describe('replace a layout that is there'),
  }),

  async run({ files, out, force, ...options }, context) {
    const inputs = files.map((file) => inputFile(file, context.workspace.directory));
    for (const input of inputs)
      if (isFolder(out, input)) throw new Failure('usage', `${out} is a folder; name a file in it`);
    const { from, sketch } = await sketchOf(inputs, out, options);
    const text = layoutText(sketch);
    const layout = compileLayout(new Document(out, text), stemOf(out));
    if (!force && holdsOtherWork(out, text))
      throw new Failure('usage', `${out} already exists; name another file, or replace it with --force`);
    await writeText(out, text, context);
    const samples = from === 'samples' ? inputs : [];
    const reports = samples.length
      ? await openReader(context, samples).check(
          () => layout,
          samples.map(({ source }) => source),
        )
      : [];
    return {
      layout: out,
      from,
      format: layout.framing.format,
      samples: reports.map(({ findings }, i) => ({
        path: samples[i]!.path,
        fault: findings.find(({ severity }) => severity === 'error') ?? null,
      })),
      records: layout.records.map(({ name, fields, length }) => ({
        name,
        fields: fields.length,
        length: length ?? null,
      })),
      guesses: text.split('\n').filter((line) => line.trimStart().startsWith(GUESS)).length,
    };
  },
});
