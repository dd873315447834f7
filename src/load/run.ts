import type { Step } from '../contract/interface/model.ts';
import type { TableDescription } from '../store/description.ts';
import type { Effect, UndoNote } from '../store/ledger/effects.ts';
import type { Slot } from './columns.ts';
import type { Frame } from './formula.ts';

/** One step, about to be carried out on its target. */
export interface Run extends Frame {
  readonly step: Step;
  readonly table: TableDescription;
  /** The table's quoted name. */
  readonly target: string;
  readonly slots: readonly Slot[];
  /** The id that its effect will have in the ledger, which marks its rows in the shadow table. */
  readonly effect: number;
  /** A subquery of the rows that the step takes, less those ignored so far. */
  incoming(): string;
}

export interface Counts {
  readonly added: number;
  readonly updated: number;
  readonly removed: number;
}

/** A step is not sound where it has added faults too late to leave their rows out. Its work must be rolled back. */
export type Done =
  | { readonly sound: false }
  | {
      readonly sound: true;
      readonly mode: Effect['mode'];
      readonly counts: Counts;
      /** The rows that its rules were judged on. */
      readonly merged: string;
      readonly undo: UndoNote;
      /** A table of what it changed, if a later step reads that. */
      readonly changes?: string;
      /** Where a newer file holds every set that the step would replace, that file. */
      readonly outdoneBy?: number;
    };
