// A checked interface: which files it takes, how they are known, the rules that need tables, and the steps that load them.

import type { Expression } from '../../expression/tree.ts';
import type { ValueType } from '../../expression/value.ts';
import type { Acknowledge, Answers, Needs } from '../acknowledgement/model.ts';
import type { OwnCalendar } from '../calendar.ts';
import type { Field, Layout } from '../model.ts';
import type { Send } from '../send/model.ts';
import type { Version } from '../versions.ts';
import type { Unwrap } from '../wrapping.ts';
import type { Expectation } from './expect.ts';
import type { FollowUp } from './follow-ups.ts';
import type { Keep } from './keep.ts';
import type { Receive } from './receive.ts';

export interface Interface extends OwnCalendar {
  readonly name: string;
  readonly description?: string;
  /** In the order that a batch loads them, each in all its versions, oldest first. An interface that only sends has none. */
  readonly kinds: readonly FileKind[];
  readonly parts?: Parts;
  readonly expect?: Expectation;
  readonly followUps: readonly FollowUp[];
  readonly receive?: Receive;
  readonly unwrap?: Unwrap;
  readonly send?: Send;
  readonly acknowledge?: Acknowledge;
  readonly answers?: Answers;
  readonly keep?: Keep;
  /** Every table that it reads or writes, as the contract names it. */
  readonly tables: readonly string[];
  /**
   * Checks the contract again, against the store's tables. Until then a column that no step writes has no type,
   * so only a bound interface can be loaded.
   */
  bind(catalogue: Catalogue): Interface;
}

/** What the contract needs to know of a table. Undefined if there is no such table. */
export type Catalogue = (table: string) => readonly CatalogueColumn[] | undefined;

export interface CatalogueColumn {
  readonly name: string;
  /** Null for a type of the store's own, such as a UUID. */
  readonly type: ValueType | null;
  readonly generated: boolean;
  readonly sensitive?: boolean;
}

export interface Parts {
  /** Finds the mark in a file's name, with the groups `part` and `parts`. */
  readonly mark: RegExp;
  readonly waitMilliseconds: number;
  /** As the contract has it. */
  readonly wait: string;
}

export interface FileKind extends Version {
  /** The names that it takes, as a pattern with `*` and `?`. Without one it takes any. */
  readonly match?: string;
  readonly layout: Layout;
  /** By record type. */
  readonly nesting: readonly Nesting[];
  readonly businessDate?: Formula;
  readonly sequence?: Formula;
  readonly countedAs?: Formula;
  /** Null where every delivery is loaded. */
  readonly identity: readonly Formula[] | null;
  /** The record type that fails alone, or null where any error rejects the file. */
  readonly unit: number | null;
  readonly order?: Formula;
  readonly rules: readonly Rule[];
  readonly steps: readonly Step[];
  /** What its acknowledgement needs of its records. */
  readonly answerNeeds?: Needs;
}

export interface Nesting {
  /** Whether a file has at most one, so that its fields are facts of the file. */
  readonly single: boolean;
  /** The repeating types that can enclose it, innermost first. */
  readonly ancestors: readonly number[];
}

export interface Formula {
  readonly text: string;
  readonly tree: Expression<Name>;
  /** The names outside its aggregates, and those that its aggregates take from the row in hand. */
  readonly reads: readonly Name[];
  /** The name that it consists of, if it is no more than that. */
  readonly only?: Name;
  readonly sensitive: boolean;
}

/** What a name in an interface's expression stands for. */
export type Name =
  | FieldName
  /** One value for the whole file, such as `file.name`, `header.created` or `count(content)`. */
  | { readonly of: 'fact'; readonly key: string; readonly type: ValueType }
  /** A column of the step's target, before or after the merge. */
  | { readonly of: 'old' | 'new'; readonly column: string }
  /** A column of a step's source, where that is a table or another step's changes. */
  | { readonly of: 'input'; readonly side: 'old' | 'new' | 'either'; readonly table: string; readonly column: string }
  | { readonly of: 'rows'; readonly count: 'added' | 'updated' | 'removed' }
  | { readonly of: 'lookup'; readonly table: string; readonly column: string; readonly match: readonly Match[] }
  | Aggregate
  /** Inside an aggregate: a field or column of what it ranges over. */
  | { readonly of: 'each-field'; readonly record: number; readonly field: Field }
  | { readonly of: 'each-column'; readonly column: string };

