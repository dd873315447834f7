// What the rest of the engine does about something that has been pruned.
import { Failure } from '../../finding/failure.ts';
import type { Effect } from '../../store/ledger/effects.ts';
import type { FileEntry } from '../../store/ledger/files.ts';
import type { Transaction } from '../../store/store.ts';
import type { Engine } from '../engine.ts';

const pruned = (what: string, at: string, key: string): Failure =>
  new Failure('refused', `${what} were pruned on ${at.slice(0, 10)}, as \`keep.${key}\` asks`);

export function requireBytes({ id, pruned_at }: FileEntry): void {
  if (pruned_at) throw pruned(`the bytes of file ${id}`, pruned_at, 'bytes');
}

export const isPruned = (effect: Effect): boolean =>
  effect.mode !== 'use' && Boolean(effect.undo_pruned_at ?? effect.rows_pruned_at);

/** Refuses to undo these effects, or to add to them, once part of what they left has gone. */
export function requireUnpruned(effects: readonly Effect[]): void {
  const effect = effects.find(isPruned);
  if (effect?.rows_pruned_at) throw pruned('its rows', effect.rows_pruned_at, 'rows');
  if (effect) throw pruned('its undo copies', effect.undo_pruned_at!, 'undo');
}

/**
 * For files that are being entered, by their ids. Bytes that were pruned and have come again are kept again. They were
 * archived before the transaction had its locks, so the pruning may have removed the new copy as well.
 */
export async function reclaim(transaction: Transaction, engine: Engine, first: number, last = first): Promise<void> {
  const these = `hash in (select content from waybill.file where id between ${first} and ${last}
    union all select plain from waybill.file where id between ${first} and ${last} and direction = 'outbound')`;
  const again = await transaction.query<{ hash: string }>(
    `select hash from waybill.content where pruned_at is not null and ${these}`,
  );
  if (again.length === 0) return;
  for (const { hash } of again) {
    if (engine.dryRun || (await engine.archive.has(hash))) continue;
    throw new Failure('outside', 'An older file with the same bytes was pruned at that very moment. Try again.');
  }
  await transaction.run(`update waybill.content set pruned_at = null, removed = null where ${these}`);
}

/** When each part of a file was last pruned, in UTC. */
export async function prunedParts(transaction: Transaction, file: FileEntry) {
  const ofEffects = `from waybill.effect where file_id = $2 and undone_by is null and mode <> 'use'`;
  const [times] = await transaction.query<Record<'undo' | 'rows' | 'findings', string | null>>(
    `select (select max(undo_pruned_at) ${ofEffects}) as "undo", (select max(rows_pruned_at) ${ofEffects}) as "rows",
       findings_pruned_at as findings from waybill.file where id = $1`,
    [file.id, file.group_id],
  );
  return Object.entries({ bytes: file.pruned_at, ...times }).flatMap(([what, at]) =>
    at ? { what, at: `${at}Z` } : [],
  );
}
