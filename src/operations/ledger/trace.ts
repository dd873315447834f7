import * as z from 'zod';
import { MASK } from '../../codec/judge/wording.ts';
import { tableKey } from '../../contract/interface/sensitive.ts';
import { targetsOf } from '../../engine/tables/targets.ts';
import { Failure, NotAllowed } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { withOrigins } from '../../load/origins.ts';
import type { TableDescription } from '../../store/description.ts';
import { LEDGER_SCHEMA, parseTableName, quoteName, quoteText } from '../../store/names.ts';
import type { Transaction } from '../../store/store.ts';
import { hiddenColumns } from '../access/masking.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { readLedger } from '../premises/store.ts';
import type { TracedRow } from '../results/search.ts';

/** The rows `t` that meet an SQL condition, each with the file and line that last wrote it. */
export async function tracedRows(
  transaction: Transaction,
  table: TableDescription,
  condition: string,
  limit: number,
  hidden: ReadonlySet<string>,
): Promise<TracedRow[]> {
  const found = await transaction.query(`${await withOrigins(transaction, table, condition)} limit ${limit}`);
  const ids = [0, ...found.map((row) => Number(row._file_id ?? 0))];
  const files = await transaction.query<{ id: number; name: string }>(
    `select id, name from waybill.file where id in (${ids.join(', ')})`,
  );
  const names = new Map(files.map(({ id, name }) => [id, name]));
  return found.map(({ _file_id, _line, ...row }) => {
    const name = names.get(Number(_file_id));
    for (const column of hidden) if (column in row) row[column] = MASK;
    if (name === undefined) return { file: null, name: null, line: null, row };
    return { file: Number(_file_id), name, line: Number(_line) || null, row };
  });
}

/** Any other table or view is for an admin, as it is in SQL: a view could show a sensitive column under another name. */
function refuseForeign({ caller, workspace }: Context, name: string, { table }: TableDescription): void {
  if (caller.role === 'admin') return;
  const loaded = workspace.contracts.interfaces().flatMap(targetsOf).map(tableKey);
  if (table.schema === LEDGER_SCHEMA || !loaded.includes(tableKey(name)))
    throw new NotAllowed(`no interface loads ${name}, so only an admin may look into it`);
}

export const trace = operation({
  summary: "Find the file and line that last wrote each of a table's rows that have these values.",
  role: 'viewer',
  input: z.strictObject({
    table: z.string().min(1).describe('a table that an interface loads'),
    where: z
      .array(z.string().regex(/^[^=]+=/, 'expected COLUMN=VALUE'))
      .min(1)
      .describe('COLUMN=VALUE'),
    limit: z.int().min(1).max(10_000).default(20).describe('the most rows to list').meta({ placeholder: 'count' }),
  }),

  run: ({ table: name, where, limit }, context) =>
    readLedger(context, async (transaction) => {
      const table = await transaction.describe(parseTableName(name));
      if (!table) throw new Failure('usage', `the store has no table \`${name}\``);
      refuseForeign(context, name, table);
      const hidden = hiddenColumns(context, table);
      const columns = table.columns.map((column) => column.name);
      const tests = where.map((test) => {
        const [, column = '', value = ''] = /^([^=]+)=(.*)$/s.exec(test)!;
        if (!columns.includes(column))
          throw new Failure('usage', `${name} has no column \`${column}\`${suggestion(column, columns)}`);
        if (hidden.has(column)) throw new NotAllowed(`${column} is sensitive, so a viewer cannot search by it`);
        return `t.${quoteName(column)} = ${quoteText(value)}`;
      });
      return { table: name, rows: await tracedRows(transaction, table, tests.join(' and '), limit, hidden) };
    }),
});
