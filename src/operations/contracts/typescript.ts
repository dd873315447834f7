import * as z from 'zod';
import { typescriptOf } from '../../authoring/typescript.ts';
import { onlyLayout } from '../../workspace/contract.ts';
import { outFile } from '../arguments.ts';
import { contractArgument } from '../files/checked-file.ts';
import { writeText } from '../files/output-file.ts';
import { operation } from '../operation.ts';

export const types = operation({
  summary: "Write the TypeScript types of a layout's records, for a program that uses the library.",
  role: 'viewer',
  input: z.strictObject({
    contract: contractArgument,
    out: outFile,
  }),

  async run({ contract, out }, context): Promise<{ type: string; path: string | null }> {
    const { name, text } = typescriptOf(onlyLayout(context.workspace.contracts.resolve(contract)));
    return { type: name, path: await writeText(out, text, context) };
  },
});
