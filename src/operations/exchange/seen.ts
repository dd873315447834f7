import * as z from 'zod';
import { openInbox } from '../../engine/collect/inbox.ts';
import { markSeen } from '../../engine/collect/seen.ts';
import { jobLock } from '../../engine/pass/job.ts';
import { Failure } from '../../finding/failure.ts';
import { dryRun, interfaceName, reason } from '../arguments.ts';
import { operation } from '../operation.ts';
import { withEngine } from '../premises/engine.ts';
import { openLedger } from '../premises/store.ts';

export interface Seen {
  readonly interface: string;
  readonly endpoint: string;
  readonly seen: readonly { readonly name: string; readonly size: number }[];
  readonly dry_run: boolean;
}

export const seen = operation({
  summary: "Record the files now in an interface's folder as seen, so that they are never collected.",
  role: 'operator',
  input: z.strictObject({
    interface: interfaceName,
    names: z.array(z.string().min(1)).default([]).describe('only these names, which may hold * and ?'),
    reason,
    dryRun,
  }),

  async run(input, context): Promise<Seen> {
    context.workspace.require();
    const contract = context.workspace.contracts.interface(input.interface);
    const { name, receive } = contract;
    if (!receive) throw new Failure('usage', `${name} has no \`receive\`, so it collects nothing`);
    const entries = await withEngine(context, await openLedger(context), { kind: 'seen', ...input }, (engine) =>
      engine.exclusive(jobLock('collect', name), async () => markSeen(await openInbox(engine, contract), input.names)),
    );
    const files = entries.map((entry) => ({ name: entry.name, size: entry.size }));
    return { interface: name, endpoint: receive.from, seen: files, dry_run: input.dryRun };
  },
});
