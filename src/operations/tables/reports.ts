import * as z from 'zod';
import type { Report } from '../../contract/report.ts';
import { argumentText } from '../../engine/action/arguments.ts';
import type { OpenPart } from '../../engine/report/part.ts';
import { rowsOf } from '../../engine/report/query.ts';
import type { Transaction } from '../../store/store.ts';
import { reports } from '../../workspace/declared.ts';
import { operation } from '../operation.ts';
import type { ReportPart, ReportResult, ReportSummary } from '../results/report.ts';
import { choice, openReport, withoutValues } from './open-report.ts';
import { hasRole, limit, offset, parameterResult } from './parameters.ts';

/** A chart is not paged by its reader, so it has at least this many rows. */
const CHART_ROWS = 1000;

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
