import { extname } from 'node:path';
import { Failure } from '../../finding/failure.ts';
import { counted } from '../../finding/quantity.ts';
import { operation } from '../../operations/operation.ts';
import type { ReportPart, ReportResult, ReportSummary } from '../../operations/results/report.ts';
import { exportReport } from '../../operations/tables/export-report.ts';
import { listReports, runReport } from '../../operations/tables/reports.ts';
import { command } from '../command.ts';
import { drawPaging, drawValue } from '../terminal/declared.ts';
import { type Line, styled } from '../terminal/line.ts';
import type { Screen } from '../terminal/screen.ts';
import { drawTable } from '../terminal/table.ts';

const BAR_WIDTH = 24;

/** A bar for each row, of a chart's first series. */
function barsOf({ chart, columns, rows }: ReportPart): string[] {
  const series = columns.findIndex(({ name }) => name === chart!.y[0]);
  const sizes = rows.map((row) => Number(row[series]) || 0);
  const largest = Math.max(...sizes.map(Math.abs));
  return sizes.map((size) => (size < 0 ? '░' : '█').repeat(size && Math.ceil((BAR_WIDTH * Math.abs(size)) / largest)));
}

function drawPart(part: ReportPart, screen: Screen): Line[] {
  const { name, title, chart, columns, rows, offset, more } = part;
  const heads = columns.map(({ label, type }) => ({
    title: label,
    align: type === 'number' ? ('right' as const) : ('left' as const),
  }));
  const bars = chart && barsOf(part);
  const cells = rows.map((row, at) => [...row.map(drawValue), ...(bars ? [bars[at]!] : [])]);
  return [
    '',
    ...(title ? [styled(title, 'bold')] : []),
    ...drawTable([...heads, ...(bars ? [{ title: '' }] : [])], cells, screen),
    drawPaging(offset, rows.length, more && `--part ${name} --offset ${offset + rows.length}`),
  ];
}

function drawReport({ title, parameters, parts }: ReportResult, screen: Screen): Line[] {
  const used = parameters.map(({ name, value }) => `${name}=${value ?? ''}`).join(' ');
  return [
    styled(title, 'bold'),
    ...(used ? [styled(used, 'dim')] : []),
    ...parts.flatMap((part) => drawPart(part, screen)),
  ];
}

function drawReports(reports: readonly ReportSummary[], screen: Screen): Line[] {
  if (reports.length === 0) return ['The workspace has no reports. Each is a file in reports/.'];
  return drawTable(
    [{ title: 'Report' }, { title: 'Title' }],
    reports.map(({ name, title }) => [name, title]),
    screen,
  );
}

function formatOf(out: string): 'csv' | 'xlsx' {
  const format = extname(out).slice(1).toLowerCase();
  if (format === 'csv' || format === 'xlsx') return format;
  throw new Failure('usage', `--out: ${out} ends in neither .csv nor .xlsx, so say which with --to`);
}

export const reportCommand = command({
  operation: operation({
    summary: 'Run or export a report that the workspace declares, or list them.',
    role: 'viewer',
    input: runReport.input.extend(exportReport.input.shape).partial({ report: true, to: true }),
    async run({ report, to, ...asked }, context) {
      const format = to ?? (asked.out === undefined ? undefined : formatOf(asked.out));
      if (report === undefined && format) throw new Failure('usage', 'name the report to export');
      if (report === undefined) return listReports.run({}, context);
      return format
        ? exportReport.run({ ...asked, report, to: format }, context)
        : runReport.run({ ...asked, report }, context);
    },
  }),
  positional: ['report', 'values'],
  examples: [
    'waybill report',
    'waybill report sales-by-day from=2027-03-01',
    'waybill report best-items --out items.xlsx',
  ],
  draw(result, screen) {
    if ('reports' in result) return drawReports(result.reports, screen);
    if ('parts' in result) return drawReport(result, screen);
    return result.path === null ? [] : [`Wrote ${counted(result.rows, 'row')} to ${result.path}`];
  },
});
