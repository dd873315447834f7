import * as z from 'zod';
import { typescriptOf } from '../../authoring/typescript.ts';
import { onlyLayout } from '../../workspace/contracts.ts';
import { contractArgument } from '../files/checked-file.ts';
import { openOutput } from '../files/output-file.ts';
import { operation } from '../operation.ts';

export const types = operation({
  summary: "Write the TypeScript types of a layout's records, for a program that uses the library.",
  role: 'viewer',
  input: z.strictObject({
    contract: contractArgument,
    out: z.string().min(1).optional().describe('the file to write (default: stdout)').meta({ placeholder: 'file' }),
  }),

  async run({ contract, out }, context): Promise<{ type: string; path: string | null }> {
    const { name, text } = typescriptOf(onlyLayout(context.workspace.contracts.resolve(contract)));
    const output = await openOutput(out, context);
    await output.write(Buffer.from(text));
    await output.keep();
    return { type: name, path: output.path };
  },
});
