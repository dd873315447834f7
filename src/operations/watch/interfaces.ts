import * as z from 'zod';
import type { Interface } from '../../contract/interface/model.ts';
import { inForce } from '../../contract/versions.ts';
import { ContractFailure, NotFound } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { pausesOf } from '../../store/ledger/pauses.ts';
import { builtInFormats } from '../../workspace/contract-files.ts';
import type { Contracts } from '../../workspace/contracts.ts';
import { stemOf } from '../../workspace/folders.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { readLedger } from '../premises/store.ts';
import type { Interfaces } from '../results/interfaces.ts';

function summaryOf(contracts: Contracts, name: string, paused: boolean): Interfaces['interfaces'][number] {
  let contract: Interface | undefined;
  let problem: string | null = null;
  try {
    contract = contracts.interface(name);
  } catch (error) {
    if (!(error instanceof ContractFailure)) throw error;
    problem = error.message;
  }
  const kinds = inForce(contract?.kinds ?? [], null).map(({ name, match = null, layout }) => ({
    name,
    match,
    layout: layout.name,
    format: layout.framing.format,
  }));
  return {
    name,
    description: contract?.description ?? null,
    inbound: kinds.length > 0,
    outbound: contract?.send !== undefined,
    paused,
    kinds,
    tables: [...(contract?.tables ?? [])],
    problem,
  };
}

export const interfaces = operation({
  summary: "List the workspace's interfaces.",
  role: 'viewer',
  input: z.strictObject({}),

  async run(_, context): Promise<Interfaces> {
    const { contracts } = context.workspace;
    const paused = await readLedger(context, pausesOf);
    return { interfaces: contracts.interfaceNames().map((name) => summaryOf(contracts, name, paused.has(name))) };
  },
});

/** On the command line a contract may be a path. From afar it must be the name of one that the workspace has. */
export function requireNamed({ workspace: { contracts } }: Context, input: Readonly<Record<string, unknown>>): void {
  for (const key of ['interface', 'contract'].filter((key) => typeof input[key] === 'string')) {
    const name = String(input[key]);
    const others = key === 'contract' ? [...contracts.paths('layouts'), ...builtInFormats()].map(stemOf) : [];
    const names = [...contracts.interfaceNames(), ...others];
    if (!names.includes(name))
      throw new NotFound(`the workspace has no ${key} named \`${name}\`${suggestion(name, names)}`);
  }
}
