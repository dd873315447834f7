import * as z from 'zod';
import type { Report } from '../../contract/report.ts';
import { csvLines } from '../../convert/text/csv.ts';
import {
  argumentsOf,
  argumentsText,
  argumentText,
  pairsOf,
  type Settled,
  settleArguments,
} from '../../engine/action/arguments.ts';
import type { SensitiveColumns } from '../../engine/report/exposure.ts';
import { type OpenPart, openPart } from '../../engine/report/part.ts';
import { rowsOf } from '../../engine/report/query.ts';
import { Failure, NotFound } from '../../finding/failure.ts';
import { suggestion } from '../../finding/nearest.ts';
import { ConstraintFailure, SqlFailure } from '../../store/failures.ts';
import { audit } from '../../store/ledger/acts.ts';
import type { Plain, Store, Transaction } from '../../store/store.ts';
import { reports } from '../../workspace/declared.ts';
import { hiddenFrom } from '../access/masking.ts';
import { outFile } from '../arguments.ts';
import type { Context } from '../context.ts';
import { openOutput } from '../files/output-file.ts';
import { operation } from '../operation.ts';
import { openReadyStore } from '../premises/store.ts';
import type { ReportPart, ReportResult, ReportSummary } from '../results/report.ts';
import { askingOf, hasRole, limit, offset, parameterResult, requireRole, values } from './parameters.ts';

/** A chart is not paged by its reader, so it has at least this many rows. */
const CHART_ROWS = 1000;

const choice = z.strictObject({
  report: z.string().min(1).describe("the report's name"),
  values,
  part: z.string().min(1).optional().describe('only the part with this name or number').meta({ placeholder: 'name' }),
});

const summaryOf = ({ name, title, description, role }: Report): ReportSummary => ({
  name,
  title,
  description: description ?? null,
  role,
});

export const listReports = operation({
  summary: "List the workspace's reports.",
  role: 'viewer',
  input: z.strictObject({}),
  run: async (_, context) => ({
    reports: reports
      .all(context.workspace)
      .filter(({ role }) => hasRole(context, role))
      .map(summaryOf),
  }),
});

interface Opened {
  readonly store: Store;
  readonly report: Report;
  readonly settled: readonly Settled[];
  readonly parts: readonly OpenPart[];
  readonly hidden: SensitiveColumns | undefined;
}

async function openReport(asked: z.output<typeof choice>, context: Context): Promise<Opened> {
  const report = reports.named(context.workspace, asked.report);
  requireRole(context, report.role, report.name);
  const chosen = report.parts.filter(({ name }, at) => [undefined, name, String(at + 1)].includes(asked.part));
  if (chosen.length === 0) {
    const advice = suggestion(
      asked.part!,
      report.parts.map(({ name }) => name),
    );
    throw new NotFound(`${report.name} has no part \`${asked.part}\`${advice}`);
  }
  const store = await openReadyStore(context);
  const hidden = hiddenFrom(context);
  const settled = await settleArguments(
    report.parameters,
    pairsOf(asked.values),
    askingOf(context, async () => store, hidden),
  );
  const parts: OpenPart[] = [];
  for (const part of chosen) parts.push(await openPart(store, report, part, argumentsOf(settled), hidden));
  return { store, report, settled, parts, hidden };
}

/** The store's words for a query that fails on some row may quote the row. */
function withoutValues(error: unknown, { report, hidden }: Opened): never {
  const quotes = error instanceof SqlFailure || error instanceof ConstraintFailure;
  if (!quotes) throw error;
  throw new Failure(
    'usage',
    `${report.name} failed: ${hidden?.size ? 'an operator can run it to see why' : error.message}`,
  );
}

async function pageOf(transaction: Transaction, opened: OpenPart, offset: number, limit: number): Promise<ReportPart> {
  const { part, query, columns, values } = opened;
  const most = part.chart ? Math.max(limit, CHART_ROWS) : limit;
  const rows = await rowsOf(transaction, query, values, `limit ${most + 1} offset ${offset}`);
  const { name, title = null, chart = null } = part;
  return { name, title, chart, columns, rows: rows.slice(0, most), offset, more: rows.length > most };
}

export const runReport = operation({
  summary: 'Run a report that the workspace declares.',
  role: 'viewer',
  input: choice.extend({ offset, limit }),

  async run(asked, context): Promise<ReportResult> {
    const opened = await openReport(asked, context);
    const { store, report, settled, parts } = opened;
    const pages = await store
      .transaction(
        async (transaction) => {
          const read: ReportPart[] = [];
          for (const part of parts) read.push(await pageOf(transaction, part, asked.offset, asked.limit));
          return read;
        },
        { mode: 'read-only' },
      )
      .catch((error: unknown) => withoutValues(error, opened));
    const parameters = settled.map((each) => ({ ...parameterResult(each), value: argumentText(each) }));
    return { ...summaryOf(report), parameters, parts: pages };
  },
});

export const exportReport = operation({
  summary: "Write all of a report's rows as CSV or as an Excel workbook.",
  role: 'viewer',
  input: choice.extend({
    to: z
      .enum(['csv', 'xlsx'])
      .describe('csv holds one part, by default the first table; xlsx has a sheet for each')
      .meta({ placeholder: 'format' }),
    out: outFile,
  }),

  async run(asked, context) {
    if (asked.to === 'xlsx' && asked.out === undefined && context.caller.outputIsShown)
      throw new Failure('usage', 'a workbook cannot be shown on a terminal; name a file with --out');
    const opened = await openReport(asked, context);
    const { store, report, settled, parts } = opened;
    // Before any row leaves, so that a download which is cut short is in the trail too.
    const intent = context.intent('export');
    const subject = ['report', report.name, ...argumentsText(settled)].join(' ');
    await store.transaction((transaction) => audit(transaction, intent, subject, `as ${asked.to}`));

    let rows = 0;
    async function* pagesOf({ query, values }: OpenPart): AsyncIterable<readonly (readonly Plain[])[]> {
      try {
        for await (const page of store.inspect(`select ${values} from ${query.from}`, query.parameters)) {
          rows += page.rows.length;
          yield page.rows;
        }
      } catch (error) {
        withoutValues(error, opened);
      }
    }
    const output = await openOutput(asked.out, context);
    if (asked.to === 'xlsx') {
      const { writeWorkbook } = await import('../../convert/xlsx/workbook.ts');
      const sheets = parts.map((each) => ({
        name: each.part.title ?? report.title,
        columns: each.columns,
        pages: pagesOf(each),
      }));
      await writeWorkbook(sheets, output.write);
    } else {
      const only = parts.find(({ part }) => !part.chart) ?? parts[0]!;
      await output.write(csvLines([only.columns.map(({ name }) => name)]));
      for await (const page of pagesOf(only)) await output.write(csvLines(page));
    }
    await output.keep();
    return { name: `${report.name}.${asked.to}`, path: output.path, rows };
  },
});
