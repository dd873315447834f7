import type { FindingCode } from './codes.ts';

export type Severity = 'error' | 'warning';

/** A line of the file, made printable and masked, with the stretch of it that is at fault. */
export interface Excerpt {
  readonly text: string;
  /** Where the mark starts in `text`, from 0. */
  readonly from: number;
  readonly width: number;
}

/** One fault in a file. Sensitive values are masked before a finding is made, so any finding may be shown or stored. */
export interface Finding {
  readonly severity: Severity;
  readonly code: FindingCode;
  /** From 1. Null where the fault is the whole file's, such as its name. */
  readonly line: number | null;
  readonly column: number | null;
  readonly record: string | null;
  readonly field: string | null;
  readonly message: string;
  readonly expected?: string;
  readonly found?: string;
  readonly cause?: string;
  readonly excerpt?: Excerpt;
  /** The table that lacks a row and, where one column should hold `found`, that column. */
  readonly lookup?: { readonly table: string; readonly column?: string };
  /** The ordinal of the record at fault. Absent where no one record can be blamed, so the whole file fails. */
  readonly ordinal?: number;
  /** How many faults of this kind the entry stands for, itself included. */
  count: number;
  /** The line of the last of them, when there are several. */
  lastLine?: number;
}

/** A fault of the whole file, which has no place in it. */
export function fileFinding(code: FindingCode, message: string, severity: Severity = 'error'): Finding {
  return { severity, code, line: null, column: null, record: null, field: null, message, count: 1 };
}
