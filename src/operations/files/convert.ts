import * as z from 'zod';
import type { Layout, RecordType } from '../../contract/model.ts';
import { type FormatName, isText } from '../../convert/formats.ts';
import { Failure } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { operation } from '../operation.ts';
import { openReader } from '../premises/reader.ts';
import { outcomeOfFiles } from '../results/file.ts';
import { type CheckedFile, checkedFile, contractArgument, unclaimedFile } from './checked-file.ts';
import type { Written } from './conversion.ts';
import { inputFile } from './input-file.ts';
import { isFolder } from './output-file.ts';
import { plainInputs } from './wrapped-input.ts';

function recordNamed(name: string, layout: Layout): RecordType {
  const type = layout.records.find((each) => each.name === name);
  if (type) return type;
  const names = layout.records.map((each) => each.name);
  throw new Failure('usage', `--record: the layout ${layout.name} has no record \`${name}\`${suggestion(name, names)}`);
}

export const convert = operation({
  summary: 'Check a file and write its rows as JSONL, CSV, Parquet or xlsx. It needs no database.',
  role: 'operator',
  input: z.strictObject({
    contract: contractArgument,
    file: z.string().describe('the file to convert'),
    to: z
      .enum(Object.keys(isText) as FormatName[])
      .describe('the format to write')
      .meta({ placeholder: 'format' }),
    out: z
      .string()
      .min(1)
      .optional()
      .describe('the file to write, or a folder/ for a file of each record type (default: stdout)')
      .meta({ placeholder: 'path' }),
    record: z.string().optional().describe('write only this record type').meta({ placeholder: 'type' }),
  }),

  async run({ to, out, ...input }, context): Promise<{ files: CheckedFile[]; outputs: Written[] }> {
    if (out === undefined && !isText[to] && context.caller.outputIsShown) {
      throw new Failure('usage', `${to} is not text; name a file for it with --out`);
    }
    const contract = context.workspace.contracts.resolve(input.contract);
    const files = await plainInputs(context, [inputFile(input.file, context.workspace.directory)], contract.unwrap);
    if (files.length > 1)
      throw new Failure('usage', `${input.file} holds ${files.length} files, and convert takes one`);
    const file = files[0]!;
    const fileName = file.source.name;
    const layout = file.refusal ? undefined : contract.layoutFor(fileName);
    if (layout === undefined) return { files: [unclaimedFile(contract, file)], outputs: [] };
    const record = input.record === undefined ? undefined : recordNamed(input.record, layout);
    const request = { layout, fileName, to, record, out, intoFolder: out !== undefined && isFolder(out, file) };

    const reader = openReader(context, [file]);
    // Printed rows cannot be taken back, so they go on to the end. Any other output is given up at the first error.
    const printing = out === undefined && isText[to];
    const reading = reader.read(layout, file.source, {
      values: true,
      onProgress: (done) => context.caller.progress({ label: 'Converting', done, total: file.size }),
    });
    const conversion = new (await import('./conversion.ts')).Conversion(request, reading.relay, context);
    const wanted = (): boolean => printing || reading.report.errors === 0;
    try {
      for await (const batch of reading) if (wanted()) await conversion.append(batch);
      if (wanted()) await conversion.finish();
    } finally {
      await conversion.settle();
    }
    return {
      files: [checkedFile(contract, layout, file, reading.report)],
      outputs: wanted() ? conversion.written() : [],
    };
  },

  outcome: outcomeOfFiles,
});