/** A field of the record in hand, or of one that encloses it. */
interface FieldName {
  readonly of: 'field';
  readonly record: number;
  readonly field: Field;
}

export interface Aggregate {
  readonly of: 'aggregate';
  readonly name: 'count' | 'sum' | 'min' | 'max';
  /** A record type, or a table. */
  readonly over: number | string;
  readonly value?: Expression<Name>;
  readonly filter?: Expression<Name>;
  readonly reads: readonly Name[];
}

export interface Match {
  readonly column: string;
  readonly value: Formula;
}

export interface Rule {
  readonly test:
    | { readonly of: 'check'; readonly formula: Formula }
    | { readonly of: 'in'; readonly table: string; readonly match: readonly Match[] }
    | { readonly of: 'unique'; readonly values: readonly Formula[] };
  readonly when?: Formula;
  /** Whether it is judged for each row, or once for the file. */
  readonly each: boolean;
  /** The record type that it is judged for, where it belongs to no step. */
  readonly record?: number;
  /** What a finding marks, and `use` replaces. */
  readonly subject?: { readonly name: string; readonly value: Formula; readonly field?: Field };
  readonly verdict: Verdict;
  readonly use?: Formula;
  /** Whether a stored row that breaks it stays as it is. It is then judged only on rows that would change. */
  readonly keeps?: boolean;
  readonly message: readonly (string | Formula)[];
}

export type Verdict = 'reject' | 'warn' | 'ignore' | 'hold';

export interface Step {
  readonly index: number;
  readonly source:
    | { readonly of: 'record'; readonly record: number }
    | { readonly of: 'changes'; readonly step: number }
    | { readonly of: 'table'; readonly table: string; readonly among?: Among };
  readonly when?: Formula;
  readonly where?: Formula;
  readonly into: string;
  readonly assignments: readonly Assignment[];
  /** Columns, each of which has an assignment. Empty where the step only adds rows. */
  readonly key: readonly string[];
  readonly replace?: Replace;
  readonly newest?: Formula;
  /** Where a step with a key stores its version. */
  readonly versionColumn?: string;
  readonly repeats: 'reject' | 'identical' | 'in-order' | 'first' | 'last';
  readonly keep: 'none' | 'absent' | 'empty' | 'all';
  readonly missing: 'insert' | 'reject' | 'ignore';
  readonly asSent: boolean;
  /** Whether it removes the rows that its key finds. */
  readonly removes: boolean;
  readonly onChange?: OnChange;
  readonly numbering?: Numbering;
  readonly rules: readonly Rule[];
}

/** Narrows a table to the rows that match one of an earlier step's changes. */
export interface Among {
  readonly step: number;
  readonly where?: Formula;
  readonly match: readonly Match[];
}

export interface OnChange {
  /** Each has an assignment, whose default is the value to set. */
  readonly columns: readonly string[];
  /** Those whose change does not count. */
  readonly except: readonly string[];
}

export interface Numbering {
  readonly column: string;
  readonly within: readonly string[];
  readonly by: readonly Formula[];
  /** Whether every row is numbered from 1. Otherwise those new to a group follow the rows that it has. */
  readonly afresh: boolean;
}

export interface Assignment {
  readonly column: string;
  readonly value?: Formula;
  /** Takes the place of null. */
  readonly default?: Formula;
}

export interface Replace {
  /** The columns that make a set, each of which has an assignment. With none, the set is the whole table. */
  readonly columns: readonly string[];
  /** What names the sets. The file, or an enclosing record type, can name a set that has no rows. */
  readonly owner: 'file' | 'row' | number;
}
