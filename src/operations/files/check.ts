import * as z from 'zod';
import type { Layout } from '../../contract/model.ts';
import type { Source } from '../../reading/source.ts';
import { operation } from '../operation.ts';
import { openReader } from '../premises/reader.ts';
import { outcomeOfFiles } from '../results/file.ts';
import { checkedFile, contractArgument, unclaimedFile } from './checked-file.ts';
import { inputFile, sizeOf } from './input-file.ts';
import { plainInputs } from './wrapped-input.ts';

export const check = operation({
  summary: 'Check files against a layout. It needs no database and changes nothing.',
  role: 'viewer',
  input: z.strictObject({
    contract: contractArgument,
    files: z.array(z.string()).min(1).describe('the files to check'),
  }),

  async run(input, context) {
    const inputs = input.files.map((path) => inputFile(path, context.workspace.directory));
    const reader = openReader(context, inputs);
    const contract = context.workspace.contracts.resolve(input.contract);
    const files = await plainInputs(context, inputs, contract.unwrap);
    const layoutOf = ({ name }: Source): Layout | undefined => contract.layoutFor(name);
    const claimed = files.filter((file) => !file.refusal && layoutOf(file.source));
    const total = sizeOf(claimed);
    const reports = await reader.check(
      (source) => layoutOf(source)!,
      claimed.map((file) => file.source),
      (done) => context.caller.progress({ label: 'Checking', done, total }),
    );
    const reportOf = new Map(claimed.map((file, index) => [file, reports[index]!]));
    return {
      files: files.map((file) => {
        const layout = file.refusal ? undefined : layoutOf(file.source);
        return layout ? checkedFile(contract, layout, file, reportOf.get(file)!) : unclaimedFile(contract, file);
      }),
    };
  },

  outcome: outcomeOfFiles,
});
