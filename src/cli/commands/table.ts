import * as z from 'zod';
import { Failure } from '../../finding/failure.ts';
import { operation } from '../../operations/operation.ts';
import type { EditableTable, TableRows } from '../../operations/results/table.ts';
import { addRow, editRow, listTables, removeRow, tableRows } from '../../operations/tables/tables.ts';
import { command } from '../command.ts';
import { drawPaging, drawPerformed, drawValue } from '../terminal/declared.ts';
import type { Line } from '../terminal/line.ts';
import type { Screen } from '../terminal/screen.ts';
import { drawTable, titled } from '../terminal/table.ts';

function drawTables(tables: readonly EditableTable[], screen: Screen): Line[] {
  if (tables.length === 0) return ['The workspace has no editable tables. waybill.yaml lists them under `editable`.'];
  const rows = tables.map(({ name, key, columns, add, remove, role }) => [
    name,
    key.join(', '),
    columns.flatMap((column) => (column.editable ? column.name : [])).join(', '),
    [add && 'add', remove && 'remove'].filter(Boolean).join(', '),
    role,
  ]);
  return drawTable(titled(['Table', 'Key', 'Editable', 'Rows', 'Role']), rows, screen);
}

function drawRows({ table, rows, offset, total }: TableRows, screen: Screen): Line[] {
  const heads = table.columns.map(({ name, type }) => ({
    title: name,
    align: type === 'integer' || type === 'decimal' ? ('right' as const) : ('left' as const),
  }));
  const next = offset + rows.length;
  return [
    ...drawTable(
      heads,
      rows.map(({ values }) => table.columns.map(({ name }) => drawValue(values[name]))),
      screen,
    ),
    drawPaging(offset, rows.length, next < total && `--offset ${next}`, total),
  ];
}

const { version, ...editing } = editRow.input.shape;

export const tableCommand = command({
  operation: operation({
    summary: "List the editable tables or one's rows, or add, edit or remove a row.",
    role: 'operator',
    input: tableRows.input
      .extend({
        change: z.enum(['add', 'edit', 'remove']).optional().describe('add, edit or remove'),
        ...editing,
        ifVersion: version.meta({ ...version.meta(), placeholder: 'version' }),
      })
      .partial({ table: true }),
    async run({ table, change, ifVersion, ...asked }, context) {
      if (table === undefined) return listTables.run({}, context);
      if (change === undefined) return tableRows.run({ ...asked, table }, context);
      if (change === 'add' && ifVersion) throw new Failure('usage', '--if-version goes with edit or remove');
      const given = { ...asked, table, version: ifVersion };
      return { add: addRow, edit: editRow, remove: removeRow }[change].run(given, context);
    },
  }),
  positional: ['table', 'change', 'values'],
  examples: [
    'waybill table branch --filter 0049',
    "waybill table branch add fad=004926 --reason 'opened today'",
    "waybill table payment_item edit item_id=177 description='State pension'",
  ],
  draw(result, screen) {
    if ('tables' in result) return drawTables(result.tables, screen);
    return 'rows' in result ? drawRows(result, screen) : drawPerformed(result);
  },
});
