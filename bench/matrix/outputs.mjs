// The count and the sum in what a cell left behind. None of this is timed.
import { duckdbRow, quoted } from '../duckdb.mjs';
import { decimal, units } from '../totals.mjs';

const totalsOfRow = ([sum, count]) => ({ count: Number(count), sum: String(sum) });

/** The one file that a command judged, if it has the status that it should. */
export function judged(stdout, status) {
  const [file] = JSON.parse(stdout).files ?? [];
  if (file?.status !== status) throw new Error(`expected a file that is ${status}: ${stdout.slice(0, 1000)}`);
  return file;
}

export const acceptedCount = (stdout, { record }) => ({ count: judged(stdout, 'accepted').records[record] });

export function errorCount(stdout) {
  const errors = judged(stdout, 'rejected').findings.filter(({ severity }) => severity === 'error');
  return { count: errors.reduce((sum, { count }) => sum + count, 0) };
}

export const totalsQuery = ({ amount }, rows) => `select sum(${amount}) as sum, count(*) as count from ${rows}`;

export const tableTotals = async (place, subject, table) => totalsOfRow(await place.query(totalsQuery(subject, table)));

/** Reading throws unless the whole file is sound. */
export async function fileTotals(path, { record, amount, layout }) {
  const { compileLayout } = await import('waybill');
  let [count, sum, scale] = [0, 0n, 0];
  for await (const { _record, columns } of compileLayout(layout).read(path).columns()) {
    if (_record !== record) continue;
    count += columns[amount].length;
    for (const value of columns[amount]) sum += units(value);
    scale = String(columns[amount][0]).split('.')[1]?.length ?? 0;
  }
  return { count, sum: scale === 0 ? String(sum) : decimal(sum, scale) };
}

export async function convertedTotals(path, to, subject) {
  const { record, amount, scale } = subject;
  if (to === 'xlsx') {
    const records = { [record]: [{ name: amount, type: 'decimal', scale }] };
    return fileTotals(path, { record, amount, layout: { format: 'delimited', unknown_columns: 'ignore', records } });
  }
  const type = `${amount}: 'decimal(18, 7)'`;
  const readers = {
    jsonl: `read_json(${quoted(path)}, format = 'newline_delimited', columns = {${type}})`,
    csv: `read_csv(${quoted(path)}, header = true, delim = ',', quote = '"', all_varchar = true, types = {${type}})`,
    parquet: `read_parquet(${quoted(path)})`,
  };
  return totalsOfRow(await duckdbRow(totalsQuery(subject, readers[to])));
}
