import type { Value, ValueType } from '../expression/value.ts';
import type { Finding } from '../finding/finding.ts';

/** A declared count or total of the whole file, beside the computed one. */
export interface Total {
  readonly record: string;
  readonly field: string;
  readonly declared: string | null;
  readonly computed: string | null;
}

/** What is known of a file. It grows as the file is read, and is whole after the last batch. */
export interface Report {
  readonly name: string;
  /** `name`, `stem`, `extension` and the fields of the layout's name template. */
  readonly file: Readonly<Record<string, { readonly type: ValueType; readonly value: Value }>>;
  /** Records read, by type. */
  readonly records: Record<string, number>;
  /** Lines of no known type. */
  unknownRecords: number;
  readonly totals: Total[];
  /** Folded, in the order of their lines. */
  readonly findings: Finding[];
  /** Faults, each counted. */
  errors: number;
  warnings: number;
  /** Whether some error belongs to no one record, such as broken structure, so that no part of the file can be trusted. */
  broken: boolean;
  /** Whether it ends inside a record or an element, or without a record that must come. */
  cutShort: boolean;
}
