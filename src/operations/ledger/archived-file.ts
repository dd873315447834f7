import type { Layout } from '../../contract/model.ts';
import type { Engine } from '../../engine/engine.ts';
import { layoutOf, mayHoldSecrets } from '../../engine/inspect/subject.ts';
import { requireBytes } from '../../engine/prune/pruned.ts';
import { requireFile } from '../../engine/repair/repair.ts';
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

export async function withArchivedFile<T>(
  context: Context,
  kind: string,
  id: number,
  work: (engine: Engine, archived: ArchivedFile) => Promise<T>,
): Promise<T> {
  return withEngine(context, await openLedger(context), { kind, dryRun: false }, async (engine) => {
    const file = await engine.transact((transaction) => requireFile(transaction, id));
    requireBytes(file);
    // A file stays in the ledger after its contract has been broken or removed.
    const contract = context.workspace.contracts.interfaceIfSound(file.interface);
    const layout = layoutOf(contract, file);
    return work(engine, { file, layout, masked: context.caller.role === 'viewer' && mayHoldSecrets(contract, layout) });
  });
}
