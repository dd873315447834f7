import type { FileKind } from '../contract/interface/model.ts';
import type { Value } from '../expression/value.ts';
import type { TableDescription } from '../store/description.ts';
import { quoteTable } from '../store/names.ts';
import type { Transaction } from '../store/store.ts';
import type { Faults } from './faults.ts';
import type { Stage } from './stage.ts';

/** The values that hold for a whole file, by the names that expressions give them. */
export type Facts = Map<string, Value>;

/** The store's tables, by the names that the contract gives them. */
export type Tables = ReadonlyMap<string, TableDescription>;

/** One file, or the parts of one, being loaded in one transaction. */
export interface Work {
  readonly transaction: Transaction;
  readonly kind: FileKind;
  readonly tables: Tables;
  readonly act: number;
  /** By file id. The first stands for them all in the ledger's effects and claims. Rows with no file have the id 0. */
  readonly files: ReadonlyMap<number, Facts>;
  /** Whether the file's other records were settled by an earlier act, so that only the failed ones are staged. */
  readonly resumed: boolean;
  readonly stage: Stage;
  readonly faults: Faults;
  /** Where there is no file: the tables whose rows must not change between being read and the commit. */
  readonly locked?: ReadonlySet<string>;
}

export const firstFile = (work: Work): number => work.files.keys().next().value!;

/** Keeps a query's rows until the transaction ends, and gives the quoted name of their table. */
export async function materialise(transaction: Transaction, stem: string, query: string): Promise<string> {
  const table = quoteTable(await transaction.temporary(stem, { as: query }));
  await analyse(transaction, table);
  return table;
}

/** From a sample of 1,200 rows. With PostgreSQL's usual 30,000, this was two fifths of a load of 20,000 wide rows. */
export async function analyse(transaction: Transaction, table: string): Promise<void> {
  if (transaction.dialect.needsAnalyze)
    await transaction.script(`set local default_statistics_target = 4; analyze ${table}`);
}

/** A target that has grown since it was analysed seems tiny, and the planner then searches this table for each of its rows. */
export async function index(transaction: Transaction, table: string, columns: readonly string[]): Promise<void> {
  if (transaction.dialect.needsIndexes && columns.length > 0)
    await transaction.script(`create index on ${table} (${columns.join(', ')})`);
}

export async function countRows(transaction: Transaction, from: string): Promise<number> {
  const [row] = await transaction.query<{ total: number }>(`select count(*) as total from ${from}`);
  return row!.total;
}

/** The work's files as rows, in the shape of a record's. */
export function fileRows(work: Work): string {
  const nothing = ['_row', '_ordinal', '_unit', '_line'].map((name) => `cast(null as bigint) as ${name}`).join(', ');
  const rows = [...work.files.keys()].map((id) => `select cast(${id} as bigint) as _file_id, ${nothing}`);
  return `(${rows.join(' union all ')})`;
}
