import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { FileKind, Formula, Interface, Rule, Step } from '../../contract/interface/model.ts';
import { isNumeric, parseValue, typeOf } from '../../expression/value.ts';
import { ContractFailure } from '../../finding/failure.ts';
import { isLineage } from '../../load/columns.ts';
import type { ColumnDescription, TableDescription } from '../../store/description.ts';
import { literal } from '../../store/dialect.ts';
import { zonedTime } from '../../store/ledger/rows.ts';
import { parseTableName, quoteName, quoteTable } from '../../store/names.ts';
import type { Dialect, Transaction } from '../../store/store.ts';
import { hiddenColumns, hiddenFrom } from '../access/masking.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { readLedger } from '../premises/store.ts';
import type { Found } from '../results/search.ts';
import { tracedRows } from './trace.ts';

/** More might not fit the type in which numbers are compared. */
const MAX_DIGITS = 18;

const input = z.strictObject({
  text: z
    .string()
    .trim()
    .min(1, 'it is empty')
    .max(300)
    .regex(/^[^\0]*$/, 'it holds a zero byte')
    .describe("part of a file's name, a file's number, a key's whole value, or COLUMN=VALUE"),
  everywhere: z
    .boolean()
    .default(false)
    .describe('look in every column, and not only in keys; this reads whole tables'),
  limit: z
    .int()
    .min(1)
    .max(200)
    .default(20)
    .describe('the most files, and rows of a table')
    .meta({ placeholder: 'count' }),
});
type Asked = z.output<typeof input>;

async function filesLike(
  transaction: Transaction,
  { text, limit }: Asked,
): Promise<Pick<Found, 'files' | 'more_files'>> {
  const id = /^\d{1,15}$/.test(text) ? text : 0;
  const rows = await transaction.query<Found['files'][number]>(
    `select id, interface, direction, name, status, business_date, received_at from waybill.file
     where strpos(lower(name), lower($1)) > 0 or id = ${id} order by id = ${id} desc, id desc limit ${limit + 1}`,
    [text],
  );
  const files = rows.slice(0, limit).map((row) => ({ ...row, received_at: zonedTime(row.received_at) }));
  return { files, more_files: rows.length > limit };
}

/** Undefined where no value of the column can be written so. */
function equals(dialect: Dialect, column: ColumnDescription, text: string): string | undefined {
  const name = `t.${quoteName(column.name)}`;
  if (!column.type) return `cast(${name} as text) = ${literal(dialect, text, typeOf('text'))}`;
  if (isNumeric(column.type) && text.length > MAX_DIGITS) return undefined;
  const value = parseValue(text, column.type);
  return value === undefined
    ? undefined
    : `${name} = ${literal(dialect, value, typeOf(column.type.kind, column.type.scale))}`;
}

function keyValuesOf({ test }: Rule): readonly Formula[] {
  if (test.of === 'in') return test.match.map(({ value }) => value);
  return test.of === 'unique' ? test.values : [];
}

/** A step's key, and the columns that hold what an `in` or `unique` rule names. */
function stepKeys(kind: FileKind, { key, rules, assignments }: Step): string[] {
  const named = [...kind.rules, ...rules].flatMap(keyValuesOf).flatMap(({ only }) => only ?? []);
  const ruled = assignments.filter(({ column, value }) =>
    named.some((name) => (name.of === 'new' ? name.column === column : isDeepStrictEqual(name, value?.only))),
  );
  return [...key, ...ruled.map(({ column }) => column)];
}

function keysOf(table: TableDescription, declared: readonly string[]): string[] {
  const own = [table.primaryKey, ...table.uniqueKeys].flatMap((key) => key?.columns ?? []);
  return [...declared, ...own];
}

async function rowsLike(
  transaction: Transaction,
  context: Context,
  [name, declared]: readonly [string, readonly string[]],
  { text, everywhere, limit }: Asked,
): Promise<Found['tables']> {
  const table = await transaction.describe(parseTableName(name));
  if (!table) return [];
  const hidden = hiddenColumns(context, table);
  const keys = keysOf(table, declared);
  const [, named, value] = /^(\w+) *= *(.+)$/s.exec(text) ?? [];
  const tests = table.columns
    .filter((column) => !hidden.has(column.name) && !isLineage(column))
    .flatMap((column) => {
      const sought = column.name === named?.toLowerCase() ? value : (everywhere || keys.includes(column.name)) && text;
      const sql = sought && equals(transaction.dialect, column, sought);
      return sql ? [{ column: column.name, sql }] : [];
    });
  if (tests.length === 0) return [];
  const condition = `(${tests.map(({ sql }) => sql).join(' or ')})`;
  // Most tables have no such row, and tracing costs more than looking.
  const any = await transaction.query(`select 1 from ${quoteTable(table.table)} t where ${condition} limit 1`);
  if (any.length === 0) return [];
  const rows = await tracedRows(transaction, table, condition, limit + 1, hidden);
  return [
    { table: name, columns: tests.map(({ column }) => column), rows: rows.slice(0, limit), more: rows.length > limit },
  ];
}

/** While a contract is broken it is in doubt which columns are sensitive, so a viewer finds only files. */
function searchable(context: Context): Interface[] {
  try {
    hiddenFrom(context);
    return context.workspace.contracts.soundInterfaces();
  } catch (error) {
    if (error instanceof ContractFailure) return [];
    throw error;
  }
}

export const search = operation({
  summary: 'Find files by name, and rows by a business key, each with the file and line that made it.',
  role: 'viewer',
  input,

  run: (asked, context) =>
    readLedger(context, async (transaction): Promise<Found> => {
      const steps = searchable(context).flatMap(({ kinds }) =>
        kinds.flatMap((kind) => kind.steps.map((step) => ({ into: step.into, keys: stepKeys(kind, step) }))),
      );
      const tables: Found['tables'] = [];
      for (const name of new Set(steps.map(({ into }) => into))) {
        const own = steps.filter(({ into }) => into === name).flatMap(({ keys }) => keys);
        tables.push(...(await rowsLike(transaction, context, [name, own], asked)));
      }
      return { text: asked.text, ...(await filesLike(transaction, asked)), tables };
    }),
});
