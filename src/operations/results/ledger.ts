// A file's entry in the ledger, as commands give it.

import type { Engine } from '../../engine/engine.ts';
import { type Effect, standingEffects } from '../../store/ledger/effects.ts';
import { countOf, type FileEntry, selectFiles } from '../../store/ledger/files.ts';
import { findingsOf } from '../../store/ledger/findings.ts';
import { zonedTime } from '../../store/ledger/rows.ts';
import { parseTableName, tableText } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import type { FileResult } from './file.ts';

export interface TableChange extends Pick<Effect, 'added' | 'updated' | 'removed'> {
  readonly table: string;
}

export interface LedgerFile
  extends Omit<FileResult, 'reason'>,
    Pick<
      FileEntry,
      'direction' | 'balances' | 'reason' | 'kind' | 'business_date' | 'sequence' | 'size' | 'superseded_by'
    > {
  readonly id: number;
  readonly status: FileEntry['status'];
  readonly sha256: string;
  /** The name that it travelled under, where it was wrapped. `size` and `sha256` are then of that file. */
  readonly wrapped_as: string | null;
  readonly batch: number;
  readonly received_at: string;
  readonly read: number;
  readonly loaded: number;
  readonly rejected: number;
  readonly ignored: number;
  /** What it did to each table, unless that has been undone. Parts share theirs, under the first. */
  readonly changes: readonly TableChange[];
}

/** The store's usual schema goes without saying. */
export function changesOf(effects: readonly Pick<Effect, 'target' | 'added' | 'updated' | 'removed'>[]): TableChange[] {
  const changes = new Map<string, TableChange>();
  for (const { target, added, updated, removed } of effects.filter(
    (effect) => effect.added + effect.updated + effect.removed > 0,
  )) {
    const table = tableText(parseTableName(target)).replace(/^(main|public)\./, '');
    const sum = changes.get(table) ?? { added: 0, updated: 0, removed: 0 };
    changes.set(table, {
      table,
      added: sum.added + added,
      updated: sum.updated + updated,
      removed: sum.removed + removed,
    });
  }
  return [...changes.values()];
}

/** The records that it holds, and so none that were left out of an outbound file. */
function recordsOf({ direction, tally: all }: FileEntry): Record<string, number> {
  const tally = all.filter(({ outcome }) => direction === 'inbound' || outcome === 'loaded');
  const names = new Set(tally.map(({ record }) => record));
  return Object.fromEntries([...names].map((name) => [name, countOf(tally.filter(({ record }) => record === name))]));
}

export async function ledgerFiles(transaction: Transaction, entries: readonly FileEntry[]): Promise<LedgerFile[]> {
  if (entries.length === 0) return [];
  const ids = entries.map(({ id }) => id);
  const findings = await findingsOf(transaction, ids);
  const effects = new Map(ids.map((id) => [id, [] as Effect[]]));
  for (const effect of await standingEffects(transaction, `file_id in (${ids.join(', ')})`, []))
    effects.get(effect.file_id!)!.push(effect);
  return entries.map((entry) => ({
    id: entry.id,
    interface: entry.interface,
    direction: entry.direction,
    name: entry.name,
    status: entry.status,
    reason: entry.reason,
    kind: entry.kind,
    business_date: entry.business_date,
    sequence: entry.sequence,
    superseded_by: entry.superseded_by,
    batch: entry.batch_id,
    received_at: zonedTime(entry.received_at),
    size: entry.size,
    sha256: entry.content,
    wrapped_as: entry.wrapping?.plain ? entry.wrapping.outer : null,
    records: recordsOf(entry),
    read: countOf(entry.tally),
    loaded: countOf(entry.tally, 'loaded'),
    rejected: countOf(entry.tally, 'rejected'),
    ignored: countOf(entry.tally, 'ignored'),
    balances: entry.balances,
    changes: changesOf(effects.get(entry.id)!),
    findings: findings.get(entry.id) ?? [],
  }));
}

export interface Acted {
  readonly dry_run: boolean;
  /** The files that the command was given. */
  readonly files: readonly LedgerFile[];
  /** The other files whose status it changed, such as one that was superseded or a part that was waiting. */
  readonly affected: readonly LedgerFile[];
}

export function actedOn({ transact, acts, dryRun }: Engine, ids: readonly number[]): Promise<Acted> {
  const touched = acts.length > 0 ? `or f.act_id in (${acts.join(', ')})` : '';
  const given = new Set(ids);
  return transact(async (transaction) => {
    const all = await ledgerFiles(
      transaction,
      await selectFiles(transaction, `f.id in (${ids.join(', ')}) ${touched}`),
    );
    return {
      dry_run: dryRun,
      files: all.filter(({ id }) => given.has(id)),
      affected: all.filter(({ id }) => !given.has(id)),
    };
  });
}
