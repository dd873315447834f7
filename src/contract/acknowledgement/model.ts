// How an interface answers the files that it receives, and reads the answers to those that it sends.
import type { Expression } from '../../expression/tree.ts';
import type { Timetable } from '../calendar.ts';
import type { Field, Layout } from '../model.ts';

/** Each name in it is a key: `file.status`, `RECORD.FIELD`, or that of a `Total`. */
export type Term = Expression<string>;

export interface Total {
  readonly key: string;
  readonly name: 'count' | 'sum' | 'min' | 'max';
  /** The record type that it ranges over. Null for `count(*)`. */
  readonly record: string | null;
  readonly value?: Term;
  readonly filter?: Term;
}

/** What some terms need from a file's own bytes. */
export interface Needs {
  /** As `RECORD.FIELD`. */
  readonly fields: readonly string[];
  readonly totals: readonly Total[];
}

export interface Entry {
  readonly field: Field;
  readonly value: Term;
  /** Whether it holds words of ours or the file's, which are made to fit. Any other value that does not fit is an error. */
  readonly prose: boolean;
}

export interface Acknowledge {
  readonly layout: Layout;
  /** An endpoint's name. */
  readonly to: string;
  readonly statuses: readonly string[];
  readonly fileName: readonly Entry[];
  readonly records: readonly {
    readonly name: string;
    readonly forEachFinding: boolean;
    readonly where?: Term;
    readonly entries: readonly Entry[];
  }[];
  readonly needs: Needs;
}

export interface Answers {
  readonly layout: Layout;
  /** An endpoint's name. */
  readonly from: string;
  readonly match?: readonly string[];
  /** Pairs, as text. */
  readonly key: readonly { readonly ours: Term; readonly theirs: Term }[];
  /** Null where the whole answer is about one file. */
  readonly each: string | null;
  readonly hash?: Term;
  readonly accepted?: Term;
  readonly refused?: Term;
  readonly reason?: { readonly value: Term; readonly each: string | null };
  /** Of the file that was sent, and of its answer. */
  readonly ourNeeds: Needs;
  readonly theirNeeds: Needs;
  readonly settleMilliseconds: number;
  readonly mostBytes: number;
  readonly by?: Timetable;
  readonly withinMilliseconds?: number;
}
