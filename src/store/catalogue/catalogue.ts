// Everything that a store defines, as SQL that makes it again. duckdb.ts and postgres.ts each read one.
import type { TableName } from '../names.ts';
import type { Transaction } from '../store.ts';

/** In the order that they can usually be made. */
const definitionKinds = [
  'schema',
  'extension',
  'type',
  'sequence',
  'function',
  'table',
  'partition',
  'inheritance',
  'view',
  'materialized view',
  'foreign key',
  'index',
  'trigger',
  'rule',
  'policy',
  'row security',
  'comment',
] as const;

export interface Definition extends Required<TableName> {
  readonly kind: (typeof definitionKinds)[number];
  /** In the store's own dialect. It may be several statements. */
  readonly sql: string;
  /** For what would get in the way of putting rows back. */
  readonly drop?: string | null;
}

export interface SequenceState extends Required<TableName> {
  /** The value that it gave last or, unless that is `used`, the one that it gives next. */
  readonly value: string;
  readonly used: boolean;
}

/** What a `ColumnDescription` does not tell. */
export interface ColumnSource {
  readonly schema: string;
  readonly table: string;
  readonly column: string;
  /** The SQL that computes it. */
  readonly expression: string | null;
  /** The name of the sequence that numbers it. */
  readonly sequence: string | null;
}

export interface Catalogue {
  /** Where a name with no schema is. */
  readonly home: string;
  readonly definitions: readonly Definition[];
  readonly sequences: readonly SequenceState[];
  readonly sources: readonly ColumnSource[];
}

/** Sequences know nothing of snapshots, so each is at least as far on as the transaction's rows. */
export async function readCatalogue(transaction: Transaction): Promise<Catalogue> {
  const reader = await (transaction.dialect.name === 'duckdb' ? import('./duckdb.ts') : import('./postgres.ts'));
  const [home] = await transaction.query<{ name: string }>('select current_schema() as name');
  const { definitions, ...rest } = await reader.catalogueOf(transaction);
  const rank = ({ kind }: Definition): number => definitionKinds.indexOf(kind);
  return { home: home!.name, definitions: definitions.toSorted((a, b) => rank(a) - rank(b)), ...rest };
}

export const tablesIn = ({ definitions }: Pick<Catalogue, 'definitions'>): Definition[] =>
  definitions.filter(({ kind }) => kind === 'table');
