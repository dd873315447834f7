// What the operator's acts share.
import { Failure, NotFound } from '../../finding/failure.ts';
import { audit } from '../../store/ledger/acts.ts';
import { type FileEntry, findFile, groupOf } from '../../store/ledger/files.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';

export async function requireFile(transaction: Transaction, id: number): Promise<FileEntry> {
  const entry = await findFile(transaction, id);
  if (!entry) throw new NotFound(`the ledger has no file ${id}; \`waybill files\` lists them`);
  return entry;
}

/** The file, and then its group. */
export function lookUp(engine: Engine, id: number): Promise<[FileEntry, FileEntry[]]> {
  return engine.transact(async (transaction) => {
    const entry = await requireFile(transaction, id);
    const group = await groupOf(transaction, entry);
    // Another act may commit between the two statements, and the file's status must be the one that its group has.
    return [group.find((file) => file.id === id) ?? entry, group];
  });
}

/** Refuses an act that only makes sense for a file that came in. */
export function requireInbound({ direction, status }: FileEntry): void {
  if (direction === 'inbound') return;
  const instead: Partial<Record<FileEntry['status'], string>> = {
    pending: '`resolve --as ignored` cancels it before it goes',
    unknown: '`resolve --as delivered` or `--as pending` settles it',
  };
  const advice = instead[status] ?? '`redeliver` sends the same bytes again, and `send` makes a new file';
  throw new Failure('refused', `it is an outbound file, and deliveries are never undone; ${advice}`);
}

/** Runs an act, which says whether it did anything. One that did nothing, or was refused, is audited all the same. */
export async function audited(engine: Engine, id: number, act: () => Promise<boolean>): Promise<boolean> {
  const note = (result: string): Promise<void> =>
    engine.transact((transaction) => audit(transaction, engine.intent, `file ${id}`, result));
  try {
    const acted = await act();
    if (!acted) await note('nothing to do');
    return acted;
  } catch (error) {
    if (!(error instanceof Failure) || error.kind !== 'refused') throw error;
    await note(`refused: ${error.message}`);
    throw new Failure(
      'refused',
      `cannot ${engine.intent.kind === 'backout' ? 'back out' : engine.intent.kind} file ${id}: ${error.message}`,
    );
  }
}
