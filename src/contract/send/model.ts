// How an interface makes files from rows. In its formulas, an `input` or a `lookup` names its table by an alias.

import type { Timetable, WorkingDays } from '../calendar.ts';
import type { Assignment, Formula, Match, Rule } from '../interface/model.ts';
import type { Field, Layout } from '../model.ts';
import type { Version } from '../versions.ts';
import type { Wrap } from '../wrapping.ts';

export interface Send {
  /** An endpoint's name. */
  readonly to: string;
  readonly wrap?: Wrap;
  /** Absent for an outbox, whose rows go as they fall due. */
  readonly daily?: Daily;
  readonly sequence: 'daily' | 'running';
  /** In the order that they are sent, each in all its versions, oldest first. */
  readonly messages: readonly MessageType[];
  /** Every table that it reads or marks, as the contract names it. */
  readonly tables: readonly string[];
}

export interface Daily extends WorkingDays {
  readonly at: Timetable;
  readonly ready?: Formula | { readonly sql: string };
  readonly watchMilliseconds: number;
}

export interface MessageType extends Version {
  /** The `kind` of its files. */
  readonly name: string;
  readonly layout: Layout;
  /** The rows that are due. Its `where` is judged before they are grouped. */
  readonly due: RowSource;
  /** The column that holds a row's business date. */
  readonly date?: string;
  readonly group: readonly string[];
  readonly sum: readonly string[];
  readonly rules: readonly SendRule[];
  readonly per: 'row' | readonly string[];
  /** The record type that stands for a due row. */
  readonly record: number;
  readonly fileName: readonly Filling[];
  readonly parts: readonly Part[];
  /** Whether a character that XML forbids is replaced, where it would otherwise stop its row. */
  readonly mendsXml: boolean;
  readonly marks: readonly Mark[];
  readonly about: readonly Subject[];
  readonly after: readonly Subject[];
}

export interface RowSource {
  /** A nested source goes by its record type's name, and the due rows by their table's. */
  readonly alias: string;
  readonly table: string;
  readonly on: readonly Match[];
  readonly where?: Formula;
  readonly lookups: ReadonlyMap<string, readonly Match[]>;
  readonly order: readonly { readonly value: Formula; readonly descending: boolean }[];
  /** Empty where the table's own key serves. */
  readonly key: readonly string[];
}

/** What a file holds, as a tree in the file's order. */
export type Part = RecordPart | RowsPart;

/** One record from the row in hand, and then those inside it. */
export interface RecordPart {
  readonly of: 'record';
  readonly record: number;
  readonly position: number;
  readonly where?: Formula;
  readonly fillings: readonly Filling[];
  readonly parts: readonly Part[];
}

/** Its parts, once for each row of a source. */
export interface RowsPart {
  readonly of: 'rows';
  readonly source: RowSource;
  readonly parts: readonly Part[];
}

/** These are settled as each file is made, so the store cannot compute with them. */
export const LATE_FACTS = ['file.sequence', 'file.stamp'] as const;
export type LateFact = (typeof LATE_FACTS)[number];

export interface Filling {
  readonly field: Field;
  readonly value: Formula | LateFact;
  /** The field is left out unless this is true. */
  readonly when?: Formula;
}

export interface SendRule extends Pick<Rule, 'test' | 'when' | 'message'> {
  readonly withholds: boolean;
  /** What the rows that it leaves out are called. */
  readonly label: string;
}

export interface Mark {
  readonly source: RowSource;
  readonly where?: Formula;
  /** Null where the rows are removed. */
  readonly set: readonly Assignment[] | null;
}

export interface Subject {
  readonly name: string;
  readonly values: readonly Formula[];
}
