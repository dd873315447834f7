import * as z from 'zod';
import { withSources } from '../engine/collect/by-hand.ts';
import { readyInterface } from '../engine/ready.ts';
import { receive } from '../engine/receive.ts';
import { arrivingFiles } from './arriving.ts';
import { dryRun, withEngine } from './engine.ts';
import { outcomeOfFiles } from './file-result.ts';
import { inputFile } from './input-file.ts';
import { type Acted, actedOn } from './ledger-result.ts';
import { operation } from './operation.ts';
import { openReader } from './reader.ts';
import { openSchema } from './store.ts';

export const load = operation({
  summary: 'Check these files and load them as one batch. They are left where they are.',
  role: 'operator',
  input: z.strictObject({
    interface: z.string().min(1).describe("one of the workspace's interfaces"),
    files: z.array(z.string().min(1)).min(1).describe('the files to load'),
    dryRun,
  }),

  async run(input, context): Promise<Acted> {
    const { workspace } = context;
    workspace.require();
    const contract = workspace.contracts.interface(input.interface);
    const inputs = input.files.map((path) => inputFile(path, workspace.directory));
    openReader(context, inputs);
    const files = await arrivingFiles(context, inputs, !input.dryRun);
    // The first file is archived while the store opens. A failure is met when it is awaited.
    files[0]!.content().catch(() => {});
    const store = await openSchema(context);
    const onProgress = context.meter(
      'Loading',
      files.reduce((sum, { size }) => sum + size, 0),
    );
    const acted = await withEngine(
      context,
      store,
      { kind: 'load', dryRun: input.dryRun, onProgress },
      async (engine) => {
        const bound = await readyInterface(engine, contract);
        const ids = await receive(engine, bound, await withSources(engine, contract, files));
        return actedOn(engine, ids, input.dryRun);
      },
    );
    return { ...acted, files: acted.files.map((file, at) => ({ ...file, path: inputs[at]!.path })) };
  },

  outcome: ({ files, affected }) => outcomeOfFiles({ files: [...files, ...affected] }),
});
