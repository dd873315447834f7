import { absolute, type Exact, power10 } from '../../expression/exact.ts';
import { parseValue, typeOf, type Value } from '../../expression/value.ts';
import { Failure } from '../../finding/failure.ts';
import type { ColumnDescription, TableDescription } from '../description.ts';
import { columnsSql } from '../dialect.ts';
import { ConstraintFailure } from '../failures.ts';
import { parseTableName, quoteTable, type TableName, tableText } from '../names.ts';
import { parentsFirst } from '../parents-first.ts';
import type { ColumnDefinition, Store, Transaction } from '../store.ts';
import { lockSchema, placed, readApplied, recordChange } from './applied.ts';

export interface ReferenceFile {
  /** The table's name. */
  readonly name: string;
  readonly path: string;
}

export interface CsvRow {
  readonly line: number;
  readonly cells: readonly string[];
}

/** Gives a CSV file's rows, the header first. */
export type ReadCsv = (path: string) => AsyncIterable<CsvRow> | Iterable<CsvRow>;

const TEXT = typeOf('text');

/** Seeds each table that has not been seeded and holds no rows, and gives their names. */
export async function seedReference(
  store: Store,
  files: readonly ReferenceFile[],
  readCsv: ReadCsv,
): Promise<string[]> {
  if (files.length === 0) return [];
  const applied = await readApplied(store, 'seed');
  const seeded: string[] = [];
  const due = files.filter(({ name }) => !applied.has(name));
  for (const file of await inSeedingOrder(store, due)) {
    const rows: CsvRow[] = [];
    for await (const row of readCsv(file.path)) rows.push(row);
    try {
      if (await store.transaction((transaction) => seed(transaction, file, rows))) seeded.push(file.name);
    } catch (error) {
      if (error instanceof ConstraintFailure) await blameLine(store, file, rows, error);
      throw error;
    }
  }
  return seeded;
}

async function inSeedingOrder(store: Store, files: readonly ReferenceFile[]): Promise<ReferenceFile[]> {
  const parents = new Map<ReferenceFile, string[]>();
  for (const file of files) {
    const table = await store.transaction((transaction) => transaction.describe(parseTableName(file.name)));
    parents.set(file, table?.foreignKeys.flatMap(({ references }) => [references.name, tableText(references)]) ?? []);
  }
  return parentsFirst(files, ({ name }, child) => parents.get(child)!.includes(name));
}

async function seed(
  transaction: Transaction,
  file: ReferenceFile,
  [header, ...rows]: readonly CsvRow[],
): Promise<boolean> {
  if ((await lockSchema(transaction, 'seed')).has(file.name)) return false;
  if (!header) throw new Failure('usage', `${file.path}: the file is empty, but its first line must name the columns`);
  await recordChange(transaction, 'seed', file.name);
  const name = parseTableName(file.name);
  const headings = header.cells.map((cell) => cell.trim());
  const table =
    (await transaction.describe(name)) ??
    (await createTable(transaction, name, headings).catch((error: unknown) => {
      throw placed(`${file.path}:${header.line}`, error);
    }));
  if ((await transaction.query(`select 1 from ${quoteTable(table.table)} limit 1`)).length > 0) return false;

  const fault = (row: CsvRow, message: string): Failure => new Failure('usage', `${file.path}:${row.line}: ${message}`);
  const columns = headings.map((heading, place) => {
    const column =
      table.columns.find((candidate) => candidate.name === heading) ??
      table.columns.find((candidate) => candidate.name.toLowerCase() === heading.toLowerCase());
    if (!column) throw fault(header, `${file.name} has no column "${heading}"`);
    if (headings.indexOf(heading) !== place) throw fault(header, `the column "${heading}" comes twice`);
    return { description: column, ...definitionOf(column, rows, place) };
  });
  const values = rows.map((row) => {
    if (row.cells.length !== columns.length)
      throw fault(row, `${row.cells.length} values for ${columns.length} columns`);
    return columns.map(({ name, type, description }, place) => {
      const text = row.cells[place]!;
      const value = text === '' ? null : parseValue(type.kind === 'text' ? text : text.trim(), type);
      if (value !== undefined && fits(value, description)) return value;
      throw fault(row, `"${text}" does not fit the column ${name}, which is ${description.nativeType.toLowerCase()}`);
    });
  });
  await transaction.appendRows(table.table, columns, values);
  return true;
}

async function createTable(
  transaction: Transaction,
  table: TableName,
  headings: readonly string[],
): Promise<TableDescription> {
  const columns = headings.map((name) => ({ name, type: TEXT }));
  await transaction.run(`create table ${quoteTable(table)} (${columnsSql(transaction.dialect, columns)})`);
  return (await transaction.describe(table))!;
}

/** A type that is not one of ours goes as text, for the store to read. */
function definitionOf(
  { name, type, precision }: ColumnDescription,
  rows: readonly CsvRow[],
  place: number,
): ColumnDefinition {
  if (type?.kind !== 'decimal' || precision !== null) return { name, type: { ...(type ?? TEXT), precision: 38 } };
  // An unlimited numeric takes the scale of its longest value.
  const scale = rows.reduce((most, row) => Math.max(most, row.cells[place]?.trim().split('.')[1]?.length ?? 0), 0);
  return { name, type: typeOf('decimal', scale) };
}

/** The store checks the range of a binary integer, which is not a number of digits. */
function fits(value: Value, { size, precision, bits }: ColumnDescription): boolean {
  if (typeof value === 'string') return size === null || [...value].length <= size;
  return value === null || precision === null || bits !== null || absolute(value as Exact) < power10(precision);
}

/** DuckDB never says which row broke a constraint. So this finds the shortest start of the file that is refused. */
async function blameLine(
  store: Store,
  file: ReferenceFile,
  rows: readonly CsvRow[],
  failure: ConstraintFailure,
): Promise<never> {
  let good = 1;
  let bad = rows.length;
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    try {
      await store.transaction((transaction) => seed(transaction, file, rows.slice(0, middle)), { mode: 'roll-back' });
      good = middle;
    } catch (error) {
      if (!(error instanceof ConstraintFailure)) throw error;
      [bad, failure] = [middle, error];
    }
  }
  throw placed(`${file.path}:${rows[bad - 1]!.line}`, failure);
}
