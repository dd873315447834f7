import * as z from 'zod';
import { type Arriving, receive } from '../../engine/receive/receive.ts';
import type { Bound } from '../../engine/tables/bind.ts';
import { readyInterface } from '../../engine/tables/ready.ts';
import { interfaceName } from '../arguments.ts';
import { operation } from '../operation.ts';
import { type Errand, withEngine } from '../premises/engine.ts';
import { openSchema } from '../premises/store.ts';
import { outcomeOfFiles } from '../results/file.ts';
import { actedOn, type LedgerFile } from '../results/ledger.ts';
import { arrivingFiles, namedFor, unwrapNamed } from './arriving.ts';

export type TriedFile = Omit<LedgerFile, 'id' | 'batch'>;

export const TRIAL: Errand = { kind: 'load', dryRun: true, routine: true, givesWay: true };

/** A contract under which every file is read at once, though its name be taken or its other parts missing. */
export function unhindered(bound: Bound): Bound {
  const kinds = bound.contract.kinds.map((kind) => ({ ...kind, identity: null }));
  return { ...bound, contract: { ...bound.contract, parts: undefined, kinds } };
}

export const tryFiles = operation({
  summary: "Give files' findings under all of an interface's rules. Nothing is loaded, archived or recorded.",
  role: 'operator',
  input: z.strictObject({
    interface: interfaceName,
    files: z.array(z.string().min(1)).min(1).describe('the files to try'),
  }),

  async run(input, context): Promise<{ files: TriedFile[] }> {
    const contract = context.workspace.contracts.interface(input.interface);
    const inputs = namedFor(context, contract, input.files);
    const arriving = await arrivingFiles(context, inputs, false);
    const store = await openSchema(context);
    const plain = await withEngine(context, store, TRIAL, (engine) => unwrapNamed(engine, contract, arriving, inputs));
    const rehearse = (files: readonly Arriving[], adapt = (bound: Bound): Bound => bound) =>
      withEngine(context, store, TRIAL, async (engine) => {
        const ids = await receive(engine, adapt(await readyInterface(engine, contract)), files);
        return (await actedOn(engine, ids)).files;
      });

    const files: TriedFile[] = [];
    for (const [at, { id: _, batch: __, ...file }] of (await rehearse(plain)).entries()) {
      const unread = file.status === 'waiting' || file.findings.some(({ code }) => code === 'known-file');
      const [read] = unread ? await rehearse([plain[at]!], unhindered) : [];
      files.push(read ? { ...file, records: read.records, findings: [...file.findings, ...read.findings] } : file);
    }
    return { files };
  },

  outcome: outcomeOfFiles,
});
