import { counted } from '../../finding/quantity.ts';
import { objectsOf, type Page, type Plain, sql } from '../../operations/tables/sql.ts';
import { command } from '../command.ts';
import { jsonLine } from '../terminal/json.ts';
import { type Line, styled } from '../terminal/line.ts';
import type { Screen } from '../terminal/screen.ts';
import { drawTable } from '../terminal/table.ts';

/** A longer result is drawn as several tables, so that it need not be held whole to measure its columns. */
const TABLE_ROWS = 10_000;

/** Decimals arrive as strings. A leading zero marks a code. */
const isNumeric = (value: Plain | undefined): boolean =>
  value === null || /^-?(0|[1-9]\d*)(\.\d+)?$/.test(String(value));

function drawPage({ columns, rows }: Page, screen: Screen): Line[] {
  return drawTable(
    columns.map((title, index) => ({ title, align: rows.every((row) => isNumeric(row[index])) ? 'right' : 'left' })),
    rows.map((row) => row.map((value) => (value === null ? styled('null', 'dim') : String(value)))),
    screen,
  );
}

async function* asTables(pages: AsyncIterable<Page> | Iterable<Page>, screen: Screen): AsyncIterable<Line[]> {
  let columns: Page['columns'] = [];
  let rows: Page['rows'] = [];
  let count = 0;
  for await (const page of pages) {
    if (rows.length >= TABLE_ROWS && page.rows.length > 0) {
      yield [...drawPage({ columns, rows }, screen), ''];
      rows = [];
    }
    columns = page.columns;
    rows = rows.concat(page.rows);
    count += page.rows.length;
  }
  yield [...drawPage({ columns, rows }, screen), ...(count === 1 ? [] : [styled(counted(count, 'row'), 'dim')])];
}

async function* asJson(pages: AsyncIterable<Page> | Iterable<Page>): AsyncIterable<Line[]> {
  // A row is held back until it is known whether a comma follows it.
  let held: string | undefined;
  for await (const page of pages) {
    const lines: string[] = [];
    for (const row of objectsOf(page)) {
      lines.push(held === undefined ? '[' : `  ${held},`);
      held = jsonLine(row);
    }
    yield lines;
  }
  yield held === undefined ? ['[]'] : [`  ${held}`, ']'];
}

export const sqlCommand = command({
  operation: sql,
  positional: ['query'],
  examples: [
    "waybill sql 'select due, sum(amount) as total from payment group by due order by due'",
    'waybill sql --write "delete from payment where due < date \'2020-01-01\'"',
  ],
  pages: (pages, screen, json) => (json ? asJson(pages) : asTables(pages, screen)),
});
