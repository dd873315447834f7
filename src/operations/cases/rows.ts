import { compareLists, type Fits, listed, type Mismatch } from '../../authoring/cases/compare.ts';
import type { Row } from '../../authoring/cases/schema.ts';
import { Failure } from '../../finding/failure.ts';
import { parseTableName, quoteTable } from '../../store/names.ts';
import type { Plain } from '../../store/store.ts';
import type { Context } from '../context.ts';
import { openLedger, readLedger } from '../premises/store.ts';

const isQuery = (source: string): boolean => /^\s*(select|with)\s/i.test(source);
const shortest = (text: string): string => (/^-?\d+\.\d+$/.test(text) ? text.replace(/\.?0+$/, '') : text);

/** A decimal's last zeros do not count, except in a column that is known to be text. */
const fitsCell =
  (texts: ReadonlySet<string>): Fits =>
  (column, expected, found) => {
    if (expected === null || found === null) return expected === found;
    return texts.has(column) ? expected === found : shortest(String(expected)) === shortest(String(found));
  };

async function compare(context: Context, source: string, expected: number | readonly Row[]): Promise<Mismatch[]> {
  const subject = `rows of ${source.trim()}`;
  const name = isQuery(source) ? undefined : parseTableName(source);
  const rows: Record<string, Plain>[] = [];
  let [columns, count]: [readonly string[], number] = [[], 0];
  for await (const page of (await openLedger(context)).inspect(name ? `select * from ${quoteTable(name)}` : source)) {
    [columns, count] = [page.columns, count + page.rows.length];
    if (typeof expected === 'number') continue;
    for (const row of page.rows) rows.push(Object.fromEntries(row.map((value, at) => [page.columns[at]!, value])));
  }
  if (typeof expected === 'number')
    return count === expected ? [] : [{ subject, expected: [String(expected)], found: [String(count)] }];
  const missing = [...new Set(expected.flatMap(Object.keys))].filter((column) => !columns.includes(column));
  if (missing.length > 0)
    return [{ subject: `columns of ${source.trim()}`, expected: listed(missing), found: [columns.join(', ')] }];
  const table = name && (await readLedger(context, (transaction) => transaction.describe(name)));
  const texts = new Set(table?.columns.flatMap((column) => (column.type?.kind === 'text' ? column.name : [])));
  return compareLists(subject, expected, rows, { fits: fitsCell(texts) });
}

/** `source` is a table, a view or a query. */
export function compareRows(context: Context, source: string, expected: number | readonly Row[]): Promise<Mismatch[]> {
  return compare(context, source, expected).catch((error: unknown) => {
    if (!(error instanceof Failure)) throw error;
    return [
      { subject: `rows of ${source.trim()}`, expected: ['that they can be read'], found: error.message.split('\n') },
    ];
  });
}
