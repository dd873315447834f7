// What the contract wants done with a source, given what became of its files.

import { nameFrom } from '../../contract/companion.ts';
import type { FileStatus } from '../../store/ledger/files.ts';
import type { KnownSource } from '../../store/ledger/sources.ts';
import type { Inbox } from './inbox.ts';

export interface Destination {
  readonly folder?: string;
  readonly name: string;
  readonly replace?: boolean;
}

export const hasFile = ({ files }: KnownSource, status: FileStatus): boolean =>
  files.some((file) => file.status === status);

/** Whether every file that it holds has its entry. */
export const isTaken = ({ state, files, members }: KnownSource): boolean =>
  state === 'taken' && files.length === members;

export function fateOf({ receive }: Inbox, source: KnownSource): 'leave' | 'delete' | Destination {
  if (!isTaken(source) || hasFile(source, 'waiting') || hasFile(source, 'backed-out')) return 'leave';
  const outcome = (['rejected', 'held'] as const).find((status) => hasFile(source, status)) ?? 'accepted';
  const way = receive[outcome];
  if (typeof way === 'string') return way;
  const name = nameFrom(way.rename ?? '{name}', source.former_name ?? source.name, { id: source.file_id! });
  // A new name in the same folder tells another program that the file is good, which an ignored one may not be.
  const ignored = outcome === 'accepted' && hasFile(source, 'ignored');
  if (way.move === undefined && (ignored || name === source.name)) return 'leave';
  return { folder: way.move, name, replace: way.replace };
}
