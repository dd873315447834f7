import * as z from 'zod';
import { csvLines } from '../../convert/text/csv.ts';
import { argumentsText } from '../../engine/action/arguments.ts';
import type { OpenPart } from '../../engine/report/part.ts';
import { Failure } from '../../finding/failure.ts';
import { audit } from '../../store/ledger/acts.ts';
import type { Plain } from '../../store/store.ts';
import { outFile } from '../arguments.ts';
import { openOutput } from '../files/output-file.ts';
import { operation } from '../operation.ts';
import { choice, openReport, withoutValues } from './open-report.ts';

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
