import * as z from 'zod';
import { withSources } from '../../engine/collect/by-hand.ts';
import { receive } from '../../engine/receive/receive.ts';
import { readyInterface } from '../../engine/tables/ready.ts';
import { dryRun, interfaceName } from '../arguments.ts';
import type { Context } from '../context.ts';
import { sizeOf } from '../files/input-file.ts';
import { operation } from '../operation.ts';
import { type Errand, withEngine } from '../premises/engine.ts';
import { openReader } from '../premises/reader.ts';
import { openSchema } from '../premises/store.ts';
import { outcomeOfFiles } from '../results/file.ts';
import { type Acted, actedOn } from '../results/ledger.ts';
import { arrivingFiles, namedFor, unwrapNamed } from './arriving.ts';

const input = z.strictObject({
  interface: interfaceName,
  files: z.array(z.string().min(1)).min(1).describe('the files to load'),
  dryRun,
});

async function loadNamed(
  asked: z.output<typeof input>,
  context: Context,
  how: Pick<Errand, 'kind' | 'routine'>,
): Promise<Acted> {
  context.workspace.require();
  const contract = context.workspace.contracts.interface(asked.interface);
  const inputs = namedFor(context, contract, asked.files);
  openReader(context, inputs);
  const arriving = await arrivingFiles(context, inputs, !asked.dryRun);
  // The first file is archived while the store opens. A failure is met when it is awaited.
  arriving[0]!.content().catch(() => {});
  const store = await openSchema(context);
  const errand = {
    ...how,
    dryRun: asked.dryRun,
    givesWay: true,
    onProgress: context.meter('Loading', sizeOf(arriving)),
  };
  return withEngine(context, store, errand, async (engine) => {
    const bound = await readyInterface(engine, contract);
    const files = await unwrapNamed(engine, contract, await withSources(engine, contract, arriving), inputs);
    const ids = await receive(engine, bound, files);
    engine.signal.throwIfAborted();
    const acted = await actedOn(engine, ids);
    return { ...acted, files: acted.files.map((file, at) => ({ ...file, path: files[at]!.path })) };
  });
}

export const load = operation({
  summary: 'Check these files and load them as one batch. They are left where they are.',
  role: 'operator',
  input,
  run: (asked, context) => loadNamed(asked, context, { kind: 'load', routine: true }),
  outcome: ({ files, affected }) => outcomeOfFiles({ files: [...files, ...affected] }),
});

/** A file that a person sent through the server did not come by its interface's usual way, so the audit trail notes it. */
export const loadUploaded = operation({
  ...load,
  summary: 'Check the uploaded files and load them as one batch.',
  run: (asked, context) => loadNamed(asked, context, { kind: 'upload' }),
});
