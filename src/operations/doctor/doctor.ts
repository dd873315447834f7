import * as z from 'zod';
import { archiveIn } from '../../archive/shelf.ts';
import { Failure } from '../../finding/failure.ts';
import type { StoreAddress } from '../../workspace/store-address.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { vaultOf } from '../premises/archive.ts';
import { openLedger } from '../premises/store.ts';
import { checkChannels } from './channel.ts';
import { type Check, checked } from './check.ts';
import { checkEndpoint, endpointsOf, PROBE, probeName } from './endpoint.ts';

export interface Diagnosis {
  readonly checks: readonly Check[];
}

/** A URL is not shown, since a password may be anywhere in it. */
const placeOf = (address: StoreAddress): string => (address.kind === 'duckdb' ? address.path : 'PostgreSQL');

function checkStore(context: Context): Promise<Check> {
  return checked('store', 'store', async (trial) => {
    trial.at(placeOf(context.workspace.storeAddress()));
    const store = await openLedger(context);
    trial.passed('connect');
    await store.transaction(async (transaction) => {
      await transaction.query('select id from waybill.file limit 1');
      trial.passed('read');
      // It changes no row, but a replica or a user who may only read is refused.
      await transaction.run('delete from waybill.file where false');
    });
    trial.passed('write');
  });
}

function checkArchive(workspace: Workspace): Promise<Check> {
  return checked('archive', 'archive', async (trial) => {
    const vault = await vaultOf(workspace);
    trial.at(vault.place);
    const { notes } = archiveIn(async () => vault);
    const name = probeName();
    await notes.write(name, PROBE);
    trial.passed('write');
    await trial.part(async () => {
      if (!PROBE.equals(await notes.read(name))) throw new Failure('outside', `${vault.place} gave back other bytes`);
      trial.passed('read');
      // On S3, a user who may not list is refused when asking after a file that is not there.
      await vault.has(probeName());
    });
    await vault.remove(name);
    trial.passed('remove');
  });
}

/** What a broken contract asks of its endpoints is not known, so the rest of the report may leave that out. */
async function brokenInterfaces({ contracts }: Workspace): Promise<Check[]> {
  const all = contracts
    .interfaceNames()
    .map((name) => checked('interface', name, async () => void contracts.interface(name)));
  return (await Promise.all(all)).filter(({ problems }) => problems.length > 0);
}

export const doctor = operation({
  summary: 'Try the store, the archive, every endpoint and every alert channel, and say what is wrong.',
  role: 'operator',
  input: z.strictObject({
    notify: z.boolean().default(false).describe('also send a test message to each channel that takes alerts'),
  }),

  async run({ notify }, context): Promise<Diagnosis> {
    const { workspace } = context;
    const declared = Object.keys(workspace.settings().endpoints);
    const contracts = workspace.contracts.soundInterfaces();
    const endpoints = [...new Set([...declared, ...contracts.flatMap(endpointsOf)])];
    const checks = await Promise.all([
      checkStore(context),
      checkArchive(workspace),
      ...endpoints.map((name) => checkEndpoint(workspace, name, contracts)),
      ...checkChannels(context, contracts, notify),
      brokenInterfaces(workspace),
    ]);
    return { checks: checks.flat() };
  },

  outcome({ checks }) {
    const kinds = checks.flatMap(({ problems }) => problems.map(({ kind }) => kind));
    return kinds.includes('outside') ? 'outside' : (kinds[0] ?? 'well');
  },
});
