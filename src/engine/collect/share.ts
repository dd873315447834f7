// Offers the files that are due to other nodes. Whatever they leave is taken here, where a fault has its alert.
import type { Interface } from '../../contract/interface/model.ts';
import { sourcesIn } from '../../store/ledger/sources.ts';
import type { Engine } from '../engine.ts';
import { loadsSideBySide } from '../judge/side-by-side.ts';
import { readyInterface } from '../tables/ready.ts';
import type { Due } from './due.ts';
import { type Inbox, openInbox } from './inbox.ts';
import { take } from './take.ts';

/** Gives the files that are still to be taken. */
export async function shareOut({ engine, contract, folder }: Inbox, due: readonly Due[]): Promise<readonly Due[]> {
  if (!engine.share || due.length < 2 || !loadsSideBySide(await readyInterface(engine, contract))) return due;
  await engine.share(engine, contract.name, new Map(due.map((file) => [file.entry.name, file])));
  const sources = await engine.transact((transaction) => sourcesIn(transaction, folder));
  return due.filter(({ entry, after }) => (sources.get(entry.name)?.version ?? after) === after);
}

/** `file` is one that `shareOut` offered. */
export async function takeShared(engine: Engine, contract: Interface, file: unknown): Promise<void> {
  await take(await openInbox(engine, contract), [file as Due]);
}
