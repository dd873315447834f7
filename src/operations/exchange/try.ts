import * as z from 'zod';
import { type Arriving, receive } from '../../engine/receive/receive.ts';
import type { Bound } from '../../engine/tables/bind.ts';
import { readyInterface } from '../../engine/tables/ready.ts';
import { Failure } from '../../finding/failure.ts';
import { inputFile } from '../files/input-file.ts';
import { operation } from '../operation.ts';
import { withEngine } from '../premises/engine.ts';
import { openSchema } from '../premises/store.ts';
import { outcomeOfFiles } from '../results/file.ts';
import { actedOn, type LedgerFile } from '../results/ledger.ts';
import { arrivingFiles } from './arriving.ts';

export type TriedFile = Omit<LedgerFile, 'id' | 'batch'>;

/** A contract under which every file is read at once, though its name be taken or its other parts missing. */
export function unhindered(bound: Bound): Bound {
  const kinds = bound.contract.kinds.map((kind) => ({ ...kind, identity: null }));
  return { ...bound, contract: { ...bound.contract, parts: undefined, kinds } };
}

export const tryFiles = operation({
  summary: "Give files' findings under all of an interface's rules. Nothing is loaded, archived or recorded.",
  role: 'operator',
  input: z.strictObject({
    interface: z.string().min(1).describe("one of the workspace's interfaces"),
    files: z.array(z.string().min(1)).min(1).describe('the files to try'),
  }),

  async run(input, context): Promise<{ files: TriedFile[] }> {
    const { workspace } = context;
    const contract = workspace.contracts.interface(input.interface);
    if (contract.kinds.length === 0) throw new Failure('usage', `${contract.name} only sends files`);
    const inputs = input.files.map((path) => inputFile(path, workspace.directory));
    const arriving = await arrivingFiles(context, inputs, false);
    const store = await openSchema(context);
    const rehearse = (files: readonly Arriving[], adapt = (bound: Bound): Bound => bound) =>
      withEngine(context, store, { kind: 'load', dryRun: true }, async (engine) => {
        const ids = await receive(engine, adapt(await readyInterface(engine, contract)), files);
        return (await actedOn(engine, ids, true)).files;
      });

    const files: TriedFile[] = [];
    for (const [at, { id: _, batch: __, ...file }] of (await rehearse(arriving)).entries()) {
      const unread = file.status === 'waiting' || file.findings.some(({ code }) => code === 'known-file');
      const [read] = unread ? await rehearse([arriving[at]!], unhindered) : [];
      files.push(read ? { ...file, records: read.records, findings: [...file.findings, ...read.findings] } : file);
    }
    return { files };
  },

  outcome: outcomeOfFiles,
});
