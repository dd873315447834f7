import * as z from 'zod';
import { importContract } from '../../contract/interface/import.ts';
import { importFile } from '../../engine/receive/import.ts';
import { bind } from '../../engine/tables/bind.ts';
import { Failure } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { isLineage } from '../../load/columns.ts';
import type { TableDescription } from '../../store/description.ts';
import { LEDGER_SCHEMA, parseTableName, quoteTable } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { dryRun, reason } from '../arguments.ts';
import { arrivingFiles } from '../exchange/arriving.ts';
import { inputFile } from '../files/input-file.ts';
import { operation } from '../operation.ts';
import { withEngine } from '../premises/engine.ts';
import { openReadyStore } from '../premises/store.ts';
import { outcomeOfFiles } from '../results/file.ts';

const input = z.strictObject({
  table: z.string().min(1).describe('the table to change'),
  file: z.string().min(1).describe('a CSV or .xlsx file whose first row names columns of the table'),
  key: z
    .string()
    .optional()
    .describe("the columns that find a row, with commas between; by default the table's own key")
    .meta({ placeholder: 'columns' }),
  replace: z.boolean().default(false).describe('also remove every row that the file does not have'),
  append: z.boolean().default(false).describe('add every row, and match none'),
  sheet: z.string().optional().describe('the sheet to read, where there are several').meta({ placeholder: 'name' }),
  encoding: z.string().optional().describe("the file's encoding, if it is not UTF-8").meta({ placeholder: 'name' }),
  dateOrder: z
    .enum(['day-first', 'month-first'])
    .optional()
    .describe('how to read a date such as 03/04/2026')
    .meta({ placeholder: 'order' }),
  decimalMark: z.enum(['.', ',']).optional().describe('the mark before decimals').meta({ placeholder: 'mark' }),
  reason,
  dryRun,
});

async function requireTable(transaction: Transaction, name: string): Promise<TableDescription> {
  const table = await transaction.describe(parseTableName(name));
  if (!table)
    throw new Failure(
      'usage',
      `the store has no table \`${name}\`; create it in schema/, or put its rows in reference/`,
    );
  if (table.view) throw new Failure('usage', `${name} is a view; name a table`);
  if (table.table.schema === LEDGER_SCHEMA)
    throw new Failure('usage', `${name} is part of the ledger, which only Waybill writes`);
  return table;
}

/** A key that the store numbers itself is seldom in a file, so another comes first. */
async function keyOf(
  transaction: Transaction,
  table: TableDescription,
  writable: readonly string[],
  asked: z.output<typeof input>,
): Promise<readonly string[]> {
  if (asked.append && (asked.key !== undefined || asked.replace))
    throw new Failure('usage', '--append goes with neither --key nor --replace');
  if (asked.append) return [];
  const named = asked.key?.split(',').map((name) => name.trim());
  const unknown = named?.find((name) => !writable.includes(name));
  if (unknown !== undefined)
    throw new Failure('usage', `--key: ${asked.table} has no column \`${unknown}\`${suggestion(unknown, writable)}`);
  const own = [table.primaryKey, ...table.uniqueKeys].find((key) =>
    key?.columns.every((name) => writable.includes(name)),
  );
  const key = named ?? own?.columns ?? (writable.length === 1 ? writable : []);
  if (key.length > 0 || asked.replace) return key;
  if ((await transaction.query(`select 1 from ${quoteTable(table.table)} limit 1`)).length === 0) return [];
  throw new Failure('usage', `${asked.table} has no key to match rows by; say --key COLUMNS, --append or --replace`);
}

export const importRows = operation({
  summary: "Add and update a table's rows from a CSV or .xlsx file.",
  role: 'operator',
  input,

  async run(asked, context) {
    const given = inputFile(asked.file, context.workspace.directory);
    const store = await openReadyStore(context);
    const [file] = await arrivingFiles(context, [given], false);
    return withEngine(context, store, { kind: 'import', ...asked, givesWay: true }, async (engine) => {
      const bound = await engine.transact(async (transaction) => {
        const table = await requireTable(transaction, asked.table);
        const columns = table.columns.filter((column) => !column.generated && !column.identity && !isLineage(column));
        const key = await keyOf(
          transaction,
          table,
          columns.map(({ name }) => name),
          asked,
        );
        return bind(transaction, importContract({ ...asked, columns, key }));
      });
      const { added, updated, removed, ...result } = await importFile(engine, bound, file!);
      const files = [{ interface: null, name: given.source.name, path: given.path, ...result }];
      return { dry_run: asked.dryRun, table: asked.table, added, updated, removed, files };
    });
  },

  outcome: outcomeOfFiles,
});
