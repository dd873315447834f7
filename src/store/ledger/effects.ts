import type { Plain, Transaction } from '../store.ts';
import { insertRows } from './rows.ts';

/** What one step of one act did to one table. A `create` only added missing rows, and a `use` only relied on some. */
export interface Effect {
  readonly id: number;
  readonly act_id: number;
  /** The first of the parts that were loaded together, and null for an import. */
  readonly file_id: number | null;
  /** The step's place in its contract. */
  readonly step: number;
  /** As `schema.table`, quoted. */
  readonly target: string;
  readonly mode: 'append' | 'upsert' | 'create' | 'replace' | 'use';
  readonly added: number;
  readonly updated: number;
  readonly removed: number;
  readonly undo: UndoNote;
  readonly undo_pruned_at?: string | null;
  readonly rows_pruned_at?: string | null;
}

export interface UndoNote {
  /** The table that holds its old rows and keys. An append to a table with `_file_id` needs none. */
  readonly shadow?: string;
  /** The columns by which its rows are found again: a key, or those that make a set. */
  readonly match: readonly string[];
  readonly written: readonly string[];
  /** The columns whose hash finds a row in `waybill.origin`. A table with `_file_id` needs none. */
  readonly traced?: readonly string[];
  /** Its rows as it left them. An append straight from the file has none, since the file itself says what they were. */
  readonly fingerprint?: Fingerprint;
}

export interface Fingerprint {
  readonly columns: readonly string[];
  readonly rows: number;
  /** The sum of the rows' hashes, so that the fingerprints of two sets of rows add up. */
  readonly sum: string;
  /** The hash of a fixed row. Where this differs, the store has changed how it hashes and only `rows` can be compared. */
  readonly method: string;
}

export async function saveEffects(transaction: Transaction, effects: readonly Effect[]): Promise<void> {
  await insertRows(
    transaction,
    'effect',
    effects.map((effect) => ({ ...effect, undo: JSON.stringify(effect.undo) })),
  );
}

/** The effects not yet undone that meet an SQL condition, oldest first. */
export async function standingEffects(
  transaction: Transaction,
  condition: string,
  parameters: readonly Plain[],
): Promise<Effect[]> {
  const rows = await transaction.query<Omit<Effect, 'undo'> & { undo: string }>(
    `select id, act_id, file_id, step, target, mode, added, updated, removed, undo, undo_pruned_at, rows_pruned_at
     from waybill.effect where undone_by is null and ${condition} order by id`,
    parameters,
  );
  return rows.map((row) => ({ ...row, undo: JSON.parse(row.undo) }));
}

export const effectsOf = (transaction: Transaction, groupId: number): Promise<Effect[]> =>
  standingEffects(transaction, 'file_id = $1', [groupId]);
