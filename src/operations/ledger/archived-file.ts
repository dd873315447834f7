import type { Interface } from '../../contract/interface/model.ts';
import type { Layout } from '../../contract/model.ts';
import type { Engine } from '../../engine/engine.ts';
import { layoutOf, mayHoldSecrets } from '../../engine/inspect/subject.ts';
import { requireBytes } from '../../engine/prune/pruned.ts';
import { requireFile } from '../../engine/repair/repair.ts';
import { Failure } from '../../finding/failure.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import type { Context } from '../context.ts';
import { withEngine } from '../premises/engine.ts';
import { openLedger } from '../premises/store.ts';

export interface ArchivedFile {
  readonly file: FileEntry;
  readonly layout?: Layout;
  /** Whether this caller must not see it as it is. */
  readonly masked: boolean;
}

/** A file stays in the ledger after its contract has been broken or removed. */
export function contractIfAny({ workspace }: Context, name: string): Interface | undefined {
  try {
    return workspace.contracts.interface(name);
  } catch (error) {
    if (error instanceof Failure && error.kind === 'usage') return undefined;
    throw error;
  }
}

export async function withArchivedFile<T>(
  context: Context,
  kind: string,
  id: number,
  work: (engine: Engine, archived: ArchivedFile) => Promise<T>,
): Promise<T> {
  return withEngine(context, await openLedger(context), { kind, dryRun: false }, async (engine) => {
    const file = await engine.transact((transaction) => requireFile(transaction, id));
    requireBytes(file);
    const contract = contractIfAny(context, file.interface);
    const layout = layoutOf(contract, file);
    return work(engine, { file, layout, masked: context.caller.role === 'viewer' && mayHoldSecrets(contract, layout) });
  });
}
