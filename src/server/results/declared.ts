// The results of a workspace's own actions, reports and tables, as the OpenAPI document gives them.
import * as z from 'zod';
import { plainResult } from '../../operations/results/search.ts';
import { changes, count, text } from './files.ts';
import { role } from './running.ts';

const parameter = z.object({
  name: z.string(),
  label: z.string(),
  description: text,
  type: z.string(),
  required: z.boolean(),
  list: z.boolean(),
  default: text,
  choices: z.array(z.object({ value: z.string(), label: z.string() })).nullable(),
});
const declared = z.object({ name: z.string(), description: text, role });
const titled = declared.extend({ title: z.string() });
const column = z.object({ name: z.string(), type: z.string(), masked: z.boolean() });
const performed = z.object({ dry_run: z.boolean(), changes, sql_rows: count, warnings: z.array(z.string()) });

export const actionsResult = z.object({ actions: z.array(declared.extend({ parameters: z.array(parameter) })) });
export const actionResult = performed.extend({ action: z.string() });

const part = z.object({
  name: z.string(),
  title: text,
  chart: z.object({ kind: z.string(), x: z.string(), y: z.array(z.string()) }).nullable(),
  columns: z.array(column.extend({ label: z.string() })),
  rows: z.array(z.array(plainResult)),
  offset: count,
  more: z.boolean(),
});
export const reportsResult = z.object({ reports: z.array(titled) });
export const reportResult = titled.extend({
  parameters: z.array(parameter.extend({ value: text })),
  parts: z.array(part),
});

const table = titled.extend({
  add: z.boolean(),
  remove: z.boolean(),
  key: z.array(z.string()),
  columns: z.array(column.extend({ required: z.boolean(), editable: z.boolean() })),
});
const row = z.object({ values: z.record(z.string(), plainResult), version: z.string() });
export const tablesResult = z.object({ tables: z.array(table) });
export const tableResult = z.object({ table, rows: z.array(row), offset: count, total: count });
export const editResult = performed.extend({ table: z.string(), row: row.nullable() });
