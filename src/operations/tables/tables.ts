// The reference tables that the workspace lets people edit.
import * as z from 'zod';
import { labelOf } from '../../contract/parameter.ts';
import { pairsOf } from '../../engine/action/arguments.ts';
import { type Edit, editSheet } from '../../engine/action/edit.ts';
import { openSheet, type Sheet, searchRows } from '../../engine/action/sheet.ts';
import { NotFound } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { isDrawn } from '../../load/columns.ts';
import type { Store } from '../../store/store.ts';
import { sensitiveIn } from '../access/masking.ts';
import { dryRun, reason } from '../arguments.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';
import { withEngine } from '../premises/engine.ts';
import { openReadyStore } from '../premises/store.ts';
import { performed } from '../results/action.ts';
import type { EditableColumn, EditableTable, EditResult, TableRows } from '../results/table.ts';
import { limit, offset, requireRole, values } from './parameters.ts';

const table = z.string().min(1).describe('a table that waybill.yaml lists under `editable`');

/** Those of these names, with the store that has them. */
async function openSheets(context: Context, names: readonly string[]): Promise<[Store, ...Sheet[]]> {
  const { editable } = context.workspace.settings();
  const unknown = names.find((name) => !Object.hasOwn(editable, name));
  if (unknown !== undefined)
    throw new NotFound(
      `waybill.yaml has no editable table \`${unknown}\`${suggestion(unknown, Object.keys(editable))}`,
    );
  const store = await openReadyStore(context);
  const sensitive = sensitiveIn(context.workspace);
  return store.transaction(
    async (transaction) => {
      const sheets: Sheet[] = [];
      for (const name of names) sheets.push(await openSheet(transaction, name, editable[name]!, sensitive));
      return [store, ...sheets];
    },
    { mode: 'read-only' },
  );
}

const hiddenIn = ({ sensitive }: Sheet, { caller }: Context): readonly string[] =>
  caller.role === 'viewer' ? sensitive : [];

function tableResult(sheet: Sheet, context: Context): EditableTable {
  const { name, declared, key } = sheet;
  const { title = labelOf(name), description = null, role, add, remove } = declared;
  const columns = sheet.columns.map((column) => ({
    name: column.name,
    type: (column.type?.kind ?? 'text') as EditableColumn['type'],
    required: (!column.nullable || key.includes(column.name)) && column.default === null && !isDrawn(column),
    editable: sheet.editable.includes(column.name),
    masked: hiddenIn(sheet, context).includes(column.name),
  }));
  return { name, title, description, role, add, remove, key, columns };
}

export const listTables = operation({
  summary: "List the workspace's editable tables.",
  role: 'viewer',
  input: z.strictObject({}),

  async run(_, context) {
    const [, ...sheets] = await openSheets(context, Object.keys(context.workspace.settings().editable));
    return { tables: sheets.map((sheet) => tableResult(sheet, context)) };
  },
});

export const tableRows = operation({
  summary: "List an editable table's rows.",
  role: 'viewer',
  input: z.strictObject({
    table,
    filter: z
      .string()
      .regex(/^[^\0]*$/, 'expected text')
      .optional()
      .describe('only rows with this text in some column')
      .meta({ placeholder: 'text' }),
    offset,
    limit,
  }),

  async run(asked, context): Promise<TableRows> {
    const [store, sheet] = await openSheets(context, [asked.table]);
    const search = { ...asked, hidden: hiddenIn(sheet!, context) };
    const found = await store.transaction((transaction) => searchRows(transaction, sheet!, search), {
      mode: 'read-only',
    });
    return { table: tableResult(sheet!, context), ...found, offset: asked.offset };
  },
});

const row = z.strictObject({ table, values, reason, dryRun });
const storedRow = row.extend({
  version: z.string().min(1).optional().describe("the row's version when it was read; refuse if it has changed since"),
});

async function changeRow(
  change: Edit['change'],
  asked: z.output<typeof storedRow>,
  context: Context,
): Promise<EditResult> {
  const [store, sheet] = await openSheets(context, [asked.table]);
  requireRole(context, sheet!.declared.role, `changing ${asked.table}`);
  const edit = { change, pairs: pairsOf(asked.values), version: asked.version };
  const [outcome, now] = await withEngine(context, store, { kind: 'edit', ...asked }, (engine) =>
    editSheet(engine, sheet!, edit),
  );
  return { table: asked.table, ...performed(outcome, asked.dryRun), row: now ?? null };
}

export const addRow = operation({
  summary: 'Add a row to an editable table.',
  role: 'operator',
  input: row,
  run: (asked, context) => changeRow('add', asked, context),
});

export const editRow = operation({
  summary: 'Change a row of an editable table. The values are its key, and the columns to change.',
  role: 'operator',
  input: storedRow,
  run: (asked, context) => changeRow('edit', asked, context),
});

export const removeRow = operation({
  summary: 'Remove the row with this key from an editable table.',
  role: 'operator',
  input: storedRow,
  run: (asked, context) => changeRow('remove', asked, context),
});
