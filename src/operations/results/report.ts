import type { ReportColumn } from '../../engine/report/part.ts';
import type { Plain } from '../../store/store.ts';
import type { Role } from '../operation.ts';
import type { ParameterResult } from './parameter.ts';

export type { ReportColumn };

export interface ReportSummary {
  readonly name: string;
  readonly title: string;
  readonly description: string | null;
  /** The least that may run it. */
  readonly role: Role;
}

export interface ReportPart {
  readonly name: string;
  readonly title: string | null;
  /** Null for a table. Each `y` column is a series. */
  readonly chart: { readonly kind: 'bar' | 'line'; readonly x: string; readonly y: readonly string[] } | null;
  readonly columns: readonly ReportColumn[];
  readonly rows: readonly (readonly Plain[])[];
  readonly offset: number;
  /** Whether rows follow this page. They are never counted, since that would run the query twice. */
  readonly more: boolean;
}

export interface ReportResult extends ReportSummary {
  /** Each with the value that was used. */
  readonly parameters: readonly (ParameterResult & { readonly value: string | null })[];
  readonly parts: readonly ReportPart[];
}
