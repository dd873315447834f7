import * as z from 'zod';
import type { Interface } from '../../contract/interface/model.ts';
import { withSources } from '../../engine/collect/by-hand.ts';
import type { Engine } from '../../engine/engine.ts';
import { type Arriving, receive } from '../../engine/receive/receive.ts';
import { unwrapArriving } from '../../engine/receive/unwrap.ts';
import { readyInterface } from '../../engine/tables/ready.ts';
import { Failure } from '../../finding/failure.ts';
import { needsUnwrapping } from '../../wrapping/names.ts';
import { type InputFile, inputFile } from '../files/input-file.ts';
import { shownAs, sidecarsOf, withoutSidecars } from '../files/wrapped-input.ts';
import { operation } from '../operation.ts';
import { dryRun, withEngine } from '../premises/engine.ts';
import { openReader } from '../premises/reader.ts';
import { openSchema } from '../premises/store.ts';
import { outcomeOfFiles } from '../results/file.ts';
import { type Acted, actedOn } from '../results/ledger.ts';
import { arrivingFiles } from './arriving.ts';

async function filesIn(engine: Engine, contract: Interface, file: Arriving, input: InputFile): Promise<Arriving[]> {
  if (!needsUnwrapping(file.source.name, contract.unwrap)) return [file];
  return unwrapArriving(engine, contract, file, await sidecarsOf(input, contract.unwrap), engine.scratch());
}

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
    const named = input.files.map((path) => inputFile(path, workspace.directory));
    if (contract.kinds.length === 0) throw new Failure('usage', `${contract.name} only sends files, and loads none`);
    const inputs = withoutSidecars(named, contract.unwrap);
    openReader(context, inputs);
    const files = await arrivingFiles(context, inputs, !input.dryRun);
    // The first file is archived while the store opens. A failure is met when it is awaited.
    files[0]!.content().catch(() => {});
    const store = await openSchema(context);
    const onProgress = context.meter(
      'Loading',
      files.reduce((sum, { size }) => sum + size, 0),
    );
    return withEngine(context, store, { kind: 'load', dryRun: input.dryRun, onProgress }, async (engine) => {
      const bound = await readyInterface(engine, contract);
      const noted = await withSources(engine, contract, files);
      const held: Arriving[][] = [];
      for (const [at, file] of noted.entries()) held.push(await filesIn(engine, contract, file, inputs[at]!));
      const ids = await receive(engine, bound, held.flat());
      engine.signal.throwIfAborted();
      const acted = await actedOn(engine, ids, input.dryRun);
      const paths = held.flatMap((inside, at) =>
        inside.map(({ wrapping, source }) => shownAs(inputs[at]!, wrapping?.member, source.name)),
      );
      return { ...acted, files: acted.files.map((file, at) => ({ ...file, path: paths[at] })) };
    });
  },

  outcome: ({ files, affected }) => outcomeOfFiles({ files: [...files, ...affected] }),
});
