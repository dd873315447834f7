import { join } from 'node:path';
import * as z from 'zod';
import { contractArgument } from '../files/checked-file.ts';
import { operation } from '../operation.ts';
import {
  type BrokenFile,
  type SampleFile,
  samplingKeys,
  subjectsOf,
  type Unbroken,
  writeBroken,
  writeSample,
} from './sampling.ts';

export interface Samples {
  readonly files: SampleFile[];
  readonly broken: BrokenFile[];
  readonly unbroken: Unbroken[];
  /** The page that lists the broken files, if any were asked for. */
  readonly list: string | null;
}

export const sample = operation({
  summary: 'Make valid files of any size from a contract, and on request a broken one for each rule.',
  role: 'admin',
  input: z.strictObject({
    contract: contractArgument,
    out: z
      .string()
      .min(1)
      .describe('the folder to write in; a file of the same name is replaced')
      .meta({ placeholder: 'dir' }),
    records: z
      .int()
      .min(1)
      .default(20)
      .describe('the records in each file, with its header and trailer')
      .meta({ placeholder: 'n' }),
    ...samplingKeys,
    broken: z.boolean().optional().describe('also write, under broken/, one file that breaks each rule'),
  }),

  async run({ contract, out, broken, ...asked }, context): Promise<Samples> {
    const { contracts } = context.workspace;
    const subjects = await subjectsOf(context, contracts.compile(contracts.find(contract)), asked);
    const files: SampleFile[] = [];
    for (const subject of subjects) files.push(await writeSample(context, subject, out));
    if (!broken) return { files, broken: [], unbroken: [], list: null };
    return { files, ...(await writeBroken(subjects, join(out, 'broken'))) };
  },
});
