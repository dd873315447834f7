import * as z from 'zod';
import { Failure } from '../finding/failure.ts';
import { suggestion } from '../finding/nearest.ts';
import { withOrigins } from '../load/origins.ts';
import { selectFiles } from '../store/ledger/files.ts';
import { parseTableName, quoteName, quoteText } from '../store/names.ts';
import { operation } from './operation.ts';
import { openLedger } from './store.ts';

export const trace = operation({
  summary: "Find the file and line that last wrote each of a table's rows that have these values.",
  role: 'operator',
  input: z.strictObject({
    table: z.string().min(1).describe('a table that an interface loads'),
    where: z
      .array(z.string().regex(/^[^=]+=/, 'expected COLUMN=VALUE'))
      .min(1)
      .describe('COLUMN=VALUE'),
    limit: z.int().min(1).default(20).describe('the most rows to list').meta({ placeholder: 'count' }),
  }),

  async run({ table: name, where, limit }, context) {
    const store = await openLedger(context);
    return store.transaction(
      async (transaction) => {
        const table = await transaction.describe(parseTableName(name));
        if (!table) throw new Failure('usage', `the store has no table \`${name}\``);
        const columns = table.columns.map((column) => column.name);
        const tests = where.map((test) => {
          const [, column = '', value = ''] = /^([^=]+)=(.*)$/s.exec(test)!;
          if (!columns.includes(column))
            throw new Failure('usage', `${name} has no column \`${column}\`${suggestion(column, columns)}`);
          return `t.${quoteName(column)} = ${quoteText(value)}`;
        });
        const found = await transaction.query(
          `${await withOrigins(transaction, table, tests.join(' and '))} limit ${limit}`,
        );
        const files = await selectFiles(
          transaction,
          `f.id in (${[0, ...found.map((row) => Number(row._file_id ?? 0))].join(', ')})`,
        );
        const rows = found.map(({ _file_id, _line, ...row }) => {
          const file = files.find(({ id }) => id === _file_id);
          return { file: file?.id ?? null, name: file?.name ?? null, line: (file && Number(_line)) || null, row };
        });
        return { table: name, rows };
      },
      { mode: 'read-only' },
    );
  },
});
